"""Join frequent neighbours into one token, as gensim's `Phrases` does: `New_York_City`."""

from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd

from legal_entropy_utils.encoded import Encoded

# From the authors' code: one pass for pairs, and a stricter one that extends them.
MIN_COUNT = 20
THRESHOLDS = (10.0, 40.0)


def join_phrases(
    sentences: Iterable[Sequence[str]],
    min_count: int = MIN_COUNT,
    thresholds: Sequence[float] = THRESHOLDS,
    use_gensim: bool = False,
) -> Encoded:
    """Run a pass of `Phrases` for each threshold.

    By default the pairs are counted on integer arrays and judged by gensim's scorer, which
    gives the same tokens as the `Phrases` class (`use_gensim`) many times faster.
    """
    corpus = Encoded.of(sentences)
    for threshold in thresholds:
        if use_gensim:
            from gensim.models.phrases import Phrases

            # Not frozen: freezing a second pass loses phrases whose parts are phrases.
            phrases = Phrases(corpus, min_count=min_count, threshold=threshold)
            corpus = Encoded.of(phrases[sentence] for sentence in corpus)
        elif len(corpus.ids) > 1:
            corpus = _one_pass(corpus, min_count, threshold)
    return corpus


def _one_pass(corpus: Encoded, min_count: int, threshold: float) -> Encoded:
    size = len(corpus.types)
    pairs = corpus.ids[:-1].astype(np.int64)
    pairs *= size
    pairs += corpus.ids[1:]
    inner_bounds = corpus.bounds[(corpus.bounds > 0) & (corpus.bounds < len(corpus.ids))]
    pairs[inner_bounds - 1] = -1
    phrases = _score(pairs, corpus.counts(), min_count, threshold)

    found = pd.Index(phrases).get_indexer(pairs)
    starts = np.flatnonzero(found >= 0)
    # gensim reads from left to right, so in a run of overlapping pairs every other one joins.
    opens_run = np.diff(starts, prepend=-2) > 1
    starts = starts[(starts - np.maximum.accumulate(starts * opens_run)) % 2 == 0]
    ids = corpus.ids.copy()
    ids[starts] = size + found[starts]
    joined = [f"{corpus.types[pair // size]}_{corpus.types[pair % size]}" for pair in phrases]
    bounds = corpus.bounds - np.searchsorted(starts, corpus.bounds)
    # A phrase that the first pass made and the second finds again is still one type.
    numbers, types = pd.factorize(np.array([*corpus.types, *joined], dtype=object))
    return Encoded(numbers.astype(np.int32)[np.delete(ids, starts + 1)], bounds, types.tolist())


def _score(pairs: np.ndarray, counts: np.ndarray, min_count: int, threshold: float) -> np.ndarray:
    """The pairs whose score passes the threshold."""
    from gensim.models.phrases import original_scorer  # Slow, and settings import this module.

    distinct, together = np.unique(pairs[pairs >= 0], return_counts=True)
    entries = np.count_nonzero(counts) + len(distinct)
    frequent = together > min_count
    first, second = (counts[part].tolist() for part in np.divmod(distinct[frequent], len(counts)))
    scores = [
        original_scorer(a, b, both, entries, min_count, len(pairs))
        for a, b, both in zip(first, second, together[frequent].tolist(), strict=True)
    ]
    return distinct[frequent][np.array(scores) > threshold]
