"""Markov chains: synthetic sources whose entropy rate is known, for testing an estimator."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import null_space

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
