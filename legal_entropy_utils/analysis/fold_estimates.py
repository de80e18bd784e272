"""Estimates from folds that share their training text."""

import numpy as np
import pandas as pd

from legal_entropy_utils.analysis.comparisons import Measurement


def variance_factor(folds: pd.DataFrame) -> float:
    """The variance of the folds' mean over that of one fold (Nadeau and Bengio 2003).

    Independent folds would give the first term alone. But they learn from much the same text.
    """
    return 1 / len(folds) + float((folds["test_words"] / folds["pool_words"]).mean())


def level(folds: pd.DataFrame, bits: str = "bits", per: str = "characters") -> Measurement:
    """One column's sum over another's, from the folds of one corpus at one training size."""
    spent, size = folds[bits].to_numpy(float), folds[per].to_numpy(float)
    rate = spent.sum() / size.sum()
    scatter = np.var((spent - rate * size) / size.mean(), ddof=1)
    return Measurement(float(rate), float(scatter * variance_factor(folds)), len(folds) - 1)
