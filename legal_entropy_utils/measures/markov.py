"""Markov chains: synthetic sources whose entropy rate is known, for testing an estimator."""

from bisect import bisect_right
from itertools import accumulate

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import null_space

from legal_entropy_utils.encoded import Encoded
from legal_entropy_utils.errors import InputError
from legal_entropy_utils.measures.shannon import normalise


def stationary_distribution(transitions: ArrayLike) -> np.ndarray:
    """Each state's long-run share. Row `i` holds the weights of the states that follow `i`."""
    matrix = normalise(transitions)
    if matrix.shape != (len(matrix), len(matrix)):
        raise InputError("Transitions must be a square matrix.")
    solutions = null_space(matrix.T - np.eye(len(matrix)), rcond=1e-10)
    if solutions.shape[1] != 1:
        raise InputError("The chain has no single stationary distribution.")
    return normalise(np.abs(solutions[:, 0]))


def sample_walks(transitions: ArrayLike, sentences: int, length: int, seed: int) -> Encoded:
    """Independent runs as sentences, in which state `k` is the token `s<k>`."""
    rng, shares = np.random.default_rng(seed), stationary_distribution(transitions)
    first = rng.choice(len(shares), sentences, p=shares)
    draws = rng.random((length - 1, sentences))
    thresholds = normalise(transitions).cumsum(axis=1)[:, :-1].tolist()
    runs = [
        list(accumulate(column, lambda at, draw: bisect_right(thresholds[at], draw), initial=state))
        for state, column in zip(first.tolist(), draws.T.tolist(), strict=True)
    ]
    ids = np.array(runs, np.int32).ravel()
    return Encoded(ids, np.arange(sentences + 1) * length, [f"s{k}" for k in range(len(shares))])
