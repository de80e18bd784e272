"""How far apart two distributions are, as a term for each outcome. The terms sum to bits."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import rel_entr

from legal_entropy_utils.errors import InputError
from legal_entropy_utils.measures.shannon import normalise


def _distributions(p: ArrayLike, q: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    if np.shape(p) != np.shape(q):
        raise InputError("Both distributions must list the same outcomes, in the same order.")
    return normalise(p), normalise(q)


def kullback_leibler_terms(p: ArrayLike, q: ArrayLike, smoothing: float = 0) -> np.ndarray:
    """Each outcome's part of D(p || q), from counts or probabilities.

    An outcome that only `p` has makes it infinite. `smoothing` prevents that: it is the weight
    with which each distribution is mixed with the mean of the two.
    """
    if not 0 <= smoothing <= 1:
        raise InputError(f"Smoothing must be from 0 to 1, not {smoothing}.")
    p, q = _distributions(p, q)
    shared = smoothing * (p + q) / 2
    return rel_entr((1 - smoothing) * p + shared, (1 - smoothing) * q + shared) / np.log(2)


def jensen_shannon_terms(p: ArrayLike, q: ArrayLike) -> np.ndarray:
    """Each outcome's part of the Jensen-Shannon divergence, which lies from 0 to 1 bit."""
    p, q = _distributions(p, q)
    mean = (p + q) / 2
    return (kullback_leibler_terms(p, mean) + kullback_leibler_terms(q, mean)) / 2
