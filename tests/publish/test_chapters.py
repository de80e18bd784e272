"""The conventions by which a chapter reads alike in JupyterLab, as a download and on the site."""

import ast
import posixpath
import re
from urllib.parse import unquote, urlsplit

import pytest
from chapters import CHAPTERS, EXPERIMENTS, FOLDED, MARKDOWN, MYST, NOTEBOOKS, cells, code, prose
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin
from selectolax.lexbor import LexborHTMLParser

from legal_entropy_utils import load_results
from legal_entropy_utils.locations import ROOT

# These speak of any results, so they make their sentences.
GENERATED = ("/scorecard.ipynb", "/comparison.ipynb", "/corpus.ipynb")
WITHOUT_CODE = ("/index.ipynb", "/conclusion.ipynb")
MARKDOWN_IT = MarkdownIt().enable("table").use(dollarmath_plugin)

notebooks = pytest.mark.parametrize("file", NOTEBOOKS)
pages = pytest.mark.parametrize("file", NOTEBOOKS + MARKDOWN)


def rendered(file):
    return LexborHTMLParser(MARKDOWN_IT.render(prose(file)))


def anchors(file):
    """As JupyterLab has them: a heading keeps its case, with hyphens for spaces."""
    page = rendered(file)
    headings = {node.text().replace(" ", "-") for node in page.css("h1, h2, h3, h4")}
    named = re.findall(r'"([a-z0-9-]+)"', code(file)) if file in NOTEBOOKS else []
    return headings | {node.id for node in page.css("[id]")} | set(named)


def test_every_notebook_is_in_the_book():
    found = {path.relative_to(ROOT).as_posix() for path in ROOT.glob("notebooks/**/*.ipynb")}
    assert {file for file in found if not re.search(r"/corpora/|/paper-runs/|/\.", file)} <= set(
        NOTEBOOKS
    )


@pages
def test_a_page_is_plain_markdown(file):
    assert not [match[0] for match in MYST.finditer(prose(file))]


@pages
def test_links_lead_to_a_page_and_an_anchor_in_a_checkout(file):
    dead = []
    for link in (node.attributes["href"] for node in rendered(file).css("a[href]")):
        url = urlsplit(link)
        target = posixpath.normpath(posixpath.join(file, "..", url.path)) if url.path else file
        if not url.scheme and (
            target not in NOTEBOOKS + MARKDOWN
            or (url.fragment and unquote(url.fragment) not in anchors(target))
        ):
            dead.append(link)
    assert not dead


def tables_read(file):
    """The tables that a chapter opens by name. `guessing_table` joins the models' tables."""
    names = re.findall(r'results\.table\(\s*"(\w+)"', code(file))
    return {f"{name}.csv" for name in names + ["lm_guessing"] * ("guessing_table(" in code(file))}


@pytest.mark.parametrize("file", [file for file in CHAPTERS if not file.endswith(GENERATED)])
def test_a_chapter_links_to_the_experiment_behind_each_table_that_it_reads(file):
    linked = set(re.findall(r"experiments/([\w-]+)\.ipynb", prose(file)))
    experiments = load_results().run["experiments"]
    for table in tables_read(file):
        makers = {name for name, about in experiments.items() if table in about["files"]}
        assert makers & linked, f"{table} is from {makers}"


@pytest.mark.parametrize("file", EXPERIMENTS)
def test_an_experiment_opens_with_its_title_and_has_one_cell_of_parameters(file):
    assert cells(file)[0]["cell_type"] == "markdown" and cells(file)[0]["text"].startswith("# ")
    assert sum("parameters" in cell["tags"] for cell in cells(file, "code")) == 1


@pages
def test_every_equation_has_an_anchor_and_every_mention_is_a_link(file):
    numbers = re.findall(r"\\tag\{(\w+)\}", prose(file))
    assert re.findall(r'<span id="equation-(\w+)">', prose(file)) == numbers
    page = rendered(file)
    page.strip_tags(["a", "h1", "h2", "h3"])
    assert not re.findall(r"(?i)\b(?:equations?|eqs?\.)\s+\(?\d+", page.text())


@notebooks
def test_a_notebook_is_stored_without_outputs(file):
    assert not any(cell["outputs"] or cell["execution_count"] for cell in cells(file, "code"))


@notebooks
def test_jupyterlab_folds_what_the_site_hides(file):
    for cell in cells(file, "code"):
        folded = cell["metadata"].get("jupyter", {}).get("source_hidden", False)
        assert folded == bool(cell["tags"] & FOLDED), cell["text"]
        assert folded or not file.endswith(WITHOUT_CODE), cell["text"]
    in_solution = False
    for cell in cells(file):
        if cell["cell_type"] == "markdown" and re.match(r"#+ ", cell["text"]):
            in_solution = cell["text"] == "#### Solution"
            assert cell["metadata"].get("jp-MarkdownHeadingCollapsed", False) == in_solution
        assert ("solution" in cell["tags"]) == in_solution, cell["text"]


@notebooks
def test_exercises_are_numbered_and_solved(file):
    found = re.findall(r"(?m)^(?:### Exercise (\d+):|#### Solution)", prose(file))
    assert found == [mark for n in range(1, len(found) // 2 + 1) for mark in (str(n), "")]


@notebooks
def test_visible_code_fits_the_column(file):
    visible = (cell["text"] for cell in cells(file, "code") if not cell["tags"] & FOLDED)
    assert not [line for text in visible for line in text.splitlines() if len(line) > 79]


@pytest.mark.parametrize("file", [file for file in NOTEBOOKS if not file.endswith(GENERATED)])
def test_prose_is_written_and_checks_stand_in_cells_of_their_own(file):
    assert not re.search(r"\b(say|Markdown|glue)\(", code(file))
    for cell in cells(file, "code"):
        # A line that starts with the call is how a kernel knows the cell.
        calls = [bool(re.search(at + r"check\(", cell["text"])) for at in (r"\b", r"(?m)^\s*")]
        assert calls == ["check" in cell["tags"]] * 2, cell["text"]


@notebooks
def test_no_other_cell_needs_a_name_from_a_check(file):
    """For a reader, a cell of checks may stop half-way."""
    from_checks = set()
    for cell in cells(file, "code"):
        found = list(ast.walk(ast.parse(cell["text"])))
        names = [node for node in found if isinstance(node, ast.Name)]
        bound = {name.id for name in names if isinstance(name.ctx, ast.Store)}
        bound |= {node.name for node in found if isinstance(node, ast.FunctionDef)}
        bound |= {node.asname or node.name for node in found if isinstance(node, ast.alias)}
        if "check" in cell["tags"]:
            from_checks |= bound
        else:
            from_checks -= bound
            arguments = {node.arg for node in found if isinstance(node, ast.arg)}
            assert not from_checks & {name.id for name in names} - arguments, cell["text"]


def test_the_chapters_import_at_most_eight_modules_of_the_package():
    imports = r"(?m)^\s*(?:from|import) (legal_entropy_utils[\w.]*)"
    modules = {module for file in CHAPTERS for module in re.findall(imports, code(file))}
    assert 0 < len(modules) <= 8, sorted(modules)


@pytest.mark.parametrize("files", [CHAPTERS, EXPERIMENTS], ids=["chapters", "experiments"])
def test_at_most_half_of_the_code_is_hidden(files):
    lines = [
        bool(cell["tags"] & FOLDED)
        for file in files
        for cell in cells(file, "code")
        for line in cell["text"].splitlines()
        if line.strip() and not file.endswith(GENERATED)
    ]
    assert sum(lines) / len(lines) <= 0.5
