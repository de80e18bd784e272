"""The report of `measure`: executed notebooks, and one page of their prose and outputs."""

import html
import json
from collections.abc import Iterator
from importlib.resources import files
from pathlib import Path

from markdown_it import MarkdownIt

from legal_entropy_utils.locations import ROOT
from legal_entropy_utils.publish.execution import corpus_call, execute_all, notebook_call
from legal_entropy_utils.publish.outputs import plain
from legal_entropy_utils.study.results import Results, folder_name

_MARKDOWN = MarkdownIt("commonmark", {"html": False})


def write_report(results: Results, workers: int) -> None:
    """Add `index.html` and the notebooks behind it to a results folder."""
    comparison = results.folder / "comparison.ipynb"
    pages = {name: results.folder / f"corpus-{folder_name(name)}.ipynb" for name in results.corpora}
    calls = [
        notebook_call(ROOT / "notebooks" / comparison.name, comparison, results, folder="."),
        *(
            corpus_call(name, plain(results.label(name)), page, results, folder=".")
            for name, page in pages.items()
        ),
    ]
    execute_all(calls, workers)
    notebooks = {"Comparison": comparison} | {f"{name} ": page for name, page in pages.items()}
    links = "".join(
        f'<a href="#part-{number}">{html.escape(name)}</a>' for number, name in enumerate(notebooks)
    )
    sections = "".join(
        f'<section id="part-{number}">{"".join(_rendered(path))}</section>'
        for number, path in enumerate(notebooks.values())
    )
    assets = files("legal_entropy_utils.publish") / "assets"
    style = "".join((assets / name).read_text("utf-8") for name in ("report.css", "outputs.css"))
    page = (
        '<!DOCTYPE html>\n<html lang="en"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        '<link rel="icon" href="data:,">'
        f"<title>Entropy of {html.escape(', '.join(results.corpora))}</title>"
        f"<style>{style}</style></head><body><nav>{links}</nav><main>{sections}</main></body></html>"
    )
    (results.folder / "index.html").write_text(page, encoding="utf-8")


def _rendered(path: Path) -> Iterator[str]:
    for cell in json.loads(path.read_bytes())["cells"]:
        if cell["cell_type"] == "markdown":
            yield _MARKDOWN.render("".join(cell["source"]))
        for output in cell.get("outputs", []):
            data = output.get("data", {})
            markup, prose = ("".join(data.get(f"text/{kind}", [])) for kind in ("html", "markdown"))
            yield markup or _MARKDOWN.render(prose)
