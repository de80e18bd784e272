"""Read the courts' folds: each court against its parliament, and the gap between traditions."""

from functools import cache

import numpy as np
import pandas as pd

from legal_entropy_utils.analysis.comparisons import Estimate, Measurement, Rate, level, select
from legal_entropy_utils.analysis.tables import Measured
from legal_entropy_utils.catalogue import Catalogue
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
_TRADITIONS = ["common law", "civil law"]
# The dockets that both traditions have.
_DOCKETS = ["general", "special"]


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
        "Adaptive model", "Static model", "Per word", "Outside repeated passages" or "gzip".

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
    courts, folds = results.table("courts"), results.table("court_folds")
    if "relative" not in courts:
        raise InputError(
            "These results predate the atlas: measure them with `run --only traditions`."
        )
    placed = relative(folds, parliament_folds(courts, folds), METHODS[method])
    courts = courts[courts["tradition"].notna() & (courts["tradition"] != "parliament")]
    return courts.set_index("corpus").assign(**placed)


def tradition_gap(courts: pd.DataFrame) -> Estimate:
    """Common law minus civil law among these rows of `against_parliament`, by jurisdiction."""
    courts = courts[courts["tradition"].isin(_TRADITIONS)]
    return _regression(courts, {"tradition": courts["tradition"] == "common law"})["tradition"]


def tradition_and_docket(courts: pd.DataFrame) -> dict[str, Estimate]:
    """Common minus civil law (`tradition`) and general minus special (`docket`), together."""
    courts = courts[courts["tradition"].isin(_TRADITIONS) & courts["docket"].isin(_DOCKETS)]
    is_common, is_general = courts["tradition"] == "common law", courts["docket"] == "general"
    return _regression(courts, {"tradition": is_common, "docket": is_general})


def tradition_gaps(results: Measured) -> pd.DataFrame:
    """Common law minus civil law, as an `Estimate` for each method (row) and set of dockets."""
    samples = {method: against_parliament(results, method) for method in METHODS}
    samples["Samples of one court"] = select(samples[MAIN_METHOD], several=False)
    gaps = {
        method: {
            "Equal docket": tradition_and_docket(courts)["tradition"],
            **{docket.title(): tradition_gap(select(courts, docket=docket)) for docket in _DOCKETS},
            "All dockets": tradition_gap(courts),
        }
        for method, courts in samples.items()
    }
    return pd.DataFrame(gaps).T


def _regression(courts: pd.DataFrame, indicators: dict[str, pd.Series]) -> dict[str, Estimate]:
    """Least squares in which each jurisdiction has one vote, which its dockets share equally.

    The variance is that of leaving out one jurisdiction at a time, plus that of the parliaments.
    The degrees of freedom are those of the side with fewer jurisdictions.
    """
    place = courts["jurisdiction"]
    freedom = {
        name: min(place[on].nunique(), place[~on].nunique()) - 1 for name, on in indicators.items()
    }
    if min(freedom.values()) < 1:
        raise InputError("A gap needs at least two jurisdictions on each side.")
    dockets = courts.groupby("jurisdiction")["docket"].transform("nunique")
    votes = 1 / dockets / courts.groupby(["jurisdiction", "docket"])["docket"].transform("size")
    design = np.column_stack([*indicators.values(), np.ones(len(courts))])

    def solver(weights: pd.Series) -> np.ndarray:
        """The matrix that takes the courts' values to the coefficients."""
        roots = np.sqrt(weights.to_numpy())
        return np.linalg.pinv(design * roots[:, None]) * roots

    values, whole = courts["relative"].to_numpy(), solver(votes)
    left_out = [solver(votes * (place != one)) @ values for one in place.unique()]
    errors = pd.get_dummies(courts["language"]).mul(courts["parliament_error"], axis=0).to_numpy()
    variances = (len(left_out) - 1) * np.var(left_out, axis=0) + ((whole @ errors) ** 2).sum(axis=1)
    return {
        name: Measurement(float(whole[n] @ values), variances[n], freedom[name]).estimate()
        for n, name in enumerate(indicators)
    }
