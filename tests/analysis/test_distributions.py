import numpy as np
import pandas as pd
import pytest
from scipy import stats

from legal_entropy_utils.analysis.tables import ecdf, ks_as_in_paper
from legal_entropy_utils.publish import chapter

phrase_excess = chapter("paper/low-entropy-words").phrase_excess


def test_an_ecdf_counts_values_at_the_point_itself():
    assert ecdf(np.array([3, 1, 2, 2]), [0, 2, 2.5, 3]).tolist() == [0, 0.75, 0.75, 1]


def test_the_test_on_heights_ignores_the_number_of_tokens():
    a, b = np.random.default_rng(0).normal([[8], [9]], 2, (2, 200))
    assert ks_as_in_paper(np.tile(a, 50), np.tile(b, 50)) == ks_as_in_paper(a, b)


def test_the_test_on_heights_misses_a_shift_that_separates_the_samples():
    a = np.linspace(2.01, 4.01, 500)
    assert stats.ks_2samp(a, a + 2.1).statistic == 1
    assert ks_as_in_paper(a, a + 2.1)[0] == pytest.approx(21 / 160, abs=1.01 / 160)


def vocabulary(low_phrases, low=100):
    """Some tokens under one bit, and 1,000 above it of which 300 are phrases."""
    phrases = [n < low_phrases for n in range(low)] + [n < 300 for n in range(1000)]
    names = [f"a_{n}" if phrase else f"a{n}" for n, phrase in enumerate(phrases)]
    return pd.DataFrame({"entropy_paper": [0.5] * low + [8] * 1000}, names)


def test_a_slight_excess_of_phrases_is_not_significant_and_a_large_one_is():
    slight, large = (phrase_excess(vocabulary(count), "entropy_paper") for count in (31, 60))
    assert (slight.difference, slight.sign) == (pytest.approx(1), 0)
    error = 100 * np.sqrt(0.6 * 0.4 / 100 + 0.3 * 0.7 / 1000)
    assert large == pytest.approx([30, 30 - 2 * error, 30 + 2 * error], abs=0.1)


def test_there_is_no_excess_without_low_tokens():
    assert phrase_excess(vocabulary(0, low=0), "entropy_paper") is None
