"""Change over time: a corpus's periods, and the trend of their held-out bits."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pandas as pd

from legal_entropy_utils.analysis.comparisons import Estimate, contrast
from legal_entropy_utils.catalogue import HEADLINE
from legal_entropy_utils.errors import InputError
from legal_entropy_utils.experiments.held_out.settings import FEWEST_WORDS, largest_size
from legal_entropy_utils.sampling.folds import capacity, stretch_folds
from legal_entropy_utils.sampling.held_out_corpus import HeldOutCorpus
from legal_entropy_utils.sampling.prepared import Corpus
from legal_entropy_utils.sampling.selection import Selection, document_years

_MOST_PERIODS = 8


class Period(NamedTuple):
    """A span of years, with the mean year of its words and the most that a model can learn from."""

    name: str
    documents: tuple[int, ...]
    mean_year: float
    largest_size: int


def periods(
    corpus: Corpus, tokenised: HeldOutCorpus, starts: Sequence[int] | None = None
) -> list[Period]:
    """Periods from each of the `starts` up to the next, or else whole years of similar size."""
    years, words = document_years(corpus), pd.Series(tokenised.document_words)

    def period(first: int, following: int) -> Period:
        own = list(Selection(years=(first, following - 1)).documents(corpus))
        if not words[own].sum():
            raise InputError(f"{corpus.name} has no text from {first} to {following - 1}.")
        bounds = tokenised.case_bounds(own)
        size = capacity(stretch_folds(bounds)) if starts else largest_size(bounds)
        last = following - 1 if starts else int(years[own].max())
        mean_year = float(np.average(years[own], weights=words[own]))
        return Period(
            f"{first}–{last}" if last > first else str(first), tuple(own), mean_year, size
        )

    if starts:
        return [period(*span) for span in pairwise(starts)]
    measured = list(Selection().documents(corpus))
    sizes = words[measured].groupby(years[measured]).sum().rename(int).loc[lambda size: size > 0]
    while len(sizes) > 1:
        if len(sizes) <= _MOST_PERIODS and sizes.min() >= FEWEST_WORDS:
            found = [period(*span) for span in pairwise([*sizes.index, int(years.max()) + 1])]
            if all(one.largest_size for one in found):
                return found
        sizes = _merge_smallest(sizes)
    return []


def _merge_smallest(sizes: pd.Series) -> pd.Series:
    """Join the smallest period to its smaller neighbour. A period goes by its first year."""
    place, padded = int(sizes.argmin()), np.pad(sizes.to_numpy(float), 1, constant_values=np.inf)
    later = place if padded[place] <= padded[place + 2] else place + 1
    return sizes.groupby(sizes.rename({sizes.index[later]: sizes.index[later - 1]}).index).sum()


def period_trend(folds: pd.DataFrame, measure: str = HEADLINE, among: int = 1) -> Estimate:
    """The least-squares slope through one corpus's periods, in bits per character per decade.

    If it is one `among` several trends, it gets Bonferroni's wider interval.
    """
    by_year = dict(list(folds.groupby("year")))
    decades = (np.array(list(by_year)) - np.mean(list(by_year))) / 10
    terms = zip(decades / (decades @ decades), by_year.values(), strict=True)
    return contrast(terms, measure, among)


def trends(folds: pd.DataFrame) -> pd.DataFrame:
    """`trends.csv`: a slope for each corpus that was measured by period."""
    rows = [(name, *period_trend(own)) for name, own in folds.groupby("corpus", sort=False)]
    return pd.DataFrame(rows, columns=["corpus", "slope", "low", "high"])
