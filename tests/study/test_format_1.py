"""What users stored with release 1.0.0 opens whole. The fixture's text was synthetic."""

import json
from pathlib import Path

from legal_entropy_utils import load_results
from legal_entropy_utils.analysis.answer import answer
from legal_entropy_utils.analysis.comparisons import contrast, select
from legal_entropy_utils.study.settings import load_study

STORED = Path(__file__).parent / "format-1"


def test_every_table_opens_with_every_row_and_column():
    results = load_results(STORED / "results")
    assert results.run["format_version"] == 1
    names = [name for name in results.run["files"] if name.endswith(".csv")]
    assert len(names) == 8
    for name in names:
        header, *rows = (results.folder / name).read_text().splitlines()
        table = results.table(name.removesuffix(".csv"))
        assert (",".join(table.columns), len(table)) == (header, len(rows))
    assert len(results.documents("narrow")) == results.summary["documents"]["narrow"]
    assert len(results.tokens("wide")) == results.summary["vocabulary"]["wide"]


def test_its_comparison_can_be_recomputed_and_put_in_words():
    results = load_results(STORED / "results")
    terms = [(w, select(results.replicates, corpus=c)) for w, c in [(1, "narrow"), (-1, "wide")]]
    stored = results.comparisons.set_index("measure").loc["entropy_exact"]
    assert abs(contrast(terms, "entropy_exact").low - stored["low"]) < 1e-5
    assert f"{abs(stored['difference']):.2f}" in " ".join(answer(results))


def test_its_study_files_keep_every_setting():
    stored = json.loads((STORED / "results" / "run.json").read_text())["settings"]
    settings = load_study(STORED / "study.toml").model_dump(mode="json")
    for table in ("model", "phrases", "sampling"):
        assert stored[table].items() <= settings[table].items()
    book = load_study(STORED / "full.toml")
    assert len(book.corpora) == 5 and book.robustness and book.course and book.language_models
