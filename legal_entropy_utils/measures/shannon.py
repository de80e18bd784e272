"""Shannon's entropy of a distribution."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import entr

from legal_entropy_utils.errors import InputError


def normalise(weights: ArrayLike) -> np.ndarray:
    """Counts or probabilities, scaled to sum to one along the last axis."""
    values = np.asarray(weights, dtype=np.float64)
    totals = values.sum(axis=-1, keepdims=True)
    if (values < 0).any() or not (np.isfinite(totals) & (totals > 0)).all():
        raise InputError("Weights must be finite and not negative, and one must be above zero.")
    return values / totals


def entropy(weights: ArrayLike) -> float:
    """The entropy in bits of the distribution with these counts or probabilities."""
    return float(entr(normalise(np.ravel(weights))).sum() / np.log(2))
