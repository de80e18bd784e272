"""Build the book: execute a copy of every notebook, then render it with Jupyter Book.

This module is also the book's Sphinx extension, so that a plain `jupyter-book build .` gets the
pages for each corpus, the styles and `claims.csv` as well.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import yaml
from joblib import cpu_count

from legal_entropy_utils.errors import InputError
from legal_entropy_utils.locations import PUBLISHED_RESULTS, RESULTS_VARIABLE, ROOT
from legal_entropy_utils.publish.execution import corpus_call, execute_all, notebook_call
from legal_entropy_utils.publish.outputs import plain
from legal_entropy_utils.publish.scorecard.rules import scorecard
from legal_entropy_utils.runner.output import check_replaceable, list_files, replacing
from legal_entropy_utils.runner.workers import Call
from legal_entropy_utils.study.results import Results, folder_name, load_results, write_table

_MANIFEST = ".site.json"


def build_site(results: Results, out: Path) -> None:
    """Replace `out` with the book, made from these results. A warning is an error."""
    check_complete(results)
    check_replaceable(out, _MANIFEST, [results.folder])
    with tempfile.TemporaryDirectory() as scratch:
        stage = Path(scratch).resolve()
        skipped = shutil.ignore_patterns(".ipynb_checkpoints", "corpora", "corpus.ipynb")
        for name in ("book", "notebooks"):
            shutil.copytree(ROOT / name, stage / name, ignore=skipped)
        shutil.copy(ROOT / "_toc.yml", stage)
        config = yaml.safe_load((ROOT / "_config.yml").read_bytes())
        config["execute"]["execute_notebooks"] = "off"
        (stage / "_config.yml").write_text(yaml.safe_dump(config))
        calls = [notebook_call(path, path, results) for path in sorted(stage.rglob("*.ipynb"))]
        execute_all([*calls, *_corpus_pages(stage, results)], cpu_count())
        _render(stage, results)
        with replacing(out, _MANIFEST) as folder:
            shutil.copytree(stage / "_build" / "html", folder, dirs_exist_ok=True)


def check_complete(results: Results) -> None:
    """Name what the book needs and these results lack."""
    published = Results(PUBLISHED_RESULTS)
    corpora = [name for name in published.corpora if name not in results.corpora]
    tables = [name for name in published.run["files"] if "/" not in name]
    tables = [name for name in tables if not (results.folder / name).is_file()]
    lacks = [
        f"the {kind} {', '.join(names)}"
        for kind, names in {"corpora": corpora, "tables": tables}.items()
        if names
    ]
    if lacks:
        raise InputError(
            f"The book needs a run of the published or the full study, and {results.folder} lacks "
            f"{' and '.join(lacks)}. For your own corpora, `legal-entropy measure` writes a "
            "report, index.html."
        )


def _render(stage: Path, results: Results) -> None:
    command = [sys.executable, "-c", "from jupyter_book.cli.main import main; main()", "build"]
    rendered = subprocess.run(
        [*command, "--warningiserror", "--keep-going", "--nitpick", "--quiet", str(stage)],
        env={**os.environ, RESULTS_VARIABLE: str(results.folder.resolve())},
        capture_output=True,
        text=True,
    )
    if rendered.returncode:
        log = rendered.stderr.partition("Traceback")[0].strip() or rendered.stderr
        raise InputError(f"Jupyter Book failed:\n{log.replace(f'{stage}{os.sep}', '')}")


def _corpus_pages(root: Path, results: Results) -> list[Call]:
    folder = root / "notebooks" / "corpora"
    folder.mkdir(exist_ok=True)
    return [
        corpus_call(
            name, plain(results.label(name)), folder / f"{folder_name(name)}.ipynb", results
        )
        for name in results.corpora
    ]


def setup(app: Any) -> dict[str, bool]:
    """Sphinx's entry point."""

    def prepare(app: Any, config: Any) -> None:
        config.html_static_path.append(str(Path(__file__).parent / "assets" / "outputs.css"))
        if config.nb_execution_mode != "off":
            execute_all(_corpus_pages(Path(app.srcdir), load_results()), cpu_count())

    def add_claims(app: Any, error: Exception | None) -> None:
        if error is None:
            write_table(scorecard(load_results()), Path(app.outdir) / "claims.csv")
            # Both kinds of build default to one folder, so each must know the other's files.
            list_files(Path(app.outdir), _MANIFEST)

    def drop_thebe(app: Any, page: str, template: str, context: dict[str, Any], tree: Any) -> None:
        # Jupyter Book always loads it. We do not use it, and its script throws on every page.
        scripts = context.get("script_files", [])
        scripts[:] = [js for js in scripts if "thebe" not in f"{js.filename} {js.attributes}"]

    app.add_css_file("outputs.css")
    # Before the table of contents looks for the pages.
    app.connect("config-inited", prepare, priority=100)
    app.connect("html-page-context", drop_thebe)
    # After every other extension has added its files.
    app.connect("build-finished", add_claims, priority=900)
    return {"parallel_read_safe": True}
