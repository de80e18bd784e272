"""How often an interval calls a court different from itself."""

from collections.abc import Sequence

import pandas as pd
from scipy import stats

from legal_entropy_utils.analysis.comparisons import Estimate, difference, select
from legal_entropy_utils.catalogue import LOCAL

# A 95% interval counts as calibrated if it misses at most this often: few splits cannot show 5%.
TOLERATED_MISS_RATE = 0.1


def self_comparisons(
    replicates: pd.DataFrame,
    against: Sequence[str] = ("B", "C", "C pooled"),
    measures: Sequence[str] = (*LOCAL, "gzip_ratio"),
) -> pd.DataFrame:
    """Part A of each split minus each other part, with its interval. The truth is zero."""
    rows = select(replicates, experiment="calibration")
    parts = dict(list(rows.groupby(["split", "part"])))
    found = [
        (part, measure, *difference(parts[split, "A"], parts[split, part], measure))
        for part in against
        for measure in measures
        for split in rows["split"].unique()
    ]
    return pd.DataFrame(found, columns=["against", "measure", *Estimate._fields])


def miss_rates(comparisons: pd.DataFrame) -> pd.DataFrame:
    """For each part and measure of `self_comparisons`, how the intervals fared.

    `rate` is the share that miss zero, with Clopper and Pearson's 95% interval. `bias` is the
    mean difference, with its t interval. `width` is the mean interval over the range that holds
    95% of normal differences with the observed scatter: above 1, the intervals are cautious.
    """
    return comparisons.groupby(["against", "measure"], sort=False).apply(_fared)


def _fared(rows: pd.DataFrame) -> pd.Series:
    splits, found = len(rows), rows["difference"]
    misses = int(((rows["low"] > 0) | (rows["high"] < 0)).sum())
    rate_low, rate_high = stats.binomtest(misses, splits).proportion_ci()
    margin = stats.t.ppf(0.975, splits - 1) * found.sem()
    return pd.Series(
        {
            "splits": splits,
            "misses": misses,
            "rate": misses / splits,
            "rate_low": rate_low,
            "rate_high": rate_high,
            "bias": found.mean(),
            "bias_low": found.mean() - margin,
            "bias_high": found.mean() + margin,
            "width": (rows["high"] - rows["low"]).mean() / (2 * 1.96 * found.std()),
        }
    )
