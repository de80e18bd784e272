"""From a study to its results: `run`, which executes the experiments' notebooks, and `measure`."""

from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import nullcontext
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import pandas as pd

from legal_entropy_utils.corpora.archives import size_in_bytes
from legal_entropy_utils.errors import InputError
from legal_entropy_utils.experiments.held_out import Corpora
from legal_entropy_utils.experiments.method import Method
from legal_entropy_utils.locations import PUBLISHED_RESULTS
from legal_entropy_utils.runner.output import check_replaceable, replacing
from legal_entropy_utils.runner.parallel import connect
from legal_entropy_utils.runner.progress import console
from legal_entropy_utils.runner.session import Session, current, session
from legal_entropy_utils.study import carry_over, experiments, paper
from legal_entropy_utils.study.carry_over import Share, new_share, results_of
from legal_entropy_utils.study.experiments import EXPERIMENTS, MODELS, PAPER
from legal_entropy_utils.study.loading import prepare_corpora
from legal_entropy_utils.study.results import Results, csv_text, folder_name
from legal_entropy_utils.study.settings import Study

Finish = Callable[[Results, int], None]

# A process takes seconds to start, which pays only on this much input.
_BYTES_WORTH_A_PROCESS = 8_000_000


def run_study(
    study: Study,
    out: str | Path,
    mirror: Path | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    keep_text: bool = True,
    finish: Finish | None = None,
    only: Collection[str] = (),
) -> Results:
    """Execute a study's notebooks into a folder, which changes only when all have succeeded.

    Parameters
    ----------
    study : Study
        From `load_study` or `study_of_paths`.
    out : str or path
        A new folder, or one that holds earlier results.
    mirror : path, optional
        A folder of sources, to spare downloads. By default, `LEGAL_ENTROPY_MIRROR`.
    workers : int, optional
        How many calls run at once. By default, one for each core.
    scheduler : str, optional
        The address of a Dask scheduler to send the calls to.
    keep_text : bool
        If false, no copy of the corpora is ever written to disk.
    finish : callable, optional
        Is given the new results and `workers`, and may add files before they replace `out`.
    only : list of str, optional
        The experiments to measure: `"paper"`, or tables of the study file such as `"traditions"`.
        The others keep their tables from `out`, or else from the published results.

    Returns
    -------
    Results

    Examples
    --------
    >>> import pathlib, tempfile
    >>> from legal_entropy_utils import load_study, news
    >>> with tempfile.TemporaryDirectory() as name:
    ...     folder = pathlib.Path(name)
    ...     _ = (folder / "news.txt").write_text(news(), "utf-8")
    ...     _ = (folder / "study.toml").write_text("corpora.news.path = 'news.txt'")
    ...     study = load_study(folder / "study.toml")
    ...     run_study(study, folder / "results", keep_text=False).summary["language"].to_dict()
    {'news': 'en'}
    """
    out, only = Path(out), [only] if isinstance(only, str) else only
    settings, opened = study.recorded(), _session_for(study, out, workers, keep_text)
    names, shares = _divide(settings, only, [out, PUBLISHED_RESULTS])
    with (
        connect(scheduler) if scheduler else nullcontext() as client,
        session(opened, client=client, mirror=Path(mirror) if mirror else opened.mirror),
    ):
        measured: dict[str, Share] = {}
        for name in names:
            so_far = {file: text for own in shares.values() for file, text in own.texts.items()}
            with session(results=Results(None, so_far), tables={}, inputs={}, seconds=[]):
                shares[name] = measured[name] = _execute(name, study, settings)
    read = {
        key: digest for own in measured.values() for key, digest in own.record["inputs"].items()
    }
    for name in (name for name in shares if name not in measured):
        changed = shares[name].record["changed"] = carry_over.changes(
            name, shares[name], settings, read
        )
        if changed:
            console.print(
                f"Kept {name}, although it was measured with other {' and '.join(changed)}. "
                f"`--only {name}` measures it again."
            )
    return save(results_of(shares), out, opened.jobs, finish)


def measure_study(study: Study, out: Path, workers: int | None, finish: Finish | None) -> Results:
    """What `measure` does: the paper's tables without its notebooks, and no text on any disk."""
    with session(_session_for(study, out, workers, keep_text=False)) as opened:
        results = measured_results(
            prepare_corpora(None, study.trains_word2vec), study, study.recorded()
        )
    return save(results, out, opened.jobs, finish)


