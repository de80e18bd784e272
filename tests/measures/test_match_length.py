from math import log2

import numpy as np
import pytest
from chapters import definitions
from hypothesis import given, settings
from hypothesis import strategies as st

from legal_entropy_utils.errors import InputError
from legal_entropy_utils.measures.match_length import entropy_rate, match_lengths

CHAPTER = definitions("notebooks/information/compression.ipynb")
markov_entropy_rate, sample_chain = CHAPTER.markov_entropy_rate, CHAPTER.sample_chain

# State 0 tosses a coin, and state 1 always returns to 0.
GOLDEN_MEAN = [[1, 1], [1, 0]]


def searched_lengths(text):
    def longest(i):
        return max(k for k in range(len(text) - i + 1) if not k or text.find(text[i : i + k]) < i)

    return [longest(i) + 1 for i in range(len(text))]


@settings(derandomize=True, deadline=None)
@given(st.text("abß", min_size=2, max_size=40))
def test_match_lengths_agree_with_a_plain_search(text):
    assert match_lengths(text).tolist() == searched_lengths(text)


@pytest.mark.parametrize("kinds", [300, 70_000])
def test_large_vocabularies_match_whole_symbols(kinds):
    words = np.concatenate([np.arange(kinds), [256, 257, 258, 1]])
    assert match_lengths(words).tolist() == [1] * kinds + [4, 3, 2, 2]


def test_both_averages_have_their_closed_forms():
    # The match lengths of "abab" are 1, 1, 3 and 2.
    assert entropy_rate("abab", "lengths") == pytest.approx(3 / (1 + 3 / log2(3) + 1))
    assert entropy_rate("abab") == pytest.approx((1 + log2(3) / 3 + 1) / 3)


def test_a_duplicated_passage_moves_the_default_only_by_its_share():
    text = np.random.default_rng(0).integers(27, size=50_000)
    padded = np.concatenate([text, text[:1000]])
    assert entropy_rate(padded) / entropy_rate(text) == pytest.approx(50 / 51, abs=0.005)
    assert entropy_rate(padded, "lengths") < entropy_rate(text, "lengths") / 2


def test_a_chain_has_its_closed_form_and_is_sampled_by_it():
    np.testing.assert_allclose(CHAPTER.stationary_distribution(GOLDEN_MEAN), [2 / 3, 1 / 3])
    assert markov_entropy_rate(GOLDEN_MEAN) == pytest.approx(2 / 3)
    run = sample_chain(GOLDEN_MEAN, 50_000, np.random.default_rng(0))
    assert run.mean() == pytest.approx(1 / 3, abs=0.01)
    assert not (run[1:] & run[:-1]).any()


@pytest.mark.parametrize("average", ["lengths", "rates"])
def test_the_estimate_approaches_a_known_rate(average):
    run = sample_chain(GOLDEN_MEAN, 300_000, np.random.default_rng(0))
    errors = [abs(entropy_rate(run[:size], average) - 2 / 3) for size in (300, 300_000)]
    assert errors[1] < min(errors[0], 0.05)


@pytest.mark.parametrize(
    ("function", "arguments"),
    [
        (entropy_rate, ("",)),
        (entropy_rate, ("a",)),
        (entropy_rate, ("abab", "median")),
    ],
)
def test_bad_input_is_refused(function, arguments):
    with pytest.raises(InputError):
        function(*arguments)


@pytest.mark.parametrize(
    ("transitions", "message"), [(np.eye(2), "no single"), ([[1, 1, 1], [1, 1, 1]], "square")]
)
def test_a_chain_without_one_rate_is_refused(transitions, message):
    with pytest.raises(ValueError, match=message):
        markov_entropy_rate(transitions)
