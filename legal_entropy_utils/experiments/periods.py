"""Change over time: a corpus's periods, each under models of its own."""

from collections.abc import Sequence
from datetime import MAXYEAR
from itertools import pairwise

import numpy as np
import pandas as pd

from legal_entropy_utils.errors import InputError
from legal_entropy_utils.experiments.held_out import Corpora, Part, lack
from legal_entropy_utils.sampling.folds import FEWEST_WORDS, capacity, largest_size, stretch_folds
from legal_entropy_utils.sampling.prepared import Corpus
from legal_entropy_utils.sampling.strata import strata

_MOST_PERIODS = 8
# Larger models of a period would cost time, and hardly change its trend.
PERIOD_WORDS = 100_000


def period_parts(
    corpus: Corpus, starts: Sequence[int] = (), most_words: int = PERIOD_WORDS
) -> list[Part]:
    """The periods, all with one training size, if there are two or more.

    They run from each of the `starts` up to the next, or else are whole years of similar size.
    """
    return _at_one_size(_periods(corpus, corpus.measured, starts), most_words)


def stratum_period_parts(corpora: Corpora, field: str) -> list[Part]:
    """The periods of each stratum, and at the same size those of all text, as the stratum ""."""
    parts, members = [], strata(corpora, field)
    for name, corpus in corpora.items():
        own = {value: found[name] for value, found in members.items() if name in found}
        periods = [
            part._replace(labels={"stratum": value, **part.labels})
            for value, documents in {"": corpus.measured, **own}.items()
            for part in _periods(corpus, documents)
        ]
        if periods and not periods[0].labels["stratum"] and periods[-1].labels["stratum"]:
            parts += _at_one_size(periods, PERIOD_WORDS)
    return parts


def _at_one_size(parts: Sequence[Part], most_words: int) -> list[Part]:
    words = min([most_words, *(part.words for part in parts)])
    return [part._replace(words=words) for part in parts]


def _periods(corpus: Corpus, documents: Sequence[int], starts: Sequence[int] = ()) -> list[Part]:
    """Two or more periods of these documents, or none. Each has the largest size that it allows."""
    rows = corpus.documents.assign(year=corpus.years, words=corpus.tokenised.document_words)
    rows = rows.iloc[list(documents)].dropna(subset="year")
    if lack(corpus) or len(starts) in (1, 2) or not (starts or rows["words"].sum()):
        return []

    def period(first: int, following: int) -> Part:
        own = rows[rows["year"].between(first, following - 1)]
        if not own["words"].sum():
            raise InputError(f"{corpus.name} has no text from {first} to {following - 1}.")
        bounds = corpus.tokenised.case_bounds(numbers := own.index.tolist())
        size = capacity(stretch_folds(bounds)) if starts else largest_size(bounds)
        last = following - 1 if starts else int(own["year"].max())
        name = f"{first}–{last}" if last > first else str(first)
        mean_year = float(np.average(own["year"], weights=own["words"]))
        return Part(corpus, size, tuple(numbers), {"period": name, "year": mean_year})

    if starts:
        return [period(*span) for span in pairwise(starts)]
    rows = _without_strays(rows)
    sizes = rows.groupby("year")["words"].sum().rename(int).loc[lambda size: size > 0]
    while len(sizes) > 1:
        if len(sizes) <= _MOST_PERIODS and sizes.min() >= FEWEST_WORDS:
            found = [period(*span) for span in pairwise([*sizes.index, MAXYEAR + 1])]
            if all(one.words for one in found):
                return found
        sizes = _merge_smallest(sizes)
    return []


def _without_strays(rows: pd.DataFrame) -> pd.DataFrame:
    """Leave out mistyped and placeholder dates, whose distance would outweigh all the others.

    Runs of years are parted by gaps longer than the span of the middle half of the words. A run
    strays if it cannot fill a period, or has a single date although that half has several years.
    """
    first, last = np.quantile(
        rows["year"], [0.25, 0.75], weights=rows["words"], method="inverted_cdf"
    )
    runs = rows.groupby((rows["year"].sort_values().diff() > last - first + 1).cumsum())
    is_placeholder = (runs["date"].transform("nunique") == 1) & (last > first)
    return rows[(runs["words"].transform("sum") >= FEWEST_WORDS) & ~is_placeholder]


def _merge_smallest(sizes: pd.Series) -> pd.Series:
    """Join the smallest period to its smaller neighbour. A period goes by its first year."""
    place, padded = int(sizes.argmin()), np.pad(sizes.to_numpy(float), 1, constant_values=np.inf)
    later = place if padded[place] <= padded[place + 2] else place + 1
    return sizes.groupby(sizes.rename({sizes.index[later]: sizes.index[later - 1]}).index).sum()
