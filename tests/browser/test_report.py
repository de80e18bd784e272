"""The report of `measure` in a browser: twelve groups with long names in many scripts."""

import re
from datetime import date

import pandas as pd
import pypdfium2
import pytest
import synthetic
from playwright.sync_api import expect

from legal_entropy_utils import Document, compare
from legal_entropy_utils.publish import plot_words, show, show_tokens
from legal_entropy_utils.publish.outputs import KEY, captured

pytestmark = pytest.mark.browser

NAMES = [
    *(f"Oberlandesgericht Frankfurt am Main, Familiensachen, Senat {n}" for n in (1, 2)),
    *(
        (name * 9)[:60].strip()
        for name in [
            "UNITED STATES COURT OF APPEALS, WYOMING ",
            "中华人民共和国最高人民法院民事审判第一庭",
            "المحكمة الاتحادية العليا الدائرة المدنية ",
            "בית המשפט העליון ",
            "भारत का उच्चतम न्यायालय ",
            "ศาลฎีกาแผนกคดีอาญา",
            "Верховный Суд Российской Федерации ",
            "대법원 전원합의체 ",
            "சென்னை உயர் நீதிமன்றம் ",
            "_Άρειος Πάγος $5 & <b>100%$ ",
        ]
    ),
]
TEXT_BOXES = """() => [...document.querySelectorAll("text")].map((text) => {
    const { left, right, top, bottom } = text.getBoundingClientRect();
    return { text: text.textContent, left, right, top, bottom };
})"""
CLIPPED = """() => [document.documentElement, ...document.querySelectorAll(".table-scroll")]
    .filter((box) => box.scrollWidth > box.clientWidth + 1).map((box) => box.innerText)"""


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    corpora = {
        name: [
            Document(id=f"case {n}", text=text, date=date(2000 + n % 3, 1, 1))
            for n, text in enumerate(synthetic.documents(62, seed, 3 + 4 * seed))
        ]
        for seed, name in enumerate(NAMES)
    }
    small = {"model": {"epochs": 1, "vector_size": 16}, "sampling": {"minimum_words": 10_000}}
    out = tmp_path_factory.mktemp("report") / "out"
    return compare(corpora, language="en", out=out, held_out={"passages": True}, **small).folder


@pytest.fixture
def open_page(browser):
    """Opens pages on which no script fails and nothing is fetched from elsewhere."""
    contexts, trouble = [], []

    def opened(path, width=1100, **options):
        contexts.append(browser.new_context(viewport={"width": width, "height": 800}, **options))
        page = contexts[-1].new_page()
        page.on("pageerror", trouble.append)
        page.on("request", lambda sent: sent.url.startswith("http") and trouble.append(sent.url))
        page.goto(path.as_uri())
        return page

    yield opened
    for context in contexts:
        context.close()
    assert not trouble


def overlapping(boxes):
    """Texts that cover one another. A line's box is higher than its letters, hence its middle."""
    for box in boxes:
        quarter = (box["bottom"] - box["top"]) / 4
        box |= {"top": box["top"] + quarter, "bottom": box["bottom"] - quarter}
    return [
        (a["text"], b["text"])
        for place, a in enumerate(boxes)
        for b in boxes[:place]
        if max(a["left"], b["left"]) < min(a["right"], b["right"])
        and max(a["top"], b["top"]) < min(a["bottom"], b["bottom"])
    ]


def test_every_name_is_whole_in_every_figure_and_no_text_is_cut_or_covered(report, open_page):
    figures = sorted(report.glob("figures/comparison-*.svg"))
    assert len(figures) == 7
    for figure in [*figures, *report.glob("figures/corpus-*Senat 1-*.svg")]:
        page = open_page(figure)
        boxes, frame = page.evaluate(TEXT_BOXES), page.locator("svg").bounding_box()
        written = re.sub(r"[\s\u200b]", "", "".join(box["text"] for box in boxes))
        if figure in figures:
            assert not [name for name in NAMES if name.replace(" ", "") not in written], figure
        cut = [b["text"] for b in boxes if b["left"] < -1 or b["right"] > frame["width"] + 1]
        assert not cut and not overlapping(boxes), figure


