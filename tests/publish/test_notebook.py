import io
import shutil
from xml.etree import ElementTree

import pandas as pd
import pytest
from markdown_it import MarkdownIt
from matplotlib.figure import Figure
from selectolax.lexbor import LexborHTMLParser

from legal_entropy_utils.analysis.comparisons import Estimate
from legal_entropy_utils.locations import PUBLISHED_RESULTS
from legal_entropy_utils.publish import check, open_book, plain, show, table
from legal_entropy_utils.publish.outputs import KEY, captured

HOSTILE = "<img src=x onerror=a()> *b* [c](d) `e` $f$ &amp; \\ # |"


def test_plain_text_survives_markdown():
    page = LexborHTMLParser(MarkdownIt().render(plain(HOSTILE)))
    assert [node.tag for node in page.body.traverse()] == ["body", "p"]
    assert page.text().strip() == HOSTILE


def test_a_table_keeps_text_as_text_and_aligns_it():
    row = {"name": HOSTILE, "n": 1200, "bits": -0.5, "gap": Estimate(0.25, -0.5, 1), "so": True}
    with captured() as shown:
        table(pd.DataFrame([row]), index=False)
    page = LexborHTMLParser(shown[0]["data"]["text/html"])
    cells = [HOSTILE, "1,200", "−0.50", "0.25 (−0.50 to 1.00)", "True"]
    assert [cell.text() for cell in page.css("td")] == cells
    assert [cell.text() for cell in page.css(".words")] == ["name", "so", HOSTILE, "True"]


def test_a_figure_carries_its_data_and_its_drawing():
    data = pd.Series([1.5, 2.0], pd.Index(["=a", "b"], name="corpus"), name="bits")
    figure = Figure()
    figure.subplots().plot(data)
    with captured() as shown:
        show(figure, HOSTILE, HOSTILE, data)
    page, about = LexborHTMLParser(shown[0]["data"]["text/html"]), shown[0]["metadata"][KEY]
    assert [image.attributes["alt"] for image in page.css("img")] == [page.text()] == [HOSTILE]
    assert about["csv"] == "corpus,bits\n'=a,1.5\nb,2\n"
    assert ElementTree.parse(io.StringIO(about["svg"])).getroot().tag.endswith("svg")


def test_a_false_claim_is_an_error_on_the_published_results_and_a_notice_on_others(tmp_path):
    shutil.copy(PUBLISHED_RESULTS / "run.json", tmp_path)
    with captured() as shown:
        open_book(tmp_path)
        check(True, "A true claim.")
        check(False, HOSTILE)
        open_book(PUBLISHED_RESULTS)
        check(True, "A true claim.")
        with pytest.raises(AssertionError, match="A false claim"):
            check(False, "A false claim.")
    (notice,) = shown
    assert HOSTILE in LexborHTMLParser(notice["data"]["text/html"]).css_first(".notice").text()
