"""Cut a corpus into folds, and draw for each an equal amount of text from other decisions.

Places are counted in words. `bounds` says how many words come before each document.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

# Longer than most decisions. Stretches keep a case together whether it is a file, many rows of a
# table, or a part of one large file.
STRETCH_WORDS = 8_000
FEWEST_FOLDS, MOST_FOLDS = 5, 10
# Words of training text. A pair is compared at the largest of these that both corpora reach, so
# a small corpus weakens no other pair, and no corpus is measured at more than a few sizes.
SIZES = (5_000, 10_000, 25_000, 50_000, 100_000, 250_000, 500_000, 1_000_000, 2_500_000, 5_000_000)
# Five folds, the text left out around one, and the smallest training size.
FEWEST_WORDS = 30_000


class Fold(NamedTuple):
    """The spans to be predicted, and those that may be learnt from, as rows of start and end."""

    test: np.ndarray
    pool: np.ndarray


def size_of(spans: np.ndarray) -> int:
    """The words in these spans."""
    return int(np.diff(spans).sum())


def stretch_folds(bounds: np.ndarray) -> list[Fold]:
    """Equal stretches of the corpus in its order, whether its cases are files, rows or one file.

    A case must not teach the model about itself. So a stretch on either side of the fold is left
    out, and the rest of any document that the fold touches, unless that is itself a collection.
    """
    words, lengths = int(bounds[-1]), np.diff(bounds)
    cases = lengths[lengths <= words / FEWEST_FOLDS].astype(float)
    # Folds that are shorter than a case would agree with their neighbours more than chance allows.
    shortest = max(STRETCH_WORDS, cases @ cases / max(words, 1))
    edges = np.linspace(0, words, int(np.clip(words // shortest, FEWEST_FOLDS, MOST_FOLDS)) + 1)
    folds = []
    for start, end in zip(edges[:-1].astype(int), edges[1:].astype(int), strict=True):
        first, last = np.searchsorted(bounds[:-1], [start, max(end - 1, 0)], side="right") - 1
        before, after = start - STRETCH_WORDS, end + STRETCH_WORDS
        if lengths[first] <= words / FEWEST_FOLDS:
            before = min(before, bounds[first])
        if lengths[last] <= words / FEWEST_FOLDS:
            after = max(after, bounds[last + 1])
        pool = np.array([[0, max(before, 0)], [min(after, words), words]])
        folds.append(Fold(np.array([[start, end]]), pool))
    return folds


def capacity(folds: Sequence[Fold]) -> int:
    """The most words that every fold's model can be trained on."""
    return min(size_of(fold.pool) for fold in folds)


def largest_size(bounds: np.ndarray, limit: int = SIZES[-1]) -> int:
    """The largest of the `SIZES` that cases with these bounds allow. With 0 there is no verdict."""
    most = min(capacity(stretch_folds(bounds)), limit) if bounds[-1] >= FEWEST_WORDS else 0
    return max((size for size in SIZES if size <= most), default=0)


def draw_spans(
    pool: np.ndarray, cuts: np.ndarray, words: int, random: np.random.Generator
) -> np.ndarray:
    """Random parts of the pool, between these cuts, with exactly this many words in all."""
    edges = np.union1d(cuts, pool)
    inside = np.searchsorted(pool.ravel(), edges[:-1], side="right") % 2 == 1
    spans = np.column_stack([edges[:-1], edges[1:]])[inside]
    # Parts between the same two cuts stay together.
    turn = random.permutation(len(cuts) + 1)[np.searchsorted(cuts, spans[:, 0], side="right")]
    spans = spans[np.argsort(turn, kind="stable")]
    ends = np.cumsum(np.diff(spans))
    if not len(ends) or ends[-1] < words:
        raise ValueError(f"The pool has fewer than {words:,} words.")
    spans = spans[: np.searchsorted(ends, words) + 1]
    spans[-1, 1] -= ends[len(spans) - 1] - words
    return spans