def test_no_two_corpora_look_alike_in_a_legend(report, open_page):
    page = open_page(report / "figures" / "comparison-ratio-by-year.svg")
    marks = page.locator("#legend_1 use").evaluate_all(
        "(all) => all.map((use) => document.querySelector(use.href.baseVal).getAttribute('d'))"
    )
    assert len(set(marks)) == len(NAMES)


def test_a_cloud_leaves_its_glyphs_to_the_browser_and_keeps_them_room(tmp_path, open_page):
    words = [
        "न्यायालय",
        "대법원",
        "판결을",
        "상고를_기각한다",
        "المحكمة",
        "நீதிமன்றம்",
        "Gericht",
        "ศาล",
    ]
    with captured() as outputs:
        show(plot_words({"Lowest": pd.Series(1.0, words)}, "black"), "", "", pd.Series(words))
    (tmp_path / "cloud.svg").write_text(outputs[0]["metadata"][KEY]["svg"], encoding="utf-8")
    boxes = open_page(tmp_path / "cloud.svg").evaluate(TEXT_BOXES)
    assert [box["text"] for box in boxes] == ["Lowest", *words] and not overlapping(boxes)


def test_on_a_phone_nothing_runs_off_the_edge(report, open_page):
    page = open_page(report / "index.html", 360)
    assert page.evaluate(CLIPPED) == []
    assert page.evaluate("[...document.images].every((image) => image.naturalWidth)")
    page.get_by_role("link", name=NAMES[3]).click()
    expect(page.get_by_role("heading", name=NAMES[3])).to_be_in_viewport()


def test_on_a4_no_column_is_lost(report, open_page):
    # The width of A4 within its margins, in CSS pixels.
    page = open_page(report / "index.html", 657)
    page.emulate_media(media="print")
    assert page.evaluate(CLIPPED) == []
    page.evaluate("document.querySelectorAll('section').forEach((part) => part.remove())")
    printed = pypdfium2.PdfDocument(page.pdf(prefer_css_page_size=True))
    assert round(printed[0].get_width()) == 595
    text = "".join("".join(sheet.get_textpage().get_text_bounded().split()) for sheet in printed)
    last = page.locator('[data-jupyter-id^="pairs"] td:last-child').all_inner_texts()
    assert len(last) > 66 and all("".join(cell.split()) in text for cell in last)


def test_tables_have_rows_without_scripts(report, open_page):
    page = open_page(report / "index.html", java_script_enabled=False)
    expect(page.locator(".token-table").first.locator("tbody tr")).to_have_count(15)
    expect(page.locator(".token-table input")).to_have_count(0)


def test_any_token_can_be_found(tmp_path, open_page):
    words = [*(f"Folge{n}" for n in range(30_000)), "OLG_Hamm", "olg", "OLG", "</script>"]
    columns = {"count": range(len(words), 0, -1), "entropy_paper": 1.0, "entropy_exact": 2.0}
    with captured() as outputs:
        show_tokens(pd.DataFrame(columns, pd.Index(words, name="token")).assign(contexts="a b"))
    (tmp_path / "table.html").write_text(outputs[0]["data"]["text/html"], encoding="utf-8")
    page = open_page(tmp_path / "table.html")
    tokens, search = page.locator("td:first-child"), page.get_by_label("Find a token")
    search.fill("OLG")
    assert tokens.all_inner_texts()[:4] == ["OLG", "olg", "OLG_Hamm", "Folge0"]
    page.get_by_role("button", name="Show more").click()
    expect(tokens).to_have_count(60)
    page.get_by_role("button", name="Count").click()
    expect(tokens.nth(3)).to_have_text("Folge29999")
    for typed, found in {"olg hamm": ["OLG_Hamm"], "</scr": ["</script>"], "xyz": []}.items():
        search.fill(typed)
        expect(tokens).to_have_text(found)
