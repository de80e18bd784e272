"""Intervals for a statistic of sums, by leaving out one independent unit at a time."""

from collections.abc import Callable

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from legal_entropy_utils.analysis.comparisons import Measurement
from legal_entropy_utils.errors import InputError


def jackknife(units: pd.DataFrame, statistic: Callable[[pd.DataFrame], ArrayLike]) -> Measurement:
    """Estimate from each unit's row of sums. `statistic` maps rows of totals to values."""
    count = len(units)
    if count < 2:
        raise InputError("An interval needs at least two documents or batches.")
    left_out = np.vstack([np.zeros(units.shape[1]), units.to_numpy(float)])
    totals = pd.DataFrame(left_out.sum(axis=0) - left_out, columns=units.columns)
    values = np.asarray(statistic(totals))
    return Measurement(float(values[0]), float((count - 1) * values[1:].var()), count - 1)
