"""The atlas's folds: each court against the parliament in its language."""

from functools import cache

import numpy as np
import pandas as pd

from legal_entropy_utils.analysis.comparisons import Measurement, Rate, level, select
from legal_entropy_utils.analysis.tables import Measured
from legal_entropy_utils.catalogue import Catalogue, bits_column
from legal_entropy_utils.errors import InputError
from legal_entropy_utils.locations import PUBLISHED_RESULTS

MAIN_METHOD = "Adaptive model"
METHODS = Catalogue(
    {
        MAIN_METHOD: Rate("adaptive_bits"),
        "Static model": Rate("bits"),
        "Per word": Rate("adaptive_bits", "test_words"),
        "Outside repeated passages": Rate("fresh_adaptive_bits", "fresh_characters"),
        "gzip": Rate("gzip_bytes", "bytes"),
    }
)


@cache
def published_parliaments() -> pd.DataFrame:
    """The folds of the parliaments of the published atlas."""
    courts, folds = (pd.read_csv(PUBLISHED_RESULTS / f"{n}.csv") for n in ("courts", "court_folds"))
    return parliament_folds(courts, folds)


def parliament_folds(courts: pd.DataFrame, folds: pd.DataFrame) -> pd.DataFrame:
    """The folds of those rows of `courts.csv` that are parliaments."""
    return folds[folds["corpus"].isin(select(courts, tradition="parliament")["corpus"])]


def relative(folds: pd.DataFrame, parliaments: pd.DataFrame, rate: Rate) -> pd.DataFrame:
    """Each corpus's percentage above its parliament, with the delta method's interval.

    Both tables of folds have a `language`. The result is indexed by corpus, and has the columns
    that `against_parliament` describes.
    """
    rows, yardsticks = {}, {}
    for (name, language), own in folds.groupby(["corpus", "language"], sort=False):
        if language not in yardsticks:
            yardsticks[language] = level(select(parliaments, language=language), *rate)
        court, parliament = level(own, *rate), yardsticks[language]
        ratio = 100 * court.value / parliament.value
        ours, theirs = (
            Measurement(value, part.variance * (ratio / part.value) ** 2, part.freedom)
            for value, part in [(ratio, court), (100, parliament)]
        )
        rows[name] = [*(ours - theirs).estimate(), np.sqrt(theirs.variance)]
    columns = ["relative", "relative_low", "relative_high", "parliament_error"]
    return pd.DataFrame.from_dict(rows, orient="index", columns=columns)


def against_parliament(results: Measured, method: str = MAIN_METHOD) -> pd.DataFrame:
    """Set each court of the atlas against the parliament in its language.

    Parameters
    ----------
    results : Results
        The results of a study with a table `[traditions]`.
    method : str
        "Adaptive model", "Static model", "Per word", "Outside repeated passages" or "gzip", or
        the name of one of the study's `models`.

    Returns
    -------
    DataFrame
        The courts of `courts.csv` that have a tradition, indexed by name. By this method,
        `relative` is the percentage by which a court exceeds the parliament, and `relative_low`
        and `relative_high` are its 95% confidence interval. `parliament_error` is the standard
        error that a court shares with all others in its language.

    Examples
    --------
    >>> from legal_entropy_utils import load_results
    >>> against_parliament(load_results()).loc["scotus", "jurisdiction"]
    'United States'
    """
    courts, folds = results.courts, results.table("court_folds")
    if courts["relative"].isna().all():
        raise InputError("These results place no court: measure them with `run --only traditions`.")
    is_model = method not in METHODS and bits_column(method) in folds
    rate = Rate(bits_column(method)) if is_model else METHODS[method]
    placed = relative(folds, parliament_folds(courts, folds), rate)
    courts = courts[courts["tradition"].notna() & (courts["tradition"] != "parliament")]
    return courts.set_index("corpus").assign(**placed)
