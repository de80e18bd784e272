"""What the models' guesses say about the entropy of English."""

from collections.abc import Callable
from pathlib import PureWindowsPath

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from legal_entropy_utils.analysis.comparisons import jackknife
from legal_entropy_utils.analysis.tables import Measured
from legal_entropy_utils.catalogue import Catalogue
from legal_entropy_utils.measures.guessing import shannon_bounds

RANKS = [f"rank_{rank}" for rank in range(1, 28)]


def _bounds(totals: pd.DataFrame) -> np.ndarray:
    return np.array([shannon_bounds(counts) for counts in totals[RANKS].to_numpy()])


_MEASURES = Catalogue[Callable[[pd.DataFrame], ArrayLike]](
    first_guess=lambda totals: totals["rank_1"] / totals["positions"],
    lower=lambda totals: _bounds(totals)[:, 0],
    upper=lambda totals: _bounds(totals)[:, 1],
    cross_entropy=lambda totals: totals["bits"] / totals["positions"],
    forecast_entropy=lambda totals: totals["entropy"] / totals["positions"],
)


def guessing_table(results: Measured, name: str = "guessing") -> pd.DataFrame:
    """The n-gram and the neural models' tables of this name as one, with a `neural` column."""
    counted = results.table(f"ngram_{name}").assign(neural=False)
    neural = results.table(f"lm_{name}").assign(neural=True)
    # Without the publisher or the parent folders. A Windows path splits at either kind of slash.
    names = {model: PureWindowsPath(str(model)).name or model for model in neural["model"].unique()}
    if len(set(names.values())) == len(names):
        neural["model"] = neural["model"].map(names)
    return pd.concat([counted, neural], ignore_index=True)


def estimate(rows: pd.DataFrame, measure: str, by: list[str]) -> pd.DataFrame:
    """A measure with its 95% interval for each group of rows, which must be independent.

    The measures are `first_guess`, `lower`, `upper`, `cross_entropy` and `forecast_entropy`.
    """
    sums = [name for name in ["positions", "bits", "entropy", *RANKS] if name in rows]
    return rows.groupby(by, sort=False)[sums].apply(
        lambda units: pd.Series(jackknife(units, _MEASURES[measure]).row())
    )
