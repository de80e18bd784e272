"""How documents' compression changes over time."""

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from legal_entropy_utils.analysis.comparisons import Estimate
from legal_entropy_utils.analysis.leave_one_out import jackknife
from legal_entropy_utils.measures.compression import FIXED_BYTES

# The first years of the Supreme Court source's second and third layouts.
LAYOUT_BREAKS = (1992, 2004)
# The paper dates the fall of the ratio from the 1950s.
TREND_START = 1950
# A document with fewer bytes is an order of a few lines, and no opinion.
ORDER_BYTES = 1_000


def yearly_means(documents: pd.DataFrame, column: str, years: int = 1) -> pd.DataFrame:
    """The `mean` of each span of years, its 95% interval from `low` to `high`, and the `count`."""
    spans = documents["year"] // years * years
    means = documents.groupby(spans)[column].agg(["mean", "sem", "count"])
    margin = stdtrit(means["count"] - 1, 0.975) * means.pop("sem")
    return means.assign(low=means["mean"] - margin, high=means["mean"] + margin)


def trend(
    documents: pd.DataFrame, column: str, length: bool = False, layouts: bool = False
) -> Estimate:
    """The least-squares change in a column per decade, from `TREND_START` on.

    `length` holds the documents' length fixed, and `layouts` allows a step at each change of
    layout. A year's documents share their authors, so the interval leaves out a year at a time.
    """
    rows = documents[documents["year"] >= TREND_START].dropna(subset=column)
    terms = pd.DataFrame({"decades": (rows["year"] - TREND_START) / 10, "level": 1.0})
    if length:
        # The ratio is far from linear in log length, hence a cubic.
        doublings = np.log2(rows["bytes"] / FIXED_BYTES)
        terms = terms.assign(**{f"length {power}": doublings**power for power in (1, 2, 3)})
    if layouts:
        terms = terms.assign(**{f"from {year}": rows["year"] >= year for year in LAYOUT_BREAKS})
    x = terms.to_numpy(float)
    products = x[:, :, None] * np.column_stack([x, rows[column]])[:, None, :]
    yearly = pd.DataFrame(products.reshape(len(x), -1)).groupby(rows["year"].to_numpy()).sum()

    def slope(sums: pd.DataFrame) -> np.ndarray:
        normal = sums.to_numpy().reshape(-1, *products.shape[1:])
        return (np.linalg.pinv(normal[..., :-1], 1e-12) @ normal[..., -1:])[:, 0, 0]

    return jackknife(yearly, slope).estimate()
