"""Find the documents that are parts of one case, from the rare words that they share.

A model must not learn from the case that it is asked to predict, and ids, file names and row
order do not say reliably which documents belong together. Lengths here are counted in tokens.
"""

from collections.abc import Sequence
from itertools import compress
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from legal_entropy_utils.encoded import Encoded
from legal_entropy_utils.text.tokenised import TokenisedText

# A word tells cases apart only if it has few uses, in few of them. This also bounds the work.
_MOST_USES, _MOST_CASES = 300, 12
# A shorter document is a paragraph, which has too few rare words to be placed by them alone.
_PARAGRAPH_TOKENS, _PARAGRAPH_CHARACTERS = 300, 1_500
# Two uses of a word this close together are evidence that no case ends between them.
_NEAR_TOKENS = 1_000
# Added to each squared norm, so that a word or two do not make short documents alike.
_SHRINKAGE = 5
# A link's cosine must exceed that of the two sides' sixth nearest neighbours by a margin: the
# wide one among whole decisions, and the narrow one in a corpus that is clearly in parts.
_RIVAL_RANK, _WIDE_MARGIN, _NARROW_MARGIN = 6, 0.2, 0.07
_ROUNDS = 3
# Fewer words that are used exactly twice say nothing about how a corpus was filed.
_FEWEST_PAIRS = 30


class _Uses(NamedTuple):
    """Every use of a rare word, sorted by word and then by position in the corpus."""

    ids: np.ndarray
    positions: np.ndarray
    documents: np.ndarray
    # In two rows, the first and the second use of each word that is used exactly twice.
    twice: np.ndarray


def find_cases(words: Encoded) -> np.ndarray:
    """A case number for each document, counting from 0 in order of first appearance.

    Paragraphs that were filed in order are first joined to their neighbours. Then each part is
    linked to its nearest neighbour by tf-idf cosine, wherever that stands, if the two are
    exceptionally alike. Linked parts count as one in the next round.

    Parameters
    ----------
    words
        The tokens of each document, in the order in which the documents were filed.
    """
    if len(words) < 2:
        return np.zeros(len(words), int)
    uses, cases = _rare_uses(words), np.arange(len(words))
    if _paragraphs_in_order(words, uses):
        cases = np.append(0, np.cumsum(_case_ends(words, uses)))
    for _ in range(_ROUNDS):
        margins = _nearest_neighbours(words, uses, cases)
        likely = connected_components(margins > _NARROW_MARGIN, directed=False)[1]
        recurrence = _recurrence(cases[uses.documents[uses.twice]], likely)
        margin = np.interp(recurrence, [0.1, 0.35], [_WIDE_MARGIN, _NARROW_MARGIN])
        # Less evidence is needed where the two were also filed side by side.
        is_adjacent = abs(margins.row - margins.col) <= 2
        margins.data -= np.where(is_adjacent, _NARROW_MARGIN / 2, margin)
        found, merged = connected_components(margins > 0, directed=False)
        if found == len(merged):
            break
        cases = merged[cases]
    return pd.factorize(cases)[0]


def is_scattered(words: Encoded, cases: np.ndarray) -> bool:
    """Whether much of the text is paragraphs of longer cases, filed out of order.

    Too few of those find their case for a fair test. Short documents that are complete in
    themselves differ from them: a rare word recurs within one far more often than across a link.

    Parameters
    ----------
    words, cases
        The argument and the result of `find_cases`.
    """
    if 3 * words.lengths[words.lengths < _PARAGRAPH_TOKENS].sum() <= len(words.ids):
        return False
    uses = _rare_uses(words)
    fragments = _recurrence(uses.documents[_twice_in_paragraphs(words, uses)], cases) > 0.5
    return bool(fragments and not _paragraphs_in_order(words, uses))


def stock_paragraphs(texts: Sequence[str]) -> np.ndarray:
    """Which texts repeat an earlier one as a heading or formula does, within another case.

    There are none unless the texts are paragraphs in order. A long run of repeats is a copy of
    a decision.
    """
    lengths, repeats = np.array([len(text) for text in texts]), pd.Index(texts, object).duplicated()
    runs = np.cumsum(~repeats)
    stock = repeats & (np.bincount(runs, lengths * repeats)[runs] < _PARAGRAPH_CHARACTERS)
    if stock.any() and 3 * lengths[lengths < _PARAGRAPH_CHARACTERS].sum() > lengths.sum():
        words = TokenisedText.of_texts(compress(texts, ~repeats))
        return stock & _paragraphs_in_order(words, _rare_uses(words))
    return np.zeros(len(texts), bool)


def _rare_uses(words: Encoded) -> _Uses:
    counts = np.zeros(len(words.types), int)
    np.add.at(counts, words.ids, 1)  # Unlike `bincount`, this makes no copy of the corpus.
    positions, size = np.flatnonzero((counts <= _MOST_USES)[words.ids]), max(len(words.ids), 1)
    ids, positions = np.divmod(np.sort(words.ids[positions] * np.int64(size) + positions), size)
    documents = np.repeat(np.arange(len(words), dtype=np.int32), words.lengths)[positions]
    twice = np.flatnonzero((counts == 2)[ids]).reshape(-1, 2).T
    return _Uses(ids.astype(np.int32), positions, documents, twice)


