"""`compare`: what `measure` does, for a program or a notebook."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, TypeAlias

import pandas as pd
from joblib import cpu_count

from legal_entropy_utils.catalogue import COMPARED
from legal_entropy_utils.corpora.document import Document
from legal_entropy_utils.errors import InputError
from legal_entropy_utils.experiments.equal_size.plan import Planner
from legal_entropy_utils.experiments.equal_size.settings import Method
from legal_entropy_utils.runner.output import check_replaceable
from legal_entropy_utils.runner.workers import Workers
from legal_entropy_utils.study.given import given_inputs, paths_in
from legal_entropy_utils.study.pipeline import measure_inputs, save
from legal_entropy_utils.study.results import Results
from legal_entropy_utils.study.settings import checked

Given: TypeAlias = str | Path | pd.DataFrame | Iterable[str | Document]


class Comparison(Results):
    """Results that show their answer and main figure in a notebook."""

    def _repr_html_(self) -> str:
        from legal_entropy_utils.publish.report import summary_html

        return summary_html(self)


def compare(
    corpora: Mapping[str, Given] | pd.DataFrame | str | Path,
    *,
    by: str | None = None,
    text: str | None = None,
    measures: str | Iterable[str] = COMPARED,
    language: str | None = None,
    out: str | Path | None = None,
    jobs: int | None = None,
    **settings: Any,
) -> Comparison:
    """Compare corpora at equal size, and return the `Results`.

    `corpora` maps each name to a path, or to strings or `Document`s. Or it is one table, as a
    DataFrame or a path, with a corpus for each value of the column `by` and the documents in the
    column `text`; its other columns are kept. `measures="held_out_bits"` is by far the quickest.
    Further keywords are those of a study file, such as `seed=1`, `model={"window": 5}` or
    `held_out={"passages": True}`. Nothing is written unless `out` names a folder for the results
    and the report.
    """
    method = checked(Method, {"measures": measures, **settings}, "compare")
    if jobs is not None and (not isinstance(jobs, int) or jobs < 1):
        raise InputError(f"jobs must be a whole number from 1 up, not {jobs!r}.")
    if out is not None:
        check_replaceable(Path(out), "run.json", paths_in(corpora))
    inputs = given_inputs(corpora, by, text, language)
    planner, workers = Planner(method, inputs.corpora, {}), Workers(jobs or cpu_count(), True)
    results = measure_inputs(planner, inputs, list(planner.jobs()), None, workers)
    if out is not None:
        from legal_entropy_utils.publish.report import write_report

        results = save(results, Path(out), workers.count, write_report)
    return Comparison(results.folder, results.texts)
