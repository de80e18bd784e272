"""What users stored with release 3.0.0 opens whole. The fixture's text was synthetic."""

import tomllib
from pathlib import Path

import pandas as pd
import pytest

from legal_entropy_utils import answer, gap, load_results, load_study
from legal_entropy_utils.publish.report import summary_html

STORED = Path(__file__).parent / "format-3"


def test_every_table_opens_with_every_row_and_column():
    results = load_results(STORED / "results")
    assert results.run["format_version"] == 3
    names = [name for name in results.run["files"] if name.endswith(".csv")]
    assert len(names) == 22
    for name in names:
        stored = pd.read_csv(results.folder / name, keep_default_na=False, na_values=[""])
        table = results.table(name.removesuffix(".csv"))
        assert (list(table), len(table)) == (list(stored), len(stored))
        for column in stored.select_dtypes("number").columns.difference(["period"]):
            assert table[column].tolist() == pytest.approx(stored[column].tolist(), nan_ok=True)
    assert len(results.documents("narrow")) == results.summary["documents"]["narrow"]


def test_its_verdict_can_be_recomputed_and_put_in_words():
    results = load_results(STORED / "results")
    stored = results.comparisons.set_index("measure").loc["held_out_bits"]
    found = gap(results.table("held_out"), {"narrow": 1, "wide": -1})
    assert list(found) == pytest.approx(stored[["difference", "low", "high"]].tolist(), abs=1e-5)
    assert f"{abs(stored['difference']):.2f}" in answer(results)[0]
    assert "narrow writes more predictably than wide" in summary_html(results)


def test_its_study_file_keeps_every_setting():
    stored = load_results(STORED / "results").settings
    settings = load_study(STORED / "study.toml").recorded()
    for table in ("held_out", "model", "phrases", "sampling", "robustness", "two_courts"):
        assert stored[table].items() <= settings[table].items()


def test_its_published_study_keeps_every_experiment_court_and_source():
    written = tomllib.loads((STORED / "published.toml").read_text("utf-8"))
    book = load_study(STORED / "published.toml").recorded()
    assert set(written) <= set(book) and list(book["sources"]) == list(written["sources"])
    for name, court in written["traditions"]["courts"].items():
        assert court.items() <= book["traditions"]["courts"][name].items()
