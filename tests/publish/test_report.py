"""The report on every shape of results. The text is synthetic."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import matplotlib as mpl
import nbformat
import numpy as np
import pandas as pd
import pypdfium2
import pytest
import synthetic
from chapters import cells
from selectolax.lexbor import LexborHTMLParser

from legal_entropy_utils import answer, compare, load_results
from legal_entropy_utils.analysis import against_parliament
from legal_entropy_utils.analysis.trends import trends
from legal_entropy_utils.catalogue import COMPARED
from legal_entropy_utils.errors import InputError
from legal_entropy_utils.locations import ROOT
from legal_entropy_utils.publish import chart, layout_breaks, placement_sentences, published_atlas
from legal_entropy_utils.publish.execution import execute_all, notebook_call
from legal_entropy_utils.publish.latex import latex_table
from legal_entropy_utils.publish.outputs import captured, show, table
from legal_entropy_utils.publish.questions import changes, places
from legal_entropy_utils.publish.report import summary_html, write_report
from legal_entropy_utils.publish.terminal import print_outcome, printable
from legal_entropy_utils.study.results import Results, csv_text

STOCK = "It is so ordered that the costs of this appeal shall be borne by the parties."
HELD_OUT = {"measures": "held_out_bits", "language": "en", "jobs": 1}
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
    opening = list(page_of(three.folder).css_first("main").iter())[:3]
    assert [node.tag for node in opening] == ["h1", "blockquote", "figure"]
    assert [node.text() for node in opening[1].css("p, li")] == answer(three)[0].split("\n- ")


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
    assert all(row[2][0].isdigit() for row in rows_of(page, "pairs-at-1000")[:2])
    assert len(rows_of(page, "pairs-at-1000")) == 3


def test_the_words_of_a_gap_are_signed_from_the_higher_corpus(three):
    stored = three.table("gap_words").iloc[0]
    sign = -1 if stored["corpus_a"] == "narrow" else 1
    token, adds, *_ = rows_of(page_of(three.folder), "words-1")[0]
    assert token == stored["token"]
    assert float(adds.replace("−", "-")) == pytest.approx(1000 * sign * stored["bits"], abs=0.06)


def test_every_figure_has_its_drawing_and_its_data(three):
    page = page_of(three.folder)
    for figure in page.css("figure.chart"):
        svg, data = (three.folder / "figures" / a.attrs["download"] for a in figure.css("a"))
        assert "<text" in svg.read_text(encoding="utf-8") and len(pd.read_csv(data))
    main = pd.read_csv(three.folder / "figures" / "comparison-held-out-bits.csv")
    assert main["corpus"][0] == "narrow" and (main["low"] < main["value"]).all()
    assert "wide & narrow & yes" in (three.folder / "figures" / "comparison-pairs.tex").read_text()


def test_the_methods_name_what_was_used_and_nothing_else(three):
    text = page_of(three.folder).text()
    versions = three.run["versions"]
    assert f"legal-entropy {versions['legal-entropy']} (numpy {versions['numpy']}" in text
    assert "Holm, S. (1979)" in text and "Mikolov" not in text
    assert "Kuhn" not in text and "Koehn" not in text and "all count as style" in text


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


def test_results_of_format_2_keep_their_verdict_and_claim_nothing_new(tmp_path):
    stored = Path(__file__).parents[1] / "study" / "format-2" / "results"
    write_report(load_results(shutil.copytree(stored, tmp_path / "old")), 1)
    page = page_of(tmp_path / "old")
    assert rows_of(page, "pairs")[0][:3] == ["wide", "narrow", "yes"] and rows_of(page, "documents")
    assert not {"Where does it lie?", "Has it changed?"} & set(headings(page))
    assert "one model that all the corpora" not in page.text()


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
    first = answer(results)[0] if len(sizes) > 1 else places(results)[0]
    assert page.css_first("blockquote").text().strip() == first
    assert answer(results)[0] in page.text()
    assert ("gzip" in page.text()) == ("gzip_ratio" in measures)
    assert len(rows_of(page, "pairs")) == pairs and ("Every pair" in headings(page)) == bool(pairs)
    assert ("Significant" in page.text()) == (sizes == [70, 70] and "held_out_bits" in measures)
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
    assert "“judge 5” and 24 more." in printed and printed.count("\n") < 65


def dated(years, count=70):
    """The text grows less predictable from each of these years to the next."""
    return pd.concat(
        pd.DataFrame({"text": synthetic.documents(count, year, 2 + step), "date": f"{year}-06-01"})
        for step, year in enumerate(years)
    )


def test_a_borderline_trend_is_not_reported_among_several_corpora():
    frame = pd.DataFrame({"text": synthetic.documents(2, 0), "date": ["1985-01-01", "1995-01-01"]})
    small = compare({"a": frame, "b": frame}, **HELD_OUT)
    sizes = {"fold": range(5), "words": 5_000, "characters": 1, "test_words": 0, "pool_words": 1}

    def sentence(corpora):
        # Welch's test gives these two periods p = 0.037.
        folds = pd.concat(
            pd.DataFrame({"corpus": name, "year": year, "period": year, **sizes}).assign(
                bits=bits + np.arange(5) / 100
            )
            for name in corpora
            for year, bits in {1985: 1, 1995: 1.025}.items()
        )
        tables = {"periods.csv": csv_text(folds), "trends.csv": csv_text(trends(folds))}
        return changes(Results(None, small.texts | tables))[0]

    assert sentence("a").startswith("a has become less predictable")
    assert sentence("ab").startswith("a shows no statistically significant trend")
    assert sentence("ab").endswith("That could be chance, among 2 corpora.")


@pytest.mark.parametrize(("bits", "rests"), [([1, 1, 1, 1.2], True), ([1, 1.1, 1.2, 1.3], False)])
def test_a_trend_that_one_period_makes_is_said_to_rest_on_it(bits, rests):
    years, sizes = [1980, 1990, 2000, 2010], {"characters": 1, "test_words": 0, "pool_words": 1}
    small = compare({"a": dated(years, 1)}, **HELD_OUT)
    folds = pd.concat(
        pd.DataFrame({"year": year, "period": year, "fold": range(5), **sizes}).assign(
            corpus="a", words=5_000, bits=level + np.arange(5) / 100
        )
        for year, level in zip(years, bits, strict=True)
    )
    tables = {"periods.csv": csv_text(folds), "trends.csv": csv_text(trends(folds))}
    (said,) = changes(Results(None, small.texts | tables))
    assert said.startswith("a has become less predictable")
    assert ("rests on a single period" in said) == ("without 2010, the change is" in said) == rests


def test_one_corpus_gets_its_trend_in_the_report_and_the_terminal(tmp_path, capsys):
    results = compare({"a": dated([1985, 1995])}, out=tmp_path / "out", **HELD_OUT)
    (trend,) = results.table("trends").itertuples()
    sentence = (
        f"a has become less predictable from 1985 to 1995: its held-out bits change by "
        f"{trend.slope:+.3f} bits per character per decade "
        f"(95% confidence interval {trend.low:+.3f} "
    )
    print_outcome(results)
    page = page_of(results.folder)
    assert sentence in page.text() and sentence in capsys.readouterr().out
    assert sentence in LexborHTMLParser(summary_html(results)).text()
    opening = [node.text().strip() for node in page.css_first("main").iter()][1:3]
    assert opening == [*places(results), *changes(results)] and page.text().count(sentence) == 1
    drawn = pd.read_csv(results.folder / "figures" / "comparison-by-period.csv")
    assert drawn["held_out_bits"].diff().iloc[-1] == pytest.approx(trend.slope, abs=1e-6)
    assert "layout" not in page.css_first("main").text()


def test_only_the_supreme_courts_files_get_its_changes_of_layout(tmp_path):
    frame = dated([1985, 1995])
    header = "::decision_cite:: 470 U.S. 1 (" + frame["date"].str[:4] + ")\n::opinion::\n"
    captions = "Decided June 1, " + frame["date"].str[:4] + "\n\t\tPER CURIAM.\n\t\t"
    files = synthetic.write_folder(tmp_path / "in", header + captions + frame["text"])
    results = compare({"a": files}, out=tmp_path / "out", **HELD_OUT)
    assert "Its source changes its layout in 1992," in page_of(results.folder).text()
    drawing = (results.folder / "figures" / "comparison-by-period.svg").read_text()
    assert re.findall(r'id="layout-(\d+)"', drawing) == ["1992"]
    published = load_results()
    breaks = {n: layout_breaks(published, n, published.documents(n)) for n in published.corpora}
    assert {name: years for name, years in breaks.items() if years} == {"scotus": [1992, 2004]}


def test_what_is_missing_for_a_trend_or_a_place_is_named():
    corpora = {
        "none": synthetic.documents(4, 0),
        "one": dated([2001], 4),
        "thin": dated([2002, 2003], 4),
    }
    results = compare(corpora, **HELD_OUT)
    undated, one_year, thin = changes(results)
    assert "none of its documents has a date" in undated and "one year, 2001" in one_year
    assert "8 dated documents do not fill two periods" in thin and "30,000 words" in thin
    assert "cannot be placed among the book's courts" in places(results)[0]


def test_a_corpus_of_long_documents_is_placed_among_the_courts(tmp_path, capsys):
    texts = synthetic.documents(10, 0, 60, sentences=120)
    results = compare({"a": texts}, out=tmp_path / "out", **HELD_OUT)
    print_outcome(results)
    sentence = f"a {placement_sentences(results)['a']}"
    assert "On 10 long decisions" in sentence and sentence in capsys.readouterr().out
    assert sentence in page_of(results.folder).text()
    drawn = pd.read_csv(results.folder / "figures" / "comparison-among-the-courts.csv")
    measured = against_parliament(load_results())["relative"]
    assert published_atlas()["relative"].to_dict() == pytest.approx(measured.to_dict(), abs=1e-4)
    own = drawn.set_index("label")["relative"]["a"]
    assert own == pytest.approx(results.table("courts")["relative"].item()) and len(drawn) > 30


def test_long_names_stay_whole_on_the_atlas_and_a_number_opens_no_list(tmp_path):
    names = [f"5. Strafsenat des {court}gerichts in Frankfurt" for court in ("Land", "Oberlandes")]
    corpora = {name: synthetic.documents(20, n, 2 + 50 * n, 120) for n, name in enumerate(names)}
    results = compare(corpora, out=tmp_path / "out", **HELD_OUT)
    drawn = results.folder / "figures" / "comparison-among-the-courts"
    assert set(names) <= set(pd.read_csv(drawn.with_suffix(".csv"))["label"])
    labels = " ".join(re.findall(r">([^<]+)</text>", drawn.with_suffix(".svg").read_text()))
    assert all(name in " ".join(labels.split()) for name in names)
    page = page_of(results.folder)
    assert not page.css("ol") and page.css_first("blockquote p").text() == answer(results)[0]


def test_within_gives_each_values_gap_and_lists_what_it_left_out(tmp_path):
    def rows(seed, **counts):
        subjects = [name.strip("_") for name, count in counts.items() for _ in range(count)]
        return pd.DataFrame({"text": synthetic.documents(len(subjects), seed), "subject": subjects})

    corpora = {"a": rows(0, tax=70, crime=70, sea=5, _=2), "b": rows(1, tax=70, crime=70)}
    results = compare(corpora, within="subject", out=tmp_path / "out", **QUICK)
    verdict, own, left_out, _ = answer(results)
    assert " are not distinguishable when compared within “subject”: " in verdict
    for row in results.table("within").itertuples():
        assert re.search(rf"“{row.stratum}”: −?{abs(row.difference):.2f} bits per character", own)
    assert left_out.split("\n- ")[1:] == [
        "There are documents with no value in “a” (1,040 words).",
        "“sea” is too small in “a” (2,600 words), and absent from “b”.",
    ]
    page = page_of(results.folder)
    assert sorted(row[2] for row in rows_of(page, "pairs-within")) == ["crime", "tax"]
    # The corpora's own levels would show the gap that the verdict has set aside.
    assert page.css_first("figure").attrs["data-jupyter-id"] == "gaps"
    drawn = pd.read_csv(results.folder / "figures" / "comparison-gaps.csv")
    assert [name.rpartition(", ")[2] for name in drawn["name"][:2]] == [
        "overall",
        "within “subject”",
    ]
    stored = results.table("overall").set_index("gap")["difference"].abs()
    assert drawn["difference"][:2].abs().tolist() == stored[["matched", "within"]].tolist()
    (row,) = rows_of(page, "pairs-overall")
    assert row[-1] == "no significant gap" and row[3].startswith(f"{stored['within']:.2f} (")


def test_a_name_that_one_case_uses_reaches_no_file(tmp_path):
    corpora = {name: synthetic.documents(70, seed) for seed, name in enumerate("ab")}
    corpora["a"][3] = corpora["a"][3].replace("The ", "Zyxwell ")
    small = {"model": {"epochs": 1, "vector_size": 8}, "sampling": {"minimum_words": 20_000}}
    for passages in (False, True):
        out = tmp_path / str(passages)
        compare(corpora, language="en", jobs=1, out=out, held_out={"passages": passages}, **small)
        written = b"".join(path.read_bytes() for path in out.rglob("*") if path.is_file())
        assert (b"Zyxwell" in written) == passages
    assert not list(out.glob("figures/corpus-*.tex"))


def test_a_page_of_the_book_has_no_section_and_no_code_without_a_result(three, tmp_path):
    target = tmp_path / "page.ipynb"
    execute_all([notebook_call(ROOT / "notebooks" / "corpus.ipynb", target, three, "wide")], 1)
    kept = [c for c in nbformat.read(target, 4).cells if "remove-cell" not in c.metadata.tags]
    assert [cell.source for cell in kept if cell.cell_type == "markdown"] == [
        "# wide\n",
        "## The most and least predictable documents",
    ]
    opening, documents = (cell for cell in kept if cell.cell_type == "code")
    assert opening.metadata.tags == ["remove-input"] and opening.outputs and documents.outputs


def eight_bits(training, test):
    return 8 * len(test)


def test_a_users_model_has_its_figure_its_gaps_and_its_sentence(tmp_path):
    options = HELD_OUT | {"measures": [eight_bits]}
    results = compare(three_corpora(), out=tmp_path / "out", **options)
    page = page_of(results.folder)
    for shown in (page, LexborHTMLParser(summary_html(results))):
        assert len(shown.css('figure[data-jupyter-id="eight-bits"]')) == 1
    levels = pd.read_csv(results.folder / "figures" / "comparison-eight-bits.csv")
    assert levels["value"].tolist() == pytest.approx([8] * 3, abs=0.01)
    columns = [cell.text() for cell in page.css('[data-jupyter-id="pairs"] th')]
    column = columns.index("Model “eight_bits”")
    assert [row[column].lstrip("−")[:4] for row in rows_of(page, "pairs")] == ["0.00"] * 3
    assert "our own model “eight_bits”" in page.text()


def test_the_page_of_a_corpus_measures_a_folder_that_it_is_given(three, tmp_path):
    (folder := tmp_path / "own").mkdir()
    for number, text in enumerate(texts := synthetic.documents(70, 0, 60)):
        (folder / f"{number}.txt").write_text(text, encoding="utf-8")
    source = ROOT / "notebooks" / "corpus.ipynb"
    scope = {"corpus": str(folder), "folder": three.folder}
    with mpl.rc_context(), captured() as shown:
        for cell in cells(source, "code")[1:]:
            exec(cell["text"], scope)
    page = LexborHTMLParser("".join(output["data"].get("text/html", "") for output in shown))
    assert scope["results"].corpora == ["own"]
    assert page.css_first("tbody tr").text().split() == ["Documents", str(len(texts))]
    assert len(rows_of(page, "documents")) == 10


def test_the_page_of_a_corpus_says_what_it_takes_in_place_of_an_unknown_name(three, tmp_path):
    call = notebook_call(ROOT / "notebooks" / "corpus.ipynb", tmp_path / "page.ipynb", three, "wid")
    sentence = r"'wid' is neither a file or folder nor .*, which are wide, narrow, twin\.$"
    with pytest.raises(InputError, match=sentence):
        execute_all([call], 1)


@pytest.mark.latex
def test_the_tables_compile_with_every_row_on_a_page_and_nothing_in_the_margin(tmp_path):
    names = [f"Oberlandesgericht Frankfurt am Main, Senat {n}" for n in range(10)]
    names += ["ECLI:DE:BGH:2014:240614B1STR357.14.0_" + "W" * 30, r"[a] \input{x} 5% & $_#~^"]
    corpora = {name: synthetic.documents(62, seed, 3 + seed) for seed, name in enumerate(names)}
    folder = compare(corpora, out=tmp_path / "out", **{**QUICK, "measures": COMPARED[:2]}).folder
    tables = [path.read_text("utf-8") for path in sorted(folder.glob("figures/*.tex"))]
    packages = re.search(r"\\usepackage\{.*?\}", tables[0])[0]
    document = [r"\documentclass[a4paper]{article}", packages, r"\begin{document}", *tables]
    (tmp_path / "tables.tex").write_text("\n".join([*document, r"\end{document}"]), "utf-8")
    program = ["pdflatex", "-interaction=nonstopmode", "tables.tex"]
    done = subprocess.run(program, cwd=tmp_path, capture_output=True, text=True, errors="replace")
    assert done.returncode == 0, done.stdout
    assert "Overfull" not in done.stdout and "too large" not in done.stdout
    pages = [page.get_textpage() for page in pypdfium2.PdfDocument(tmp_path / "tables.pdf")]
    printed = " ".join(page.get_text_bounded() for page in pages)
    assert len(rows_of(page_of(folder), "pairs")) == 66
    assert len(re.findall(r"\b(?:yes|no)\s+0\.\d\d\s", printed)) == 66


def test_a_summary_of_results_in_memory_leaves_the_readers_style_alone():
    results = compare(three_corpora(), **QUICK)
    before = mpl.rcParams["svg.fonttype"], mpl.rcParams["axes.grid"]
    shown = LexborHTMLParser(summary_html(results))
    assert [n.text() for n in shown.css("blockquote :is(p, li)")] == answer(results)[0].split(
        "\n- "
    )
    assert answer(results)[-1] in shown.text()
    assert len(shown.css("img")) == 1 and results.folder is None
    assert (mpl.rcParams["svg.fonttype"], mpl.rcParams["axes.grid"]) == before


def test_a_chart_changes_no_style_and_keeps_its_text_only_on_request():
    before = dict(mpl.rcParams)
    figure = chart(xlabel="A label").figure
    with captured() as outputs:
        for as_text in (True, False):
            show(figure, "Caption", "Alt", pd.DataFrame(), as_text=as_text)
    assert dict(mpl.rcParams) == before
    assert ">A label</text>" in outputs[0]["data"]["image/svg+xml"]
    assert "image/png" in outputs[1]["data"]


def test_names_stay_text_in_latex_and_in_the_terminal():
    with captured() as outputs:
        table(pd.DataFrame({"Name": [r"[a] \input{x} 5% & $_#~^"], "Gap": [-0.5]}), index=False)
    row = r"{[}a] \textbackslash{}input\{x\} 5\% \& \$\_\#\textasciitilde{}\textasciicircum{}"
    assert row + r" & $-$0.50 \\" in latex_table(outputs[0]["data"]["text/html"]).splitlines()
    assert printable("\x1b[2J\u202eدیوان\u200cعالی") == "?[2J?دیوان\u200cعالی"
