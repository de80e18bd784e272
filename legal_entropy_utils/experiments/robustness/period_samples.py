"""The equal-size samples of each period of the first court."""

import pandas as pd

from legal_entropy_utils.analysis.comparisons import select
from legal_entropy_utils.analysis.measured import Measured
from legal_entropy_utils.analysis.trends import TREND_START


def periods(results: Measured) -> dict[str, pd.DataFrame]:
    """The replicates of each period, earliest first, under names like `1924–1940`."""
    spans = select(results.replicates, experiment="period").groupby(["first_year", "last_year"])
    return {f"{first:.0f}–{last:.0f}": rows for (first, last), rows in spans}


def trend_periods(results: Measured) -> tuple[str, str]:
    """The period in which the paper's trend starts, and the last one."""
    ends = {name: rows["last_year"].iloc[0] for name, rows in periods(results).items()}
    names = list(ends)
    return next((name for name in names if ends[name] >= TREND_START), names[0]), names[-1]