def _twice_in_paragraphs(words: Encoded, uses: _Uses) -> np.ndarray:
    """Those of the pairs in `uses.twice` that have a use in a paragraph."""
    in_paragraph = words.lengths[uses.documents[uses.twice]] < _PARAGRAPH_TOKENS
    return uses.twice[:, in_paragraph.any(axis=0)]


def _recurrence(pairs: np.ndarray, cases: np.ndarray) -> float:
    """How often a word recurs in another part of its case, relative to recurring in its own part.

    It is above 0.5 for parts of real cases, and mostly under 0.2 for decisions on one subject.
    """
    first, second = pairs
    across = (first != second) & (cases[first] == cases[second])
    return across.sum() / max((first == second).sum(), _FEWEST_PAIRS)


def _paragraphs_in_order(words: Encoded, uses: _Uses) -> bool:
    """Whether a paragraph's words recur in those nearby, and the next one is no exception."""
    pairs = _twice_in_paragraphs(words, uses)
    first, second = uses.positions[pairs[:, np.not_equal(*uses.documents[pairs])]]
    if len(first) < _FEWEST_PAIRS:
        return False
    reach = min(3 * _NEAR_TOKENS / len(words.ids), 0.1)
    above_chance = (second - first < reach * len(words.ids)).mean() - reach * (2 - reach)
    # Rows that were sorted by paragraph number have their own case nearby, but not next to them.
    repeats = (np.diff(uses.ids) == 0) & (np.bincount(uses.ids) <= 10)[uses.ids[1:]]
    by_distance = np.bincount(np.diff(uses.documents)[repeats], minlength=11)
    return above_chance > 0.1 and by_distance[1] > by_distance[2:11].mean()


def _case_ends(words: Encoded, uses: _Uses) -> np.ndarray:
    """For each gap between documents, whether a case ends there: few repeated words span it."""
    size, gaps = len(words.ids), words.bounds[1:-1]
    rates = np.bincount(uses.ids)[uses.ids[1:]] / size
    repeats = (np.diff(uses.ids) == 0) & (rates * _NEAR_TOKENS < 0.25)
    near = repeats & (np.diff(uses.positions) < _NEAR_TOKENS)
    starts, ends = np.sort(uses.positions[:-1][near]), np.sort(uses.positions[1:][near])
    spanning = np.searchsorted(starts, gaps) - np.searchsorted(ends, gaps)
    # So many would span a gap if each word's uses lay at random.
    chance = rates[repeats].sum() / size * _NEAR_TOKENS**2 / 2
    weakest = pd.Series(spanning).groupby(gaps // (_NEAR_TOKENS // 2)).transform("min").to_numpy()
    long = words.lengths >= _PARAGRAPH_TOKENS
    return ((spanning == weakest) & (spanning < 0.8 * chance)) | (long[:-1] & long[1:])


def _nearest_neighbours(words: Encoded, uses: _Uses, cases: np.ndarray) -> sparse.coo_array:
    """A graph from each case to its nearest neighbour, and how far that stands out.

    Orders written on one form are all alike, so none stands out and they form no giant case.
    """
    size, entries = cases.max() + 1, np.ones(len(uses.ids), np.float32)
    counts = sparse.csr_array(
        (entries, (cases[uses.documents], uses.ids)), (size, len(words.types))
    )
    cosines = _cosines(counts, most_products=len(words.ids) // 10)
    totals = np.bincount(cosines.row, cosines.data, size)
    notable = cosines.data > 0.01
    a, b, cosine = cosines.row[notable], cosines.col[notable], cosines.data[notable]
    # Among few documents, long ones share many rare words by chance.
    chance = totals[a] * totals[b] / (totals.sum() - (totals[a] + totals[b]) / 2)
    excess = (cosine - 1.5 * chance).clip(0)
    order = np.argsort(a - excess / 2)  # By row, and the nearest first.
    a, b, excess = a[order], b[order], excess[order]
    rank = np.arange(1, len(a) + 1) - np.searchsorted(a, np.arange(size))[a]
    rival = np.bincount(a, excess * (rank == min(_RIVAL_RANK, size // 2)), size)
    nearest, margins = rank == 1, excess - (rival[a] + rival[b]) / 2
    return sparse.coo_array((margins[nearest], (a[nearest], b[nearest])), shape=(size, size))


def _cosines(counts: sparse.csr_array, most_products: int) -> sparse.coo_array:
    """The tf-idf cosines of different rows, with logarithmic term frequency."""
    size, vectors = counts.shape[0], counts.copy()
    holders = np.bincount(counts.indices, minlength=counts.shape[1]).clip(1)
    # A word that n rows hold costs n² products, so only a large corpus can afford commoner ones.
    affordable = np.searchsorted(np.bincount(holders, holders**2).cumsum(), most_products) - 1
    idf = np.log(size / holders) / np.log(max(size, 2)) * (holders <= max(_MOST_CASES, affordable))
    vectors.data = (1 + np.log(counts.data)) * idf.astype(np.float32)[counts.indices]
    vectors.eliminate_zeros()
    vectors = sparse.diags_array((vectors.power(2).sum(axis=1) + _SHRINKAGE) ** -0.5) @ vectors
    cosines = (vectors @ vectors.T).tocoo()
    cosines.data[cosines.row == cosines.col] = 0
    return cosines
