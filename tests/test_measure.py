"""The `measure` command as a user meets it, on real English and on synthetic text."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
import pandas as pd
import pytest
import synthetic
from selectolax.lexbor import LexborHTMLParser
from typer.testing import CliRunner

import legal_entropy_utils
from legal_entropy_utils import load_results
from legal_entropy_utils.analysis.answer import answer
from legal_entropy_utils.cli import app
from legal_entropy_utils.corpora.samples import news
from legal_entropy_utils.errors import InputError
from legal_entropy_utils.locations import ROOT
from legal_entropy_utils.study.pipeline import measure_study
from legal_entropy_utils.study.settings import study_of_paths

PROGRAM = [sys.executable, "-m", "legal_entropy_utils"]
GERMAN = "Das Gericht hat die Klage abgewiesen, weil der Anspruch nicht mehr besteht."


def command(*arguments):
    return subprocess.run([*PROGRAM, *arguments], capture_output=True, text=True)


def measured(tmp_path, **corpora):
    paths = [synthetic.write_folder(tmp_path / name, texts) for name, texts in corpora.items()]
    return measure_study(study_of_paths(paths), tmp_path / "out", 1, None)


def notes(results, corpus):
    return " ".join(results.about(corpus)["notes"])


def test_a_report_with_hostile_names_under_a_long_tmpdir(tmp_path, tmp_path_factory, monkeypatch):
    # Too long for the name of a socket.
    (temporary := tmp_path_factory.mktemp("tmp") / ("t" * 110)).mkdir()
    monkeypatch.setenv("TMPDIR", str(temporary))
    names = ['<img src=x onerror=alert(1)> $\\bad$ "); import os #', "=cmd|../../up", "_tiny"]
    texts = [synthetic.documents(290, seed, branching) for seed, branching in [(0, 2), (1, 60)]]
    rows = [
        {"Court": name, "Datum": f"31.12.{2000 + number % 9}", "Text": text, "id": f"<b>{number}"}
        for name, own in zip(names, [*texts, synthetic.documents(8, 2)], strict=True)
        for number, text in enumerate(own)
    ]
    (tmp_path / "in").mkdir()
    pd.DataFrame(rows).to_csv(tmp_path / "in" / "cases.csv", sep=";", index=False)
    (tmp_path / "in" / "scan.pdf").write_bytes(b"%PDF-1.4 cut off")
    out = tmp_path / "report"
    done = command(
        "measure", tmp_path / "in", "--group-by", "court", "--language", "en", "--out", out
    )
    assert done.returncode == 0, done.stderr
    assert (
        "scan.pdf" in done.stdout
        and "has 4,160 words in whole sentences and needs 75,000" in done.stdout
    )
    assert done.stdout.strip().endswith(str(out / "index.html"))

    page = LexborHTMLParser((out / "index.html").read_text(encoding="utf-8"))
    assert (
        page.css_first("blockquote")
        .text()
        .strip()
        .startswith(f"{names[0]} writes more predictably")
    )
    assert not page.css("main [onerror], b")
    assert all(image.attributes["alt"] for image in page.css("main img"))
    assert {heading.text() for heading in page.css("h1")} > set(names)
    assert len(page.css(".token-table")) == 2
    assert "scan.pdf" in page.text() and "Has it changed?" in page.text()
    for path in out.glob("*.ipynb"):
        cells = nbformat.read(path, 4).cells
        assert not [o for c in cells for o in c.get("outputs", []) if o.output_type == "stream"]
    assert sorted(load_results(out).corpora) == sorted(names)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["in", "report"]


def test_a_second_run_replaces_the_first_unless_it_was_edited(tmp_path):
    texts, out = synthetic.write_folder(tmp_path / "a", synthetic.documents(3, 0)), tmp_path / "out"
    arguments = ["measure", str(texts), "--language", "en", "--out", str(out)]
    for _ in range(2):
        assert CliRunner().invoke(app, arguments, catch_exceptions=False).exit_code == 0
    notebook = nbformat.read(out / "comparison.ipynb", 4)
    notebook.cells.append(nbformat.v4.new_markdown_cell("My own notes"))
    nbformat.write(notebook, out / "comparison.ipynb")
    (texts / "case-0.txt").unlink()
    with pytest.raises(InputError, match=r"'comparison\.ipynb'\. Nothing was touched"):
        CliRunner().invoke(app, arguments, catch_exceptions=False)
    assert "My own notes" in (out / "comparison.ipynb").read_text(encoding="utf-8")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a", "out"]


@pytest.mark.parametrize("stage", ["Measuring", "Writing the report"])
def test_a_killed_run_leaves_no_text_behind(tmp_path, private_cache, monkeypatch, stage):
    texts = {name: synthetic.documents(70, seed) for seed, name in enumerate("ab")}
    paths = [synthetic.write_folder(tmp_path / name, own) for name, own in texts.items()]
    (left := tmp_path / "left").mkdir()
    monkeypatch.setenv("TMPDIR", str(left))
    arguments = ["measure", *paths, "--language", "en", "--out", left / "out"]
    # Short stages print no line unless told to.
    script = (
        "from legal_entropy_utils import cli; from legal_entropy_utils.runner import progress; "
        "progress._SECONDS_BETWEEN_LINES = 0; cli.main()"
    )
    with subprocess.Popen(
        [sys.executable, "-c", script, *arguments], stderr=subprocess.PIPE, text=True
    ) as run:
        assert any(line.startswith(stage) for line in run.stderr)
        run.kill()
    files = [path for folder in (left, private_cache) for path in folder.rglob("*")]
    stored = b"".join(path.read_bytes() for path in files if path.is_file())
    assert run.returncode and not (left / "out").exists()
    assert not [text for own in texts.values() for text in own if text[:40].encode() in stored]
    assert b"sampling.prepared" not in stored and b"TokenisedText" not in stored


def test_one_source_is_not_distinguishable_from_itself_at_thrice_the_size(tmp_path):
    results = measured(tmp_path, a=synthetic.documents(290, 0), b=synthetic.documents(870, 1))
    assert "are not distinguishable" in answer(results)[0]
    assert "held-out bits" in answer(results)[0]


def test_a_corpus_too_small_to_halve_keeps_its_model_and_gets_no_verdict_against_a_tiny_one(
    tmp_path,
):
    results = measured(tmp_path, a=synthetic.documents(150, 0), b=synthetic.documents(20, 1))
    assert "has 78,000 words in whole sentences and needs 150,000" in notes(results, "a")
    assert len(results.tokens("a")) > 100
    assert set(results.comparisons["measure"]) == {"gzip_ratio"}
    assert results.comparisons["distinguishable"].isna().all()


def test_shared_documents_mixed_languages_and_unspaced_script_are_named(tmp_path):
    stories = news().splitlines()
    results = measured(
        tmp_path,
        english=stories[:40],
        mixed=stories[30:50] + [f"{GERMAN} Nummer {n}. " * 10 for n in range(20)],
        chinese=[f"法院认为，上诉没有理由，应当驳回，维持原判{n}。" * 30 for n in range(9)],
    )
    assert "shares 10 of its 40 documents with mixed" in notes(results, "english")
    assert "mostly in another language than en (20 in de)" in notes(results, "mixed")
    assert "without spaces" in notes(results, "chinese")
    assert "general sentence splitter" in notes(results, "chinese")


def test_small_corpora_in_two_languages_get_no_verdict_and_a_warning(tmp_path):
    german = [f"{GERMAN} Das ist Fall {n}. " * 10 for n in range(20)]
    results = measured(tmp_path, english=news().splitlines()[:40], german=german)
    finding, beside = answer(results)
    assert finding.startswith("There is no verdict") and "a verdict needs" in finding
    assert beside.startswith("Inverse gzip ratio: english minus german is 0.")
    assert beside.endswith("not adjusted for language.")
    assert results.summary["mean_entropy_exact"].isna().all()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["a", "missing", "--out", "out"], "no file or folder"),
        (["a", "empty", "--out", "out"], "no readable document"),
        (["a", "other/A", "--out", "out"], "Two corpora are named"),
        (["a", "--out", "other"], "did not write"),
        (["a", "--out", "a/report"], "inside the input"),
        (["a", "--out", "other/A/case-0.txt"], "is a file"),
        (["a", "--out", "out", "--language", "xx"], "Unknown language"),
    ],
)
def test_bad_input_stops_before_any_work(tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    for name, count in {"a": 2, "other/A": 2, "empty": 0}.items():
        synthetic.write_folder(tmp_path / name, synthetic.documents(count, 0))
    before = sorted(tmp_path.rglob("*"))
    with pytest.raises(InputError, match=message):
        CliRunner().invoke(app, ["measure", *arguments], catch_exceptions=False)
    assert sorted(tmp_path.rglob("*")) == before


def test_an_error_is_one_line_without_a_traceback(tmp_path):
    done = command("run", "--study", tmp_path / "missing.toml")
    assert done.returncode == 1
    assert done.stderr.startswith("Error: There is no study") and done.stderr.count("\n") == 1


def test_the_book_names_what_a_users_results_lack(tmp_path):
    measured(tmp_path, a=synthetic.documents(2, 0))
    done = command("build", "--results", tmp_path / "out", "--out", tmp_path / "site")
    assert done.returncode == 1
    assert all(word in done.stderr for word in ("scotus", "bands.csv", "legal-entropy measure"))


def test_help_imports_nothing_heavy():
    script = "import sys, legal_entropy_utils.cli; assert 'numpy' not in sys.modules"
    subprocess.run([sys.executable, "-c", script], check=True)


def test_measure_works_where_neither_the_package_nor_the_home_folder_can_be_written(tmp_path):
    # A file where a folder would have to be made stops even the superuser.
    package = Path(legal_entropy_utils.__file__).parent
    copy = shutil.copytree(package, tmp_path / package.name, ignore=lambda *_: ["__pycache__"])
    for module in copy.rglob("__init__.py"):
        module.with_name("__pycache__").touch()
    for name in ("data", "notebooks"):
        shutil.copytree(ROOT / name, tmp_path / name)
    (tmp_path / "home").touch()
    caches = ("XDG_", "NUMBA_", "MPL", "LEGAL_ENTROPY_")
    environment = {key: value for key, value in os.environ.items() if not key.startswith(caches)}
    environment |= {"HOME": str(tmp_path / "home"), "PYTHONPATH": str(tmp_path)}
    for seed, name in enumerate("ab"):
        synthetic.write_folder(tmp_path / name, synthetic.documents(150, seed))
    command = [sys.executable, "-m", package.name, "measure", "a", "b", "--language", "en"]
    done = subprocess.run(
        [*command, "--out", "out"], cwd=tmp_path, env=environment, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    assert (tmp_path / "out" / "index.html").is_file()
    assert load_results(tmp_path / "out").summary["vocabulary"].notna().all()
    assert not list(tmp_path.rglob("*.nbi"))
