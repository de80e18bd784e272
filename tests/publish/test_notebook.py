import pandas as pd
from markdown_it import MarkdownIt
from selectolax.lexbor import LexborHTMLParser

from legal_entropy_utils.locations import ROOT
from legal_entropy_utils.publish import outputs as notebook

HOSTILE = "<img src=x onerror=a()> *b* [c](d) `e` $f$ &amp; \\ # |"


def test_plain_text_survives_markdown():
    page = LexborHTMLParser(MarkdownIt().render(notebook.plain(HOSTILE)))
    assert [node.tag for node in page.body.traverse()] == ["body", "p"]
    assert page.text().strip() == HOSTILE


def test_a_table_keeps_text_as_text_and_aligns_it(monkeypatch):
    shown = {}
    monkeypatch.setattr(notebook, "display", lambda data, raw: shown.update(data))
    notebook.table(pd.DataFrame({"name": [HOSTILE], "n": [1200], "bits": [-0.5]}), index=False)
    page = LexborHTMLParser(shown["text/html"])
    assert [cell.text() for cell in page.css("td")] == [HOSTILE, "1,200", "−0.50"]
    assert [cell.text() for cell in page.css(".words")] == ["name", HOSTILE]


def test_no_chapter_is_stored_with_outputs():
    chapters = [p for p in ROOT.glob("notebooks/**/*.ipynb") if "corpora" not in p.parent.name]
    chapters = [path for path in chapters if ".ipynb_checkpoints" not in path.parts]
    assert chapters
    assert not [path.name for path in chapters if '"output_type"' in path.read_text("utf-8")]
