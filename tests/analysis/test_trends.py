"""Trends in synthetic documents whose true slope is known."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from legal_entropy_utils.analysis.trends import (
    LAYOUT_BREAKS,
    period_trend,
    trend,
    yearly_means,
)
from legal_entropy_utils.measures.compression import FIXED_BYTES


def documents(slope=0.0, growth=0.0, step=0.0, year_noise=0.0, seed=0):
    """Ratios that fall with length, in documents that double `growth` times a decade."""
    random = np.random.default_rng(seed)
    years = np.repeat(np.arange(1930, 2014), 12)
    decades = (years - 1950) / 10
    doublings = random.normal(growth * decades, 1)
    ratio = 0.4 - 0.04 * doublings + 0.003 * doublings**2 + slope * decades
    ratio += step * (years >= LAYOUT_BREAKS[0]) + random.normal(0, 0.002, len(years))
    ratio += np.repeat(random.normal(0, year_noise, 84), 12)
    return pd.DataFrame({"year": years, "bytes": FIXED_BYTES * 2**doublings, "gzip_ratio": ratio})


def test_the_plain_trend_is_least_squares_on_all_the_years_that_it_is_given():
    rows = documents(slope=-0.01).assign(year=lambda rows: rows["year"] - 100)
    expected = 10 * stats.linregress(rows["year"], rows["gzip_ratio"]).slope
    assert trend(rows, "gzip_ratio").difference == pytest.approx(expected)


def test_the_interval_is_the_jackknifes_over_years():
    rows = documents(year_noise=0.02)
    left_out = [rows[rows["year"] != year] for year in rows["year"].unique()]
    slopes = [10 * stats.linregress(r["year"], r["gzip_ratio"]).slope for r in left_out]
    found = trend(rows, "gzip_ratio")
    margin = stats.t.ppf(0.975, 83) * np.sqrt(83 * np.var(slopes))
    assert found.high - found.difference == pytest.approx(margin)


def test_growing_documents_fake_a_fall_that_the_length_terms_remove():
    rows = documents(slope=0.002, growth=0.3)
    assert trend(rows, "gzip_ratio").sign == -1
    assert trend(rows, "gzip_ratio", length=True).difference == pytest.approx(0.002, abs=2e-4)


def test_a_change_of_layout_fakes_a_rise_that_a_step_removes():
    rows = documents(step=0.02)
    assert trend(rows, "gzip_ratio", length=True).sign == 1
    assert abs(trend(rows, "gzip_ratio", length=True, steps=LAYOUT_BREAKS).difference) < 2e-4


def test_a_layout_that_no_document_has_changes_nothing():
    rows = documents(slope=0.01).query("year < 1990")
    assert trend(rows, "gzip_ratio", steps=LAYOUT_BREAKS) == pytest.approx(
        trend(rows, "gzip_ratio")
    )


def test_intervals_allow_for_the_documents_of_a_year_being_alike():
    flat = [documents(year_noise=0.02, seed=seed) for seed in range(60)]
    assert sum(trend(rows, "gzip_ratio", length=True).sign != 0 for rows in flat) <= 7


def test_yearly_means_have_students_interval():
    rows = documents()
    values = rows.loc[rows["year"] == 1950, "gzip_ratio"]
    found = yearly_means(rows, "gzip_ratio").loc[1950, ["low", "high"]]
    assert tuple(found) == pytest.approx(tuple(stats.ttest_1samp(values, 0).confidence_interval()))


def test_a_slope_has_the_interval_of_its_periods_folds():
    scatter, sizes = np.array([-2, -1, 0, 1, 2]) / 100, {"characters": 1, "test_words": 0}
    folds = pd.concat(
        pd.DataFrame(
            {"year": year, "fold": range(5), "bits": bits + scatter, "pool_words": 1, **sizes}
        )
        for year, bits in {2000: 1.0, 2020: 1.5}.items()
    )
    welch = stats.ttest_ind(1.5 + scatter, 1 + scatter, equal_var=False).confidence_interval()
    assert period_trend(folds) == pytest.approx((0.25, welch.low / 2, welch.high / 2))