def measured_results(corpora: Corpora, method: Method, settings: dict[str, Any]) -> Results:
    """The paper's measurements of these corpora, in memory."""
    texts = paper.files_of(paper.measure_corpora(corpora, method), corpora)
    run = {"settings": settings, "corpora": paper.described(corpora, method)}
    return results_of({PAPER: new_share(texts, run)})


def _session_for(study: Study, out: Path, workers: int | None, keep_text: bool) -> Session:
    """Check that `out` may be replaced, and decide where the study's calls run."""
    courts = study.traditions.courts.values() if study.traditions else ()
    paths = [corpus.path for corpus in study.corpora.values() if corpus.path]
    paths += [study.folder / court.path.expanduser() for court in courts if court.path]
    check_replaceable(out, "run.json", paths)
    is_small = not study.sources and sum(map(size_in_bytes, paths)) < _BYTES_WORTH_A_PROCESS
    return Session(
        workers or current().jobs,
        # Text reaches a process through a file.
        threads=is_small or not keep_text,
        # Passages are running text, which the cache holds only where it holds the corpora too.
        keep_results=keep_text or not study.held_out.passages,
        keep_text=keep_text,
        mirror=current().mirror,
        study=study,
    )


def _execute(name: str, study: Study, settings: Mapping[str, Any]) -> Share:
    """Execute an experiment's notebooks, and make its files in memory."""
    # Only now: papermill takes a second to import, and `measure` does without it.
    from legal_entropy_utils.runner.engine import execute

    texts, corpora = {}, prepare_corpora(None, study.trains_word2vec) if name == PAPER else {}
    for notebook, parameters in experiments.executions(name, settings, corpora):
        title = f"{PAPER}-{folder_name(parameters['corpus'])}" if notebook == PAPER else notebook
        # A study that is small enough for threads is over too soon to need these lines.
        if not current().threads:
            console.print(f"Executing the notebook {title!r}")
        source = experiments.notebook_path(notebook)
        texts[f"notebooks/{title}.ipynb"] = execute(source, dict(parameters))
    saved = current().tables or {}
    tables = {table: pd.concat(rows, ignore_index=True) for table, rows in saved.items()}
    run: dict[str, Any] = {"settings": settings}
    if name == PAPER:
        texts |= paper.files_of(tables, corpora)
        run["corpora"] = paper.described(corpora, study)
    else:
        texts |= {f"{table}.csv": csv_text(rows) for table, rows in tables.items()}
    digests = {
        "code": experiments.code_of(name),
        "settings": experiments.settings_of(name, settings),
    }
    return new_share(texts, run, **digests)


def can_run_models() -> bool:
    """Whether the `lm` extra is installed."""
    return all(find_spec(module) for module in ("torch", "transformers"))


def _divide(
    settings: Mapping[str, Any], only: Collection[str], folders: Sequence[Path]
) -> tuple[list[str], dict[str, Share]]:
    """The experiments to measure, in order, and the earlier results of the others."""
    present, kept = [name for name in EXPERIMENTS if name == PAPER or name in settings], {}
    for name in only:
        if name not in present:
            fault = f"the study has no table [{name}]" if name in EXPERIMENTS else "unknown name"
            raise InputError(f"--only {name}: {fault}. Its experiments are {', '.join(present)}.")
    if MODELS in only and not can_run_models():
        raise InputError(f"--only {MODELS} needs torch and transformers: install the `lm` extra.")
    names = [name for name in present if name in only or not only]
    for name in present:
        if name in names and (name != MODELS or can_run_models()):
            continue
        if share := carry_over.earlier_share(name, settings, folders):
            kept[name] = share
            if name in names:
                console.print("The lm extra is not installed: keeping the language models' tables.")
        elif name == PAPER:
            raise InputError(
                f"{folders[0]} has no results on these corpora to keep, and the published ones are "
                f"on others: add --only {PAPER}, or run the whole study."
            )
        elif name in names:
            console.print("The lm extra is not installed: leaving out the pretrained models.")
        else:
            console.print(f"There are no earlier results of {name} to keep: leaving it out.")
    return [name for name in names if name not in kept], kept


def save(results: Results, out: Path, workers: int, finish: Finish | None) -> Results:
    """Write results that are in memory, and let `finish` add to them, before they replace `out`."""
    with replacing(out, "run.json") as folder:
        for name, text in results.texts.items():
            (folder / name).parent.mkdir(exist_ok=True)
            (folder / name).write_bytes(text.encode(errors="replace"))
        if finish:
            finish(Results(folder), workers)
    return Results(out)
