"""Change over time: a corpus's periods, each under models of its own."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pandas as pd

from legal_entropy_utils.errors import InputError
from legal_entropy_utils.experiments.held_out import Part, lack
from legal_entropy_utils.sampling.folds import FEWEST_WORDS, capacity, largest_size, stretch_folds
from legal_entropy_utils.sampling.prepared import Corpus

_MOST_PERIODS = 8
# Larger models of a period would cost time, and hardly change its trend.
PERIOD_WORDS = 100_000


class Period(NamedTuple):
    """A span of years, with the mean year of its words and the most that a model can learn from."""

    name: str
    documents: tuple[int, ...]
    mean_year: float
    largest_size: int


def period_parts(
    corpus: Corpus, starts: Sequence[int] = (), most_words: int = PERIOD_WORDS
) -> list[Part]:
    """The periods, all with one training size, if there are two or more.

    They run from each of the `starts` up to the next, or else are whole years of similar size.
    """
    found = [] if lack(corpus) else _periods(corpus, starts)
    words = min([most_words, *(period.largest_size for period in found)])
    return [
        Part(corpus, words, period.documents, {"period": period.name, "year": period.mean_year})
        for period in (found if len(found) > 1 else [])
    ]


def _periods(corpus: Corpus, starts: Sequence[int]) -> list[Period]:
    years, words = corpus.years, pd.Series(corpus.tokenised.document_words)
    measured = list(corpus.measured)

    def period(first: int, following: int) -> Period:
        own = np.flatnonzero(years[measured].between(first, following - 1)).tolist()
        if not words[own].sum():
            raise InputError(f"{corpus.name} has no text from {first} to {following - 1}.")
        bounds = corpus.tokenised.case_bounds(own)
        size = capacity(stretch_folds(bounds)) if starts else largest_size(bounds)
        last = following - 1 if starts else int(years[own].max())
        mean_year = float(np.average(years[own], weights=words[own]))
        return Period(
            f"{first}–{last}" if last > first else str(first), tuple(own), mean_year, size
        )

    if starts:
        return [period(*span) for span in pairwise(starts)]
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
