"""Markov chains: synthetic sources whose entropy rate is known, for testing an estimator."""

from bisect import bisect_right
from itertools import accumulate

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import null_space

from legal_entropy_utils.encoded import Encoded
from legal_entropy_utils.errors import InputError
from legal_entropy_utils.measures.shannon import entropy, normalise


def stationary_distribution(transitions: ArrayLike) -> np.ndarray:
    """Each state's long-run share. Row `i` holds the weights of the states that follow `i`."""
    matrix = normalise(transitions)
    if matrix.shape != (len(matrix), len(matrix)):
        raise InputError("Transitions must be a square matrix.")
    solutions = null_space(matrix.T - np.eye(len(matrix)), rcond=1e-10)
    if solutions.shape[1] != 1:
        raise InputError("The chain has no single stationary distribution.")
    return normalise(np.abs(solutions[:, 0]))


def markov_entropy_rate(transitions: ArrayLike) -> float:
    """The chain's exact entropy rate in bits per step."""
    shares = stationary_distribution(transitions)
    return float(shares @ [entropy(row) for row in np.asarray(transitions)])


def sample_chain(transitions: ArrayLike, length: int, rng: np.random.Generator) -> np.ndarray:
    """A run of the stationary chain, as state numbers."""
    shares = stationary_distribution(transitions)
    first = rng.choice(len(shares), 1, p=shares)
    return _runs(transitions, first, rng.random((length, 1)))[0, 1:]


def sample_walks(transitions: ArrayLike, sentences: int, length: int, seed: int) -> Encoded:
    """Independent runs as sentences, in which state `k` is the token `s<k>`."""
    rng, shares = np.random.default_rng(seed), stationary_distribution(transitions)
    first = rng.choice(len(shares), sentences, p=shares)
    ids = _runs(transitions, first, rng.random((length - 1, sentences))).ravel().astype(np.int32)
    return Encoded(ids, np.arange(sentences + 1) * length, [f"s{k}" for k in range(len(shares))])


def _runs(transitions: ArrayLike, first: np.ndarray, draws: np.ndarray) -> np.ndarray:
    """A row for each first state, with a step for each number in its column of `draws`."""
    thresholds = normalise(transitions).cumsum(axis=1)[:, :-1].tolist()
    return np.array(
        [
            list(accumulate(column, lambda at, draw: bisect_right(thresholds[at], draw), initial=s))
            for s, column in zip(first.tolist(), draws.T.tolist(), strict=True)
        ]
    )
