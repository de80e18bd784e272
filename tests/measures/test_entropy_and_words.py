from math import log, log2

import numpy as np
import pytest

from legal_entropy_utils.errors import InputError
from legal_entropy_utils.measures.shannon import (
    ESTIMATORS,
    chao_shen,
    entropy,
    miller_madow,
    word_entropy,
)


@pytest.mark.parametrize(
    ("weights", "bits"),
    [([1, 1], 1), ([7], 0), ([4, 2, 0, 1, 1], 1.75), ([0.25, 0.75], 2 - 0.75 * log2(3))],
)
def test_entropy_has_its_closed_form(weights, bits):
    assert entropy(weights) == pytest.approx(bits)


@pytest.mark.parametrize("weights", [[], [0, 0], [2, -1], [1, np.nan], [1, np.inf]])
def test_entropy_refuses_what_is_no_distribution(weights):
    with pytest.raises(InputError):
        entropy(weights)


def test_word_entropy_is_the_plug_in_by_default():
    assert word_entropy(iter(["to", "be", "to", "see"])) == pytest.approx(1.5)


def test_miller_madow_adds_a_term_for_the_words_seen():
    assert miller_madow([2, 1, 0, 1]) == pytest.approx(1.5 + 2 / (8 * log(2)))


def test_chao_shen_has_its_closed_form():
    # Coverage is one half, so the probabilities are 1/4, 1/8 and 1/8.
    expected = (2 / 4) / (1 - (3 / 4) ** 4) + 2 * (3 / 8) / (1 - (7 / 8) ** 4)
    assert chao_shen([2, 1, 0, 1]) == pytest.approx(expected)
    assert chao_shen([1, 1]) == pytest.approx(2 * (2 / 4) / (1 - (3 / 4) ** 2))
    assert chao_shen([5]) == 0


def test_corrections_come_closer_to_a_known_entropy():
    words = np.random.default_rng(0).integers(1024, size=1500)
    errors = [abs(word_entropy(words, method) - 10) for method in ESTIMATORS]
    assert errors[0] > 2 * max(errors[1:])


@pytest.mark.parametrize("arguments", [("one string",), ([],), (["a"], "jackknife")])
def test_word_entropy_refuses_bad_input(arguments):
    with pytest.raises(InputError):
        word_entropy(*arguments)
