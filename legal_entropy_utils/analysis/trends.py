"""Change over time: in documents' compression, and in the held-out bits of periods."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from legal_entropy_utils.analysis.comparisons import Estimate, Measurement, contrast, select
from legal_entropy_utils.catalogue import HEADLINE
from legal_entropy_utils.measures.compression import FIXED_BYTES

# The first years of the Supreme Court source's second and third layouts.
LAYOUT_BREAKS = (1992, 2004)
# A document with fewer bytes is an order of a few lines, and no opinion.
ORDER_BYTES = 1_000


def yearly_means(documents: pd.DataFrame, column: str, years: int = 1) -> pd.DataFrame:
    """The `mean` of each span of years, its 95% interval from `low` to `high`, and the `count`."""
    spans = documents["year"] // years * years
    means = documents.groupby(spans)[column].agg(["mean", "sem", "count"])
    margin = stdtrit(means["count"] - 1, 0.975) * means.pop("sem")
    return means.assign(low=means["mean"] - margin, high=means["mean"] + margin)


def trend(
    documents: pd.DataFrame, column: str, length: bool = False, steps: Sequence[int] = ()
) -> Estimate:
    """The change in a column per decade, by ordinary least squares.

    A year's documents share their authors, so the standard error is clustered by year: it is the
    jackknife's, with one year left out at a time.

    Parameters
    ----------
    documents : DataFrame
        The documents to fit, with their `year` and `bytes`.
    column : str
        The dependent variable.
    length : bool
        Whether to control for length, by a cubic polynomial in its logarithm.
    steps : sequence of int
        Years from which the line may lie at another height, each with an indicator variable.

    Returns
    -------
    Estimate
        The slope, with its 95% confidence interval.

    Examples
    --------
    >>> documents = pd.DataFrame({"year": [1990, 2000, 2010], "ratio": [0.5, 0.4, 0.3]})
    >>> round(trend(documents, "ratio").difference, 6)
    -0.1
    """
    rows = documents.dropna(subset=["year", column])
    years, response = rows["year"].to_numpy(), rows[column].to_numpy(float)
    regressors = [(years - years.mean()) / 10, np.ones(len(rows)), *(years >= at for at in steps)]
    if length:
        regressors += [np.log2(rows["bytes"] / FIXED_BYTES) ** power for power in (1, 2, 3)]
    design = np.column_stack(regressors)

    def slope(kept: np.ndarray | slice) -> float:
        return float(np.linalg.lstsq(design[kept], response[kept])[0][0])

    left_out = [slope(years != year) for year in np.unique(years)]
    freedom = len(left_out) - 1
    return Measurement(slope(slice(None)), freedom * float(np.var(left_out)), freedom).estimate()


def period_trend(folds: pd.DataFrame, measure: str = HEADLINE, among: int = 1) -> Estimate:
    """The least-squares slope through one corpus's periods, in bits per character per decade.

    If it is one `among` several trends, it gets Bonferroni's wider interval.
    """
    return contrast(_slope_terms(folds), measure, among)


def _slope_terms(folds: pd.DataFrame) -> list[tuple[float, pd.DataFrame]]:
    """Each period with its weight in the slope. Strata share it, each at a height of its own."""
    periods = folds.assign(stratum=folds.get("stratum", "")).groupby(["stratum", "year"])
    years = periods["year"].first()
    decades = (years - years.groupby(level="stratum").transform("mean")) / 10
    return [(decades[key] / (decades @ decades), rows) for key, rows in periods]


def stratum_trends(folds: pd.DataFrame, among: int = 1) -> dict[str, Estimate]:
    """A corpus's slope `within` strata, its overall slope at a `matched` size, and the `change`.

    The same text moves both slopes, so the interval of the change errs on the wide side.
    """
    folds = folds.fillna({"stratum": ""})
    matched = _slope_terms(select(folds, stratum=""))
    within = _slope_terms(folds[folds["stratum"] != ""])
    change = [*within, *((-weight, rows) for weight, rows in matched)]
    found = {"matched": matched, "within": within, "change": change}
    return {kind: contrast(terms, HEADLINE, among) for kind, terms in found.items()}


def trends(folds: pd.DataFrame) -> pd.DataFrame:
    """`trends.csv`: each corpus's slope through its periods, within any strata that they have."""
    rows = [(name, *period_trend(own)) for name, own in folds.groupby("corpus", sort=False)]
    return pd.DataFrame(rows, columns=["corpus", "slope", "low", "high"])
