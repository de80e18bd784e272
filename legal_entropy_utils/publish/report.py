"""The report of `measure`: executed notebooks, and one page of their prose and outputs.

The cells run in plain Python, since starting a kernel takes longer than the whole report.
"""

import html
import json
from base64 import b64encode
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import Any
from urllib.parse import quote

import matplotlib as mpl
from markdown_it import MarkdownIt

from legal_entropy_utils.analysis.answer import in_order
from legal_entropy_utils.locations import ROOT
from legal_entropy_utils.publish.figures import use_style
from legal_entropy_utils.publish.latex import latex_table
from legal_entropy_utils.publish.outputs import plain
from legal_entropy_utils.publish.questions import show_answer
from legal_entropy_utils.runner.cells import KEY, Cell, Output, captured, run_cell
from legal_entropy_utils.runner.parallel import parallel_map
from legal_entropy_utils.runner.session import Session, session
from legal_entropy_utils.study.results import Results, folder_name

_MARKDOWN = MarkdownIt("commonmark", {"html": False})
# A process takes as long to start as this many pages take to write.
_PAGES_PER_PROCESS = 25
_MAIN_FILES = ["comparisons", "overall", "within", "strata"]
_MAIN_FILES += ["courts", "trends", "trends_within", "summary", "dropped"]
# A page that was sent without its folder cannot load this picture, and then unlinks the files.
_MARKER = "figures/blank.svg"
_UNLINK = "document.querySelectorAll('.files a').forEach((link) => link.removeAttribute('href'))"


def write_report(results: Results, workers: int) -> None:
    """Add `index.html`, the notebooks behind it and `figures/` to a results folder."""
    (results.folder / "figures").mkdir(exist_ok=True)
    names = in_order(results.corpora, results.label)
    calls = [(results, name) for name in [None, *names]]
    with session(Session(min(workers, len(calls) // _PAGES_PER_PROCESS or 1), keep_results=False)):
        comparison, *corpora = parallel_map(_page, calls, "Writing the report")
    labels = [html.escape(results.label(name)) for name in names]
    links = "".join(f'<a href="#part-{n}" dir="auto">{name}</a>' for n, name in enumerate(labels))
    files = _file_links(results, "", _MAIN_FILES)
    comparison = comparison.replace("<h2>", f"<nav>In depth: {links}</nav>{files}<h2>", 1)
    sections = ""
    for number, (name, page) in enumerate(zip(names, corpora, strict=True)):
        files = _file_links(results, f"{folder_name(name)}/", ["documents", "tokens"])
        sections += f'<section id="part-{number}">{page}{files}</section>'
    assets = Path(__file__).parent / "assets"
    style = "".join((assets / name).read_text("utf-8") for name in ("outputs.css", "report.css"))
    (results.folder / _MARKER).write_text('<svg xmlns="http://www.w3.org/2000/svg"/>')
    page = (
        '<!DOCTYPE html>\n<html lang="en"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f'<link rel="icon" href="data:,"><title>Entropy of {", ".join(labels)}</title>'
        f"<style>{style}</style></head><body><main>{comparison}{sections}</main>"
        f'<img hidden alt="" src="{_MARKER}" onerror="{_UNLINK}"></body></html>'
    )
    (results.folder / "index.html").write_text(page, encoding="utf-8")


def summary_html(results: Results) -> str:
    """The answers and their figures, for a notebook to show. Its style is left as it was."""
    with mpl.rc_context(), captured() as outputs:
        use_style()
        show_answer(results)
    return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(map(_markup, outputs))}</div>'


def silent_cells(cells: list[Cell]) -> Iterator[Cell]:
    """The cells of each section, from one `##` heading to the next, whose code shows nothing."""
    starts = [
        number
        for number, cell in enumerate(cells)
        if cell["cell_type"] == "markdown" and "".join(cell["source"]).startswith("## ")
    ]
    for start, end in pairwise([*starts, len(cells)]):
        code = [cell for cell in cells[start:end] if cell["cell_type"] == "code"]
        silent = [cell for cell in code if not cell["outputs"]]
        yield from cells[start:end] if code and silent == code else silent


def _page(results: Results, corpus: str | None) -> str:
    """Execute and save the notebook of one corpus, or of the comparison, and give it as HTML."""
    source = ROOT / "notebooks" / ("comparison.ipynb" if corpus is None else "corpus.ipynb")
    name = "comparison" if corpus is None else f"corpus-{folder_name(corpus)}"
    notebook = json.loads(source.read_bytes())
    title, parameters = notebook["cells"][:2]
    parameters["source"] = ['folder = "."']
    if corpus is not None:
        title["source"][0] = f"# {plain(results.label(corpus))}\n"
        parameters["source"].insert(0, f"corpus = {corpus!r}\n")
    elif len(results.corpora) == 1:
        title["source"] = [f"# How predictable is {plain(results.label(*results.corpora))}?"]
    scope: dict[str, Any] = {"corpus": corpus, "folder": results.folder}
    with mpl.rc_context():
        code = [cell for cell in notebook["cells"] if cell["cell_type"] == "code"]
        for number, cell in enumerate(code, 1):
            cell["execution_count"] = number
            if cell is not parameters:
                cell["outputs"] = run_cell(cell, scope, f"{name}[{number}]")
    page, silent = "", {cell["id"] for cell in silent_cells(notebook["cells"])}
    for cell in notebook["cells"]:
        if cell["cell_type"] == "markdown" and cell["id"] not in silent:
            page += _MARKDOWN.render("".join(cell["source"]))
        for output in cell.get("outputs", []):
            links = _downloads(output, results.folder, name, with_latex=corpus is None)
            page += _markup(output).replace("</figcaption>", f"{links}</figcaption>")
    (results.folder / f"{name}.ipynb").write_text(json.dumps(notebook, indent=1), encoding="utf-8")
    return page


def _markup(output: Output) -> str:
    return output["data"].get("text/html") or _MARKDOWN.render(output["data"]["text/markdown"])


def _downloads(output: Output, folder: Path, page: str, with_latex: bool) -> str:
    """Move a named figure's or table's files out of the output, and give links that hold them."""
    about, links = output["metadata"].pop(KEY, {}), ""
    if with_latex and about.get("kind") == "table" and about["name"]:
        about["tex"] = latex_table(_markup(output))
    for suffix, label in {"svg": "SVG", "csv": "CSV", "tex": "LaTeX"}.items():
        if about.get(suffix):
            file, content = f"{page}-{about['name']}.{suffix}", about[suffix].encode()
            (folder / "figures" / file).write_bytes(content)
            address = f"data:application/octet-stream;base64,{b64encode(content).decode()}"
            links += f' <a href="{address}" download="{html.escape(file)}">{label}</a>'
    return links


def _file_links(results: Results, folder: str, tables: list[str]) -> str:
    """Links to tables beside the page. It holds no copy, since they may name every document."""
    links = "".join(
        f' <a href="{quote(folder)}{name}.csv" download>{name}.csv</a>'
        for name in tables
        if results.has(folder + name) and _has_rows(results.folder / f"{folder}{name}.csv")
    )
    return f'<p class="files finding">In the folder that this page was written to:{links}</p>'


def _has_rows(table: Path) -> bool:
    return table.read_bytes().count(b"\n") > 1
