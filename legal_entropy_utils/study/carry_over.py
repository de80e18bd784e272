"""Each experiment's share of a results folder, which is kept unless it is measured again."""

import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from legal_entropy_utils.errors import InputError
from legal_entropy_utils.experiments.models import model_name
from legal_entropy_utils.runner.cache import versions
from legal_entropy_utils.runner.session import current
from legal_entropy_utils.study.experiments import EXPERIMENTS, PAPER, code_of, settings_of
from legal_entropy_utils.study.loading import current_study
from legal_entropy_utils.study.migrations import FORMAT_VERSION
from legal_entropy_utils.study.results import Results, load_results, write_table


class Share(NamedTuple):
    """One experiment's files and the account of how it made them."""

    # The text of each table and executed notebook, by its path in the folder.
    texts: Mapping[str, str]
    # Its entry under `experiments` in `run.json`.
    record: dict[str, Any]
    # The `settings` and `corpora` of the run that it comes from.
    run: Mapping[str, Any]


def save_tables(out: str | Path, **tables: pd.DataFrame) -> None:
    """Hand a notebook's tables to `run`. A notebook that runs on its own writes them to `out`."""
    saved = current().tables
    for name, rows in tables.items():
        if saved is None:
            write_table(rows, Path(out) / f"{name}.csv")
        else:
            saved.setdefault(name, []).append(rows)


def earlier_table(name: str) -> pd.DataFrame:
    """A table that an earlier notebook has made for the same corpora, or else an empty one."""
    now = current()
    if now.tables and name in now.tables:
        return pd.concat(now.tables[name], ignore_index=True)
    if not (results := now.results):
        results = load_results()
        if _origins(results.settings) != _origins(current_study().recorded()):
            return pd.DataFrame()
    return results.table(name) if results.has(name) else pd.DataFrame()


def earlier_share(name: str, settings: Mapping[str, Any], folders: Sequence[Path]) -> Share | None:
    """An experiment's files in the first of these folders that has them for the same corpora."""
    for results in map(Results, folders):
        with suppress(InputError):
            record = results.run["experiments"].get(name)
            if record and _origins(results.settings) == _origins(settings):
                record["settings"] = record["settings"] or settings_of(name, results.settings)
                texts = {file: results.text(file) for file in record["files"]}
                return Share(texts, record | {"kept": True}, results.run)
    return None


def changes(
    name: str, share: Share, settings: Mapping[str, Any], inputs: Mapping[str, str]
) -> list[str]:
    """What has changed since an experiment was measured. `inputs` has the digests just read."""
    then = share.record
    differs = {
        "code": then["code"] != code_of(name),
        "settings": then["settings"] != settings_of(name, settings),
        "text": any(inputs.get(corpus, was) != was for corpus, was in then["inputs"].items()),
    }
    return [what for what in differs if differs[what]]


def new_share(texts: Mapping[str, str], run: Mapping[str, Any], **digests: str) -> Share:
    """The files that the current session has made."""
    record = {
        "files": sorted(texts),
        "version": versions()["legal-entropy"],
        "seed": run["settings"]["seed"],
        "code": digests.get("code"),
        "settings": digests.get("settings"),
        "inputs": current().inputs,
        "cpu_seconds": round(sum(current().seconds), 1),
        "kept": False,
        "changed": [],
    }
    return Share(texts, record, run)


def results_of(shares: Mapping[str, Share]) -> Results:
    """Results in memory. `run.json` has the settings that each experiment was measured with."""
    shares = {name: shares[name] for name in EXPERIMENTS if name in shares}
    base, records = shares[PAPER].run, {name: share.record for name, share in shares.items()}
    settings = {key: value for key, value in base["settings"].items() if key not in EXPERIMENTS}
    settings |= {name: own.run["settings"][name] for name, own in shares.items() if name != PAPER}
    if "measures" in settings:
        settings["measures"] = list(map(model_name, settings["measures"]))
    if "sources" in settings:
        # What this run read comes last, and so counts.
        by_age = sorted(shares.values(), key=lambda share: not share.record["kept"])
        sources = (share.run["settings"]["sources"].items() for share in by_age)
        settings["sources"] = {name: source for own in sources for name, source in own}
    run = {
        "format_version": FORMAT_VERSION,
        "seed": settings["seed"],
        "settings": settings,
        "corpora": base["corpora"],
        "versions": versions(),
        "cpu_seconds": {name: own["cpu_seconds"] for name, own in records.items()},
        "experiments": records,
    }
    texts = {file: text for share in shares.values() for file, text in share.texts.items()}
    return Results(None, texts | {"run.json": json.dumps(run)})


def _origins(settings: Mapping[str, Any]) -> dict[str, str | None]:
    return {name: c.get("source") or c.get("path") for name, c in settings["corpora"].items()}
