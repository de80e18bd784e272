"""The table of gaps holds all that the results measured, and each quantity once."""

import numpy as np
import pandas as pd
import pytest

from legal_entropy_utils import load_results
from legal_entropy_utils.analysis import corpus_gap, paper, select
from legal_entropy_utils.catalogue import HEADLINE, LOCAL, VARIANTS
from legal_entropy_utils.experiments import gap_table
from legal_entropy_utils.publish import gap_grid, gaps_figure

RESULTS = load_results()
KEYS = ["measure", "per", "unit", "words", "variant", "corpus_a", "corpus_b", "adjusted"]
ENDS = ["difference", "low", "high"]


@pytest.fixture(scope="module")
def gaps():
    return gap_table(RESULTS)


def test_the_keys_name_one_complete_row(gaps):
    assert not gaps.duplicated(KEYS).any()
    bounds = ["low", "high", "percent_low", "percent_high"]
    assert gaps.drop(columns=bounds).notna().all(axis=None)
    once = gaps["unit"].isin(["corpus", "joined", "separate"])
    assert gaps.loc[once, bounds].isna().all(axis=None)
    assert (gaps["low"] < gaps["high"])[~once].all()
    assert ((gaps["side"] == "for") == (gaps["difference"] > 0))[once].all()


def test_it_has_the_very_estimates_of_the_stored_comparisons(gaps):
    stored = RESULTS.comparisons.query("corpus_a == 'scotus' and corpus_b.str.startswith('bgh')")
    assert {HEADLINE, *LOCAL} <= set(stored["measure"])
    for row in stored.itertuples():
        own = select(gaps, measure=row.measure, corpus_b=row.corpus_b, words=row.words)
        if row.words in set(gaps["words"]):
            same = np.isclose(own[ENDS], [row.difference, row.low, row.high], atol=1e-5)
            assert same.all(axis=1).any(), row


def test_it_has_each_variant_and_each_kind_of_masked_gap(gaps):
    assert set(VARIANTS) <= set(gaps["variant"])
    masked = select(gaps, unit="excerpt").groupby(["variant", "adjusted"]).size()
    # Two measures, three units and two branches, on all subwords and on those with a letter.
    assert masked.tolist() == [12] * 4


def test_a_gap_is_adjusted_wherever_the_parliament_was_measured_alike(gaps):
    rows = select(RESULTS.replicates, experiment="explanation", variant="no subsampling")
    expected = corpus_gap(RESULTS, rows, "scotus", "bgh-criminal", LOCAL[0], adjusted=True)
    adjusted = select(gaps, adjusted=True, measure=LOCAL[0])
    found = select(adjusted, variant="no subsampling")[ENDS].to_numpy()
    assert found == pytest.approx(np.array([expected]))
    assert "window 5" not in set(adjusted["variant"])


def test_a_pair_in_one_language_or_with_a_parliament_is_not_adjusted():
    pairs = [("bgh-criminal", "bgh-civil"), ("europarl-de", "scotus")]
    assert not gap_table(RESULTS, pairs)["adjusted"].any()


def test_the_figure_plots_the_column_percent_of_every_row(gaps):
    lines = gaps_figure(gaps).axes[0].lines
    points = np.vstack([line.get_xydata() for line in lines if line.get_marker() != "None"])
    assert np.isfinite(points).all()
    assert sorted(points[:, 0]) == pytest.approx(sorted(gaps["percent"]))
    assert gaps["percent"].to_numpy() == pytest.approx(100 * gaps["difference"] / gaps["level"])


def test_a_grid_has_readers_labels_and_no_interval_where_there_is_none(gaps):
    rows = select(gaps, measure="gzip_ratio", largest=True, adjusted=False)
    grid = gap_grid(RESULTS, rows, "unit", "corpus_b")
    assert not set(grid.columns) & set(paper.CORPORA)
    assert pd.api.types.is_float(grid.loc["Whole corpora", "BGH civil"])
    assert grid.loc["Passages", "BGH civil"].sign == 1
