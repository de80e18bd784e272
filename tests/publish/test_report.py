"""The report on every shape of results. The text is synthetic."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path
from urllib.parse import unquote

import matplotlib as mpl
import nbformat
import pandas as pd
import pytest
import synthetic
from selectolax.lexbor import LexborHTMLParser

from legal_entropy_utils import answer, compare, load_results
from legal_entropy_utils.publish.latex import latex_table
from legal_entropy_utils.publish.outputs import captured, table
from legal_entropy_utils.publish.report import summary_html, write_report
from legal_entropy_utils.publish.terminal import print_outcome, printable

STOCK = "It is so ordered that the costs of this appeal shall be borne by the parties."
QUICK = {"measures": ["held_out_bits", "gzip_ratio"], "language": "en", "jobs": 1}


def page_of(folder):
    return LexborHTMLParser((folder / "index.html").read_text(encoding="utf-8"))


def rows_of(page, name):
    rows = page.css(f'[data-jupyter-id="{name}"] tbody tr')
    return [[cell.text() for cell in row.css("td")] for row in rows]


def headings(page):
    return [heading.text() for heading in page.css("h2")]


def three_corpora():
    # The more predictable one is in the middle, so that one pair has to be turned and one not.
    return {
        "wide": synthetic.documents(70, 0, 60),
        "narrow": [f"{text} {STOCK}" for text in synthetic.documents(70, 1, 2)],
        "twin": synthetic.documents(70, 2, 60),
    }


@pytest.fixture(scope="module")
def three(tmp_path_factory):
    return compare(three_corpora(), out=tmp_path_factory.mktemp("three") / "out", **QUICK)


def test_it_opens_with_the_answer_and_one_figure(three):
    opening = list(page_of(three.folder).css_first("main").iter())[:5]
    assert [node.tag for node in opening] == ["h1", "blockquote", "figure", "nav", "h2"]
    assert opening[1].text().strip() == answer(three)[0]


def test_each_pair_has_the_verdict_and_the_gap_of_comparisons_csv(three):
    stored = three.comparisons.query("measure == 'held_out_bits'")
    expected = set()
    for row in stored.itertuples():
        sign = 1 if row.difference > 0 else -1
        low, high = sorted([sign * row.low, sign * row.high])
        gap = f"{abs(row.difference):.2f} ({low:.2f} to {high:.2f})".replace("-", "−")
        verdict = "yes" if row.distinguishable else "no"
        expected.add((*[row.corpus_a, row.corpus_b][::sign], verdict, gap))
    page = page_of(three.folder)
    shown = rows_of(page, "pairs")
    assert {tuple(row[:4]) for row in shown} == expected
    assert [row[1:3] for row in shown[:2]] == [["narrow", "yes"]] * 2 and shown[2][2] == "no"
    for row in rows_of(page, "pairs-repeats")[:2]:
        higher, lower = map(float, re.findall(r"[\d.]+", row[2]))
        assert higher < 1 < lower
    assert all(row[2][0].isdigit() for row in rows_of(page, "pairs-other-measures")[:2])


def test_the_words_of_a_gap_are_signed_from_the_higher_corpus(three):
    stored = three.table("gap_words").iloc[0]
    sign = -1 if stored["corpus_a"] == "narrow" else 1
    token, adds, *_ = rows_of(page_of(three.folder), "words-1")[0]
    assert token == stored["token"]
    assert float(adds.replace("−", "-")) == pytest.approx(1000 * sign * stored["bits"], abs=0.06)


def test_every_figure_has_its_drawing_and_its_data(three):
    page = page_of(three.folder)
    for figure in page.css("figure.chart"):
        svg, data = (three.folder / unquote(a.attrs["href"]) for a in figure.css("a"))
        assert "<text" in svg.read_text(encoding="utf-8") and len(pd.read_csv(data))
    main = pd.read_csv(three.folder / "figures" / "comparison-held-out-bits.csv")
    assert main["corpus"][0] == "narrow" and (main["low"] < main["value"]).all()
    assert "wide & narrow & yes" in (three.folder / "figures" / "comparison-pairs.tex").read_text()


def test_the_methods_name_what_was_used_and_nothing_else(three):
    text = page_of(three.folder).text()
    versions = three.run["versions"]
    assert f"legal-entropy {versions['legal-entropy']} (numpy {versions['numpy']}" in text
    assert "Holm, S. (1979)" in text and "Mikolov" not in text
    assert "topic, period and the making of the files all count as style" in " ".join(text.split())


def test_passages_are_quoted_only_when_asked_for(three, tmp_path):
    written = "".join(p.read_text("utf-8") for p in three.folder.rglob("*") if p.is_file())
    assert "borne by the parties" not in written and 'class="passage' not in written
    assert "--passages" in page_of(three.folder).text()

    asked = compare(three_corpora(), out=tmp_path / "out", held_out={"passages": True}, **QUICK)
    page = page_of(asked.folder)
    assert STOCK[:-1] in rows_of(page, "repeated")[0][0] and "--passages" not in page.text()
    assert len(page.css(".passage")) == 6
    ranked = asked.documents("wide").sort_values("held_out_bits")["id"]
    listed = [row[0] for row in rows_of(page.css_first("#part-0"), "documents")]
    assert listed == [*ranked[:5], *ranked[-5:]]
    assert page.css_first(".passage p").text().strip() in " ".join(three_corpora()["wide"])


def test_a_saved_notebook_runs_again_in_a_kernel_to_the_same_page(three, tmp_path):
    for name in ("comparison.ipynb", "corpus-narrow.ipynb"):
        saved = nbformat.read(three.folder / name, 4)
        nbformat.validate(saved)
        assert str(three.folder) not in json.dumps(saved)
        program = [sys.executable, "-m", "papermill", name, tmp_path / name]
        subprocess.run(program, cwd=three.folder, check=True, capture_output=True)
        first, again = (
            [output["data"] for cell in notebook.cells for output in cell.get("outputs", [])]
            for notebook in (saved, nbformat.read(tmp_path / name, 4))
        )
        assert first == again


def test_results_of_format_1(tmp_path):
    stored = Path(__file__).parents[1] / "study" / "format-1" / "results"
    write_report(load_results(shutil.copytree(stored, tmp_path / "old")), 1)
    page = page_of(tmp_path / "old")
    assert rows_of(page, "pairs") == [["wide", "narrow", "0.74 (0.40 to 1.08)", "3,100"]]
    assert len(page.css(".token-table")) == 2 and "Repeated passages" not in headings(page)


@pytest.mark.parametrize(
    ("sizes", "measures", "pairs"),
    [
        ([70], QUICK["measures"], 0),
        ([1], QUICK["measures"], 0),
        ([1, 1], QUICK["measures"], 0),
        ([8, 8], QUICK["measures"], 1),
        ([70, 8], QUICK["measures"], 1),
        ([8, 8], ["held_out_bits"], 0),
        ([70, 70], ["held_out_bits"], 1),
        ([70, 70], ["gzip_ratio"], 1),
        ([8, 8], ["entropy_exact"], 0),
    ],
)
def test_few_corpora_little_text_or_few_measures(tmp_path, capsys, sizes, measures, pairs):
    corpora = {f"c{n}": synthetic.documents(size, n) for n, size in enumerate(sizes)}
    results = compare(corpora, out=tmp_path / "out", **{**QUICK, "measures": measures})
    page = page_of(results.folder)
    assert page.css_first("blockquote").text().strip() == answer(results)[0]
    assert len(rows_of(page, "pairs")) == pairs and ("Every pair" in headings(page)) == bool(pairs)
    assert ("Told apart" in page.text()) == (sizes == [70, 70] and "held_out_bits" in measures)
    assert "Zipf's law" not in headings(page) and not re.search(r"\bnan\b", page.text())
    print_outcome(results)
    assert answer(results)[0] in capsys.readouterr().out


def test_many_groups_give_a_short_figure_and_a_short_terminal(tmp_path, capsys):
    corpora = {f"judge {n}": synthetic.documents(5 + n % 3, n) for n in range(30)}
    results = compare(corpora, out=tmp_path / "out", **QUICK)
    drawn = (results.folder / "figures" / "comparison-gzip-ratio.svg").read_text()
    assert len(re.findall(r">judge \d+</text>", drawn)) == 24
    assert len(pd.read_csv(results.folder / "figures" / "comparison-gzip-ratio.csv")) == 30
    print_outcome(results)
    printed = capsys.readouterr().out
    assert "Likewise 29 other corpora" in printed and printed.count("\n") < 45


def test_a_summary_of_results_in_memory_leaves_the_readers_style_alone():
    results = compare(three_corpora(), **QUICK)
    before = mpl.rcParams["svg.fonttype"], mpl.rcParams["axes.grid"]
    shown = LexborHTMLParser(summary_html(results))
    assert shown.css_first("blockquote").text().strip() == answer(results)[0]
    assert len(shown.css("img")) == 1 and results.folder is None
    assert (mpl.rcParams["svg.fonttype"], mpl.rcParams["axes.grid"]) == before


def test_names_stay_text_in_latex_and_in_the_terminal():
    with captured() as outputs:
        table(pd.DataFrame({"Name": [r"[a] \input{x} 5% & $_#~^"], "Gap": [-0.5]}), index=False)
    row = r"{[}a] \textbackslash{}input\{x\} 5\% \& \$\_\#\textasciitilde{}\textasciicircum{}"
    assert row + r" & $-$0.50 \\" in latex_table(outputs[0]["data"]["text/html"]).splitlines()
    assert printable("\x1b[2J\u202eدیوان\u200cعالی") == "?[2J?دیوان\u200cعالی"
