import numpy as np
import pandas as pd
import pytest
from scipy import stats

from legal_entropy_utils.analysis.comparisons import contrast, gap, mean_of
from legal_entropy_utils.analysis.tables import ecdf, ks_as_in_paper
from legal_entropy_utils.errors import InputError


def replicates(values, first_seed=0, words=1, population=np.inf, design_effect=1.0):
    seeds = first_seed + np.arange(len(values))
    sizes = {"words": words, "population": population, "design_effect": design_effect}
    return pd.DataFrame({"value": values, "seed": seeds, **sizes})


def difference(a, b, measure):
    return gap(pd.concat([a.assign(corpus="a"), b.assign(corpus="b")]), {"a": 1, "b": -1}, measure)


A, B = [1.0, 2.5, 2.0, 4.0, 3.5], [0.5, 0.7, 0.1, 1.9, 1.0]


def test_samples_of_an_endless_corpus_get_welchs_interval():
    expected = stats.ttest_ind(A, B, equal_var=False).confidence_interval()
    assert difference(replicates(A), replicates(B, 10), "value")[1:] == pytest.approx(expected)


def test_samples_of_the_same_passages_get_the_paired_interval():
    expected = stats.ttest_rel(A, B).confidence_interval()
    assert difference(replicates(A), replicates(B), "value")[1:] == pytest.approx(expected)


def test_overlap_and_alike_blocks_widen_the_interval():
    estimate = mean_of(replicates(A, words=1, population=3, design_effect=4), "value")
    error = np.std(A, ddof=1) * np.sqrt(1 / 5 + 4 * 1 / (3 - 1))
    assert estimate.high - estimate.difference == pytest.approx(stats.t.ppf(0.975, 4) * error)


def test_intervals_cover_when_samples_take_half_the_corpus():
    random, misses = np.random.default_rng(0), 0
    for _ in range(300):
        sides = []
        for side in range(2):
            blocks = random.normal(size=100)
            means = [random.permutation(blocks)[:50].mean() for _ in range(5)]
            sides.append(replicates(means, 10 * side, words=50, population=100))
        misses += abs(difference(*sides, "value").sign)
    assert 0.01 < misses / 300 < 0.09


def test_a_picked_contrast_gets_a_wider_interval():
    terms = [(1, replicates(A)), (-1, replicates(B, 10))]
    expected = stats.ttest_ind(A, B, equal_var=False).confidence_interval(1 - 0.05 / 10)
    assert contrast(terms, "value", among=10)[1:] == pytest.approx(expected)


def test_the_papers_test_sees_only_the_heights_of_the_curves():
    values = pd.Series(np.random.default_rng(0).normal(8, 1, 5_000))
    assert ecdf(values, [8]) == pytest.approx((values <= 8).mean())
    distance, _ = ks_as_in_paper(values, values + 1)
    assert distance == pytest.approx(10 / 160)


def folds(corpus, words, bits):
    sizes = {"words": words, "characters": 1, "test_words": 0, "pool_words": 1}
    return pd.DataFrame({"corpus": corpus, "fold": range(len(bits)), "bits": bits, **sizes})


FOLDS = pd.concat(
    [folds("a", 1, B), folds("a", 2, A), folds("a", 3, B), folds("b", 1, A), folds("b", 2, B)]
)


@pytest.mark.parametrize("among", [1, 10])
def test_a_gap_is_taken_at_the_largest_size_that_all_its_terms_have(among):
    expected = stats.ttest_ind(A, B, equal_var=False).confidence_interval(1 - 0.05 / among)
    assert gap(FOLDS, {"a": 1, "b": -1}, among=among)[1:] == pytest.approx(expected)
    assert gap(FOLDS, {"a": 2}).difference == pytest.approx(2 * np.mean(B))


@pytest.mark.parametrize(
    ("rows", "weights", "message"),
    [
        (FOLDS, {}, "needs weights"),
        (FOLDS, {"a": 1, "c": -1}, "no corpus 'c'. They have: a, b"),
        (FOLDS.drop(columns="corpus"), {"a": 1}, "no column 'corpus'"),
        (FOLDS.drop(columns="bits"), {"a": 1}, "no column 'bits'"),
        (FOLDS.drop(columns="characters"), {"a": 1}, "no column 'characters'"),
        (FOLDS.drop(columns="fold"), {"a": 1}, "neither folds nor replicates"),
        (pd.concat([FOLDS, folds("c", 9, A)]), {"a": 1, "c": -1}, "no size at which all of a, c"),
        (pd.concat([FOLDS, FOLDS]), {"a": 1}, "one corpus at one size"),
        (folds("a", 1, [2.0]), {"a": 1}, "at least two"),
    ],
)
def test_rows_that_cannot_give_the_gap_say_why(rows, weights, message):
    with pytest.raises(InputError, match=message):
        gap(rows, weights)
