"""Distributions of local entropy over a vocabulary, and distances between them."""

from collections.abc import Sequence
from itertools import zip_longest

import numpy as np
import pandas as pd
from scipy import stats

# The paper evaluates each curve in steps of a tenth of a bit, from 0 to 16.
GRID = np.arange(160) / 10
# The width in bits of a bin of `histograms.csv`.
BIN_WIDTH = 0.1


def ecdf(values: pd.Series | np.ndarray, at: Sequence[float] | np.ndarray = GRID) -> np.ndarray:
    """The share of the values at or under each point."""
    return np.searchsorted(np.sort(values), at, side="right") / len(values)


def ks_as_in_paper(a: pd.Series, b: pd.Series) -> tuple[float, float]:
    """D and p when the 160 heights of each ECDF are passed to the test as if they were samples.

    The paper's code for this is not published; its D and p agree with this reading.
    """
    test = stats.ks_2samp(ecdf(a), ecdf(b))
    return float(test.statistic), float(test.pvalue)


def binned_ecdfs(histograms: Sequence[str] | pd.Series) -> np.ndarray:
    """A row for each list of counts: the share of its tokens under the upper edge of each bin."""
    lists = [str(text).split() for text in histograms]
    counts = np.array(list(zip_longest(*lists, fillvalue="0"))).astype(int)
    return (counts.cumsum(axis=0) / counts.sum(axis=0)).T
