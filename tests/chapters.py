"""The book's source pages, read as a reader's tools read them."""

import ast
import json
import re
from functools import cache
from types import SimpleNamespace

import yaml

from legal_entropy_utils.locations import ROOT

_TOC = yaml.safe_load((ROOT / "_toc.yml").read_bytes())
PAGES = [
    _TOC["root"],
    *(entry["file"] for part in _TOC["parts"] for entry in part["chapters"] if "file" in entry),
]
NOTEBOOKS = [
    *(f"{page}.ipynb" for page in PAGES if (ROOT / f"{page}.ipynb").exists()),
    "notebooks/corpus.ipynb",
]
# `run` executes the experiments, and the build executes the chapters.
EXPERIMENTS = [file for file in NOTEBOOKS if "/experiments/" in file]
CHAPTERS = [file for file in NOTEBOOKS if file not in EXPERIMENTS]
MARKDOWN = [f"{page}.md" for page in PAGES if (ROOT / f"{page}.md").exists()]
FOLDED = {"hide-input", "remove-input", "remove-cell", "check"}
MYST = re.compile(r"(?<!\$)\{[a-z:-]+\}`|(```|:::)\{|^\([\w-]+\)=$|^\$\$ *\(", re.M)


@cache
def cells(file, kind=None):
    """A notebook's cells, each with its `text` and its `tags`."""
    return [
        cell | {"text": "".join(cell["source"]), "tags": set(cell["metadata"].get("tags", []))}
        for cell in json.loads((ROOT / file).read_bytes())["cells"]
        if kind in (None, cell["cell_type"])
    ]


def code(file):
    return "\n".join(cell["text"] for cell in cells(file, "code"))


def prose(file):
    """A page's Markdown, without the comments that only the site shows."""
    if file.endswith(".md"):
        return re.sub(r"(?s)<!--.*?-->", "", (ROOT / file).read_text("utf-8"))
    return "\n\n".join(cell["text"] for cell in cells(file, "markdown"))


@cache
def definitions(file):
    """A notebook's imports, functions, classes and UPPER_CASE constants, without its other code."""
    names = {"__name__": "__main__"}
    for statement in ast.parse(code(file)).body:
        is_constant = isinstance(statement, ast.Assign) and ast.unparse(statement.targets).isupper()
        if is_constant or isinstance(
            statement, ast.Import | ast.ImportFrom | ast.FunctionDef | ast.ClassDef
        ):
            exec(compile(ast.Module([statement], []), file, "exec"), names)
    return SimpleNamespace(**names)
