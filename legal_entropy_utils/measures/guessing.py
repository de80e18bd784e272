"""Shannon's guessing game: text as the ranks of its characters, and the bounds that follow."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import ArrayLike

from legal_entropy_utils.errors import InputError
from legal_entropy_utils.measures.shannon import entropy, normalise


class Guesser(Protocol):
    """Anything that gives the next character's probabilities."""

    alphabet: str

    def predict(self, contexts: Sequence[str]) -> np.ndarray:
        """A row for each context, with a column for each character of the alphabet."""


class Outcomes(NamedTuple):
    """For each character: the guesses it took, its surprisal, and the entropy of the forecast."""

    ranks: np.ndarray
    bits: np.ndarray
    entropies: np.ndarray


class Bounds(NamedTuple):
    """Shannon's bounds, in bits per character."""

    lower: float
    upper: float


def play(guesser: Guesser, contexts: Sequence[str], answers: Sequence[str]) -> Outcomes:
    """Have the guesser find the character that follows each context."""
    if unknown := set(answers) - set(guesser.alphabet):
        raise InputError(f"The guesser's alphabet lacks {min(unknown)!r}.")
    columns = np.array([guesser.alphabet.index(answer) for answer in answers], dtype=int)
    forecasts = guesser.predict(contexts)
    # Ties go by the alphabet, so that the ranks can be decoded.
    guesses = np.argsort(-forecasts, axis=-1, kind="stable")
    ranks = (guesses == columns[:, None]).argmax(axis=1) + 1
    with np.errstate(divide="ignore"):
        bits = -np.log2(forecasts[np.arange(len(columns)), columns])
    return Outcomes(ranks, bits, np.array([entropy(row) for row in forecasts]))


def play_text(guesser: Guesser, text: str, longest_context: int = 500) -> Outcomes:
    """Guess a text from its first character to its last."""
    contexts = [text[max(0, end - longest_context) : end] for end in range(len(text))]
    return play(guesser, contexts, text)


def rank_counts(ranks: ArrayLike, symbols: int = 27) -> np.ndarray:
    """How many characters took one guess, two guesses, and so on."""
    return np.bincount(np.asarray(ranks, dtype=int), minlength=symbols + 1)[1:]


def shannon_bounds(counts: ArrayLike) -> Bounds:
    """The bounds of Shannon (1951) from the counts of ranks 1, 2, and so on.

    The upper holds for any guesser. The lower holds only for an ideal one, whose counts would
    never rise with the rank; they are used as they come.
    """
    shares = normalise(counts)
    ranks = np.arange(1, len(shares) + 1)
    steps = shares - np.append(shares[1:], 0)
    return Bounds(float(np.sum(ranks * steps * np.log2(ranks))), entropy(shares))
