import numpy as np
import pytest
from chapters import definitions
from hypothesis import given, settings
from hypothesis import strategies as st

from legal_entropy_utils.errors import InputError
from legal_entropy_utils.measures.guessing import play, play_text, rank_counts, shannon_bounds
from legal_entropy_utils.measures.ngrams import KneserNey
from legal_entropy_utils.text.alphabet import ALPHABET

text_from_ranks = definitions("notebooks/information/guessing.ipynb").text_from_ranks

# So little training leaves many ties, which the decoder must break as the encoder did.
MODEL = KneserNey("the cat sat on the mat", 3, ALPHABET)


class Fixed:
    alphabet = "abcd"

    def predict(self, contexts):
        return np.tile([1 / 8, 1 / 2, 1 / 8, 1 / 4], (len(contexts), 1))


def test_a_fixed_forecast_gives_its_ranks_bits_and_entropy():
    ranks, bits, entropies = play_text(Fixed(), "abcd")
    assert ranks.tolist() == [3, 1, 4, 2]
    assert bits.tolist() == [3, 1, 3, 2]
    assert entropies == pytest.approx(1.75)


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.text(ALPHABET, max_size=30), st.integers(0, 4))
def test_ranks_decode_to_the_text(text, longest):
    assert text_from_ranks(MODEL, play_text(MODEL, text, longest).ranks, longest) == text


def test_bits_are_the_models_surprisal():
    assert play_text(MODEL, "that man").bits == pytest.approx(MODEL.surprisal("that man"))


@pytest.mark.parametrize("choices", [1, 2, 5, 27])
def test_bounds_meet_for_equally_likely_choices(choices):
    counts = rank_counts(range(1, choices + 1))
    assert len(counts) == 27
    assert shannon_bounds(counts) == pytest.approx((np.log2(choices),) * 2)


@settings(derandomize=True, deadline=None)
@given(st.lists(st.lists(st.integers(1, 50), min_size=4, max_size=4), min_size=1, max_size=5))
def test_an_ideal_guessers_bounds_hold_the_conditional_entropy(table):
    joint = np.array(table) / np.sum(table)
    truth = -np.sum(joint * np.log2(joint / joint.sum(axis=1, keepdims=True)))
    lower, upper = shannon_bounds(np.sort(joint, axis=1)[:, ::-1].sum(axis=0))
    assert lower - 1e-9 <= truth <= upper + 1e-9


def test_the_lower_bound_is_reached_by_a_mixture_of_even_choices():
    # Half the contexts are certain and half have four equal choices: one bit on average.
    assert shannon_bounds([5, 1, 1, 1]).lower == pytest.approx(1)


def test_bad_input_is_refused():
    with pytest.raises(InputError, match="lacks 'A'"):
        play(MODEL, ["t"], ["A"])
    with pytest.raises(ValueError, match="from 1 to 27"):
        text_from_ranks(MODEL, [0])
    with pytest.raises(InputError):
        shannon_bounds(rank_counts([]))
