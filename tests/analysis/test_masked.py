"""The jackknife and the masked model's levels, on synthetic tables with known answers."""

import json

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from legal_entropy_utils.analysis.comparisons import gap, jackknife
from legal_entropy_utils.errors import InputError
from legal_entropy_utils.experiments.gaps import masked_levels
from legal_entropy_utils.study.results import Results, csv_text

A, B = np.random.default_rng(0).normal(5, [[1], [3]], (2, 12))


def mean_of(values):
    return jackknife(pd.DataFrame({"sum": values, "n": 1}), lambda sums: sums["sum"] / sums["n"])


def ends(row):
    return row["low"], row["high"]


def test_means_get_students_and_welchs_intervals():
    assert ends(mean_of(A).row()) == pytest.approx(stats.ttest_1samp(A, 0).confidence_interval())
    welch = stats.ttest_ind(A, B[:7], equal_var=False).confidence_interval()
    assert ends((mean_of(A) - mean_of(B[:7])).row()) == pytest.approx(welch)
    with pytest.raises(InputError, match="at least two"):
        mean_of([1])


def corpus(name, bits, subwords=100):
    """Documents of 100 words and 500 characters, with 10 scored subwords of each kind."""
    sums = {
        "corpus": name,
        "id": [f"{n:02}" for n in range(len(bits))],
        "words": 100,
        "characters": 500,
    }
    for kind, extra in {"first": 1, "later": 1, "other": -2}.items():
        sums |= {f"subwords_{kind}": subwords / 3, f"scored_{kind}": 10}
        sums |= {f"bits_{kind}": 10 * (bits + extra), f"entropy_{kind}": 5 * bits}
    return pd.DataFrame(sums)


@pytest.fixture
def results():
    level = np.full(12, 1.0)
    corpora = [
        corpus("scotus", 4 * level),
        corpus("bgh-criminal", A, subwords=200),
        corpus("bgh-civil", 3 * level),
        # The sittings differ widely, but English is always one bit above German.
        corpus("europarl-en", B + 1),
        corpus("europarl-de", B)[::-1],
    ]
    texts = {"masked_documents.csv": csv_text(pd.concat(corpora))}
    corpora = {name: {} for name in ["scotus", "bgh-criminal", "bgh-civil", "europarl-de"]}
    corpora["europarl-en"] = {"parallel_to": "europarl-de"}
    run = {"settings": {"corpora": corpora}}
    return Results(None, texts | {"run.json": json.dumps(run)})


def test_units_follow_from_the_split(results):
    def level(corpus, *how):
        return masked_levels(results, *how)[corpus][0].values

    for per, factor in {"subword": 1, "word": 2, "character": 0.4}.items():
        assert np.allclose(level("bgh-criminal", "masked_surprisal", per), factor * A)
    assert np.allclose(level("bgh-criminal", "masked_entropy", "subword"), A / 2)
    assert np.allclose(level("scotus", "masked_surprisal", "subword", ["first", "later"]), 5)


def test_the_adjustment_pairs_the_sittings(results):
    levels = masked_levels(results, "masked_surprisal", "subword")
    weights = {"scotus": 1, "europarl-en": -1, "bgh-criminal": -1, "europarl-de": 1}
    expected = stats.ttest_1samp(4 - A - 1, 0).confidence_interval()
    assert gap(levels, weights)[1:] == pytest.approx(expected, abs=1e-5)
