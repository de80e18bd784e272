"""Without the `lm` extra, language-model results carry over while code and inputs are unchanged."""

from collections.abc import Sequence
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path

from legal_entropy_utils.errors import InputError
from legal_entropy_utils.runner import cache
from legal_entropy_utils.runner.jobs import Job, Tables
from legal_entropy_utils.study.results import Results


def can_run_models() -> bool:
    """Whether the `lm` extra is installed."""
    return all(find_spec(module) for module in ("torch", "transformers"))


def inputs_digest(jobs: Sequence[Job]) -> str:
    """A digest of the code, texts and settings of these jobs, whatever libraries are installed."""
    return cache.digest([(job.function, job.arguments) for job in jobs], libraries=False)


def carry_over(jobs: Sequence[Job], folders: Sequence[Path]) -> tuple[Tables, str]:
    """The jobs' tables from the first results folder that has them, and what to tell the user."""
    for results in map(Results, folders):
        with suppress(InputError):
            stored = results.run.get("language_models", {})
            if stored.get("inputs") == inputs_digest(jobs):
                return {name: results.table(name) for name in stored["tables"]}, (
                    "The lm extra is not installed: keeping the stored language-model results, "
                    "whose code and inputs are unchanged."
                )
    return {}, (
        "The lm extra is not installed and no stored language-model results have this code and "
        "these inputs: leaving them out. The book needs them, so install the extra and "
        "run again before `build`."
    )
