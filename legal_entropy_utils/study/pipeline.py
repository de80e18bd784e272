"""From a study to a results folder: the stages in order, behind `run` and `measure`."""

import json
from collections.abc import Callable
from contextlib import nullcontext
from importlib.metadata import version
from pathlib import Path
from typing import Any

import pandas as pd
from joblib import cpu_count

from legal_entropy_utils.analysis.comparisons import compare_all
from legal_entropy_utils.experiments.course.plan import course_jobs
from legal_entropy_utils.experiments.equal_size.plan import Planner
from legal_entropy_utils.experiments.language_models.plan import language_model_jobs
from legal_entropy_utils.experiments.robustness.plan import robustness_jobs
from legal_entropy_utils.locations import PUBLISHED_RESULTS, cache_folder
from legal_entropy_utils.runner.code_digest import library_versions
from legal_entropy_utils.runner.dispatch import run_jobs
from legal_entropy_utils.runner.jobs import Job, Tables
from legal_entropy_utils.runner.output import check_replaceable, replacing
from legal_entropy_utils.runner.progress import console
from legal_entropy_utils.runner.workers import Workers, connect
from legal_entropy_utils.sampling.inputs import Gatherer, Inputs
from legal_entropy_utils.sampling.prepared import Files
from legal_entropy_utils.study import carry_over
from legal_entropy_utils.study.notices import notices
from legal_entropy_utils.study.results import FORMAT_VERSION, Results, folder_name, write_table
from legal_entropy_utils.study.settings import Study

_TOKEN_COLUMNS = ["token", "count", "entropy_paper", "entropy_exact", "contexts", "entropy_counted"]
_REPLICATE_COLUMNS = ["corpus", "experiment", "variant", "replicate", "unit", "words", "seed"]


def run_study(
    study: Study,
    out: str | Path,
    mirror: Path | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    keep_text: bool = True,
    finish: Callable[[Results, int], None] | None = None,
) -> Results:
    """Measure a study into `out`, which changes only when everything has succeeded.

    Without `keep_text`, no copy of the corpora is ever written to disk. `finish` may add
    files to the new folder before it takes the old one's place.
    """
    out = Path(out)
    check_replaceable(out, "run.json", [c.path for c in study.corpora.values() if c.path])
    count, cache = workers or cpu_count(), cache_folder()
    cache.mkdir(mode=0o700, parents=True, exist_ok=True)
    with connect(scheduler) if scheduler else nullcontext() as client:
        texts = cache / "inputs" if keep_text else None
        gather = Gatherer(study.sources, mirror, cache / "downloads", texts, Workers(count))
        files, inputs = gather.files(study.file_sources()), gather.corpora(study.corpora)
        leads = {name: c.parallel_to for name, c in study.corpora.items() if c.parallel_to}
        planner = Planner(study, inputs.corpora, leads)
        for name, corpus in inputs.corpora.items():
            inputs.about[name]["notes"] += notices(corpus, planner)
        jobs = plan_jobs(study, planner, files)
        tables, record = _measure(jobs, out, cache / "jobs", Workers(count, not keep_text, client))
    with replacing(out, "run.json") as folder:
        _write_tables(folder, study, inputs, tables)
        (folder / "run.json").write_text(json.dumps({**_describe(study, inputs, files), **record}))
        if finish:
            finish(Results(folder), count)
    return Results(out)


def plan_jobs(study: Study, planner: Planner, files: dict[str, Files]) -> list[Job]:
    """Every job of the study, in the order of its rows in the results."""
    jobs = list(planner.jobs(details=bool(study.robustness)))
    if study.robustness:
        jobs += robustness_jobs(planner, study.robustness)
    if study.course:
        jobs += course_jobs(study.course, files, planner.corpora, study.seed)
    if study.language_models:
        jobs += language_model_jobs(study.language_models, files, planner.corpora, study.seed)
    return jobs


def _measure(
    jobs: list[Job], out: Path, store: Path, workers: Workers
) -> tuple[Tables, dict[str, Any]]:
    model_jobs = [job for job in jobs if job.needs_torch]
    model_tables: Tables = {}
    record: dict[str, Any] = {"cpu_seconds": {}}
    if model_jobs and not carry_over.can_run_models():
        model_tables, message = carry_over.carry_over(model_jobs, [out, PUBLISHED_RESULTS])
        console.print(message)
    elif model_jobs:
        model_tables, record["cpu_seconds"] = run_jobs(model_jobs, store, workers)
    if model_tables:
        digest = carry_over.inputs_digest(model_jobs)
        record["language_models"] = {"inputs": digest, "tables": sorted(model_tables)}
    tables, seconds = run_jobs([job for job in jobs if not job.needs_torch], store, workers)
    record["cpu_seconds"] |= seconds
    return {**tables, **model_tables}, record


def _write_tables(folder: Path, study: Study, inputs: Inputs, tables: Tables) -> None:
    tokens = tables.pop("tokens", pd.DataFrame(columns=["corpus", *_TOKEN_COLUMNS]))
    documents = tables.pop("documents")
    for name in inputs.corpora:
        own = folder / folder_name(name)
        write_table(tokens.loc[tokens["corpus"] == name, _TOKEN_COLUMNS], own / "tokens.csv")
        rows = documents[documents["corpus"] == name].drop(columns="corpus")
        write_table(rows.round(6), own / "documents.csv")
    means = tokens.groupby("corpus").agg(
        vocabulary=("token", "size"),
        mean_entropy_paper=("entropy_paper", "mean"),
        mean_entropy_exact=("entropy_exact", "mean"),
    )
    tables["summary"] = tables["summary"].join(means, on="corpus")
    replicates = tables.setdefault("replicates", pd.DataFrame(columns=_REPLICATE_COLUMNS))
    if len(inputs.corpora) > 1:
        unit = study.sampling.units[0]
        tables["comparisons"] = compare_all(replicates, list(inputs.corpora), unit)
    tables["dropped"] = pd.DataFrame(inputs.dropped, columns=["corpus", "id", "reason"])
    for name, table in tables.items():
        write_table(table, folder / f"{name}.csv")


def _describe(study: Study, inputs: Inputs, files: dict[str, Files]) -> dict[str, Any]:
    settings = study.model_dump(mode="json", exclude_none=True)
    for corpus in settings["corpora"].values():
        if "path" in corpus:
            # Results get shared, and need not tell where their owner keeps things.
            corpus["path"] = Path(corpus["path"]).resolve().name
    return {
        "format_version": FORMAT_VERSION,
        "seed": study.seed,
        "settings": settings,
        "corpora": inputs.about,
        "input_digests": {name: own.about["input_digest"] for name, own in files.items()},
        "versions": {"legal-entropy": version("legal-entropy"), **library_versions(__name__)},
    }
