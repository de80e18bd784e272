"""Keep the parts of a case together, so that no model learns from the case that it predicts.

A case column is believed. Beyond that, ids, file names and row order do not say reliably which
documents belong together, and nothing here decides it. Documents are sorted so that those that
share rare words become neighbours, and a fold's model sees none of the fold's neighbours.
"""

import re
from collections.abc import Hashable, Sequence

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from legal_entropy_utils.compiled import compiled
from legal_entropy_utils.corpora.document import Record
from legal_entropy_utils.corpora.fields import plain_name, plain_value
from legal_entropy_utils.sampling.folds import STRETCH_WORDS
from legal_entropy_utils.text.tokenised import TokenisedText

# The usual names of a case column, from the surest to the least sure.
_CASE_NAMES = (  # noqa: SIM905
    "caseid casenumber caseno case docketnumber docketno docket aktenzeichen az ecli decisionid "
    "judgmentid opinionid documentid docid"
).split()
# These two bound the work, which grows in step with the text.
_PRODUCTS_PER_ENTRY, _PASSES = 40, 4


def case_column(records: Sequence[Record], named: str | None) -> str | None:
    """The field that the user `named`, or else one with a usual name. `none` names no field."""
    fields = {plain_name(name): name for record in records for name in record.fields}
    wanted = [plain_name(named)] if named else []
    # The readers keep a column `id` as the documents' ids, and not as a field.
    fields = {"id": "id"} | fields
    found = (fields[name] for name in [*wanted, *_CASE_NAMES] if name in fields)
    return None if named == "none" else next(found, None)


def stated_cases(records: Sequence[Record], column: str) -> dict[str, str]:
    """The value in this column of each document that has one, by its id."""
    found, wanted = {}, plain_name(column)
    for _, document, fields, _ in records:
        own = {"id": re.sub(r" \(\d+\)$", "", document.id)}
        own |= {plain_name(name): value for name, value in fields.items()}
        if wanted in own:
            found[document.id] = plain_value(own[wanted])
    return found


def case_numbers(stated: Sequence[Hashable | None]) -> np.ndarray:
    """A number for each case, in order of first appearance. `None` is always another case."""
    numbers = pd.Series(stated, dtype=object).factorize()[0]
    return pd.factorize(np.where(numbers < 0, -1 - np.arange(len(numbers)), numbers))[0]


def similarity_ranks(text: TokenisedText, cases: np.ndarray) -> np.ndarray:
    """For each document, the place of its case in an order that keeps rare words together.

    The order starts as that of a tree of nearest neighbours. In a few passes, each case then moves
    to the stretch that has most of its rare words, unless it is next to it. Of all these orders
    and that of the filing, the one that keeps the most rare words together wins.

    Parameters
    ----------
    text
        The documents in the order in which they were filed.
    cases
        The stated case of each, numbered from 0 in order of first appearance.
    """
    if not len(text.ids):
        return cases
    counts = _counts(text, cases)
    words = np.bincount(cases, np.diff(text.word_bounds))
    orders = [np.arange(len(words)), _tree_order(counts)]
    vectors = _votes(counts)
    for _ in range(_PASSES):
        places = _places(orders[-1], words)
        stretches = places.astype(np.int32)
        nearest = _nearest(vectors, stretches)
        places = np.where(abs(nearest - stretches) <= 1, places, nearest + 0.5)
        orders.append(np.argsort(places, kind="stable"))
    best = max(orders, key=lambda order: len(_close_repeats(vectors, order, words)[0]))
    return np.argsort(best)[cases]


def ties(text: TokenisedText, cases: np.ndarray) -> np.ndarray:
    """For each document, how strongly rare words tie the cases before its own to the rest."""
    words = np.bincount(cases, np.diff(text.word_bounds))
    votes, order = _votes(_counts(text, cases)), np.arange(len(words))
    first, second, weights = _close_repeats(votes, order, words)
    begun, ended = (np.bincount(rows + 1, weights, len(words) + 1) for rows in (first, second))
    return np.cumsum(begun - ended)[cases]


def _counts(text: TokenisedText, cases: np.ndarray) -> sparse.csr_array:
    """How often each case has each type."""
    entries = np.ones(len(text.ids), np.float32), text.ids, text.bounds.astype(np.int32)
    return _summed(sparse.csr_array(entries, (len(text), len(text.types))), cases)


def _summed(rows: sparse.csr_array, groups: np.ndarray) -> sparse.csr_array:
    """A row for each group, with the sum of its members' rows."""
    members = groups.astype(np.int32), np.arange(len(groups), dtype=np.int32)
    return sparse.csr_array((np.ones(len(groups), np.float32), members)) @ rows


def _shared_words(counts: sparse.csr_array) -> tuple[sparse.csr_array, np.ndarray]:
    """The columns of the rarer words that several rows have, and how many rows have each."""
    holders = np.bincount(counts.indices, minlength=counts.shape[1])
    # A word that n rows have costs n² products, so the commonest words are left out.
    costs = np.bincount(holders, holders**2 * (holders > 1)).cumsum()
    is_used = (holders > 1) & (costs[holders] <= _PRODUCTS_PER_ENTRY * counts.nnz)
    return counts[:, is_used], holders[is_used].astype(np.float32)


def _tf_idf(counts: sparse.csr_array) -> sparse.csr_array:
    """Unit vectors over those words, with logarithmic counts."""
    vectors, holders = _shared_words(counts)
    idf = np.log((counts.shape[0] + 1) / holders)
    vectors.data = (1 + np.log(vectors.data)) * idf[vectors.indices]
    vectors.data /= np.repeat(vectors.power(2).sum(axis=1) ** 0.5, np.diff(vectors.indptr))
    return vectors


def _votes(counts: sparse.csr_array) -> sparse.csr_array:
    """Vectors in which a word that n rows have adds 1/n to the product of any two of them."""
    vectors, holders = _shared_words(counts)
    vectors.data = holders[vectors.indices] ** -0.5
    return vectors


def _tree_order(counts: sparse.csr_array) -> np.ndarray:
    """Join each row to its nearest neighbour, then each group, and so on (Sarfraz et al. 2019)."""
    levels = [np.arange(counts.shape[0])]
    while (vectors := _tf_idf(counts)).nnz:
        rows = np.arange(counts.shape[0], dtype=np.int32)
        links = np.ones(len(rows)), (rows, _nearest(vectors, rows))
        graph = sparse.coo_array(links, (len(rows), len(rows)))
        groups = connected_components(graph, directed=False)[1]
        levels.append(groups[levels[-1]])
        counts = _summed(counts, groups)
    return np.lexsort(levels)


def _places(order: np.ndarray, words: np.ndarray) -> np.ndarray:
    """How many stretches come before the middle of each row, in this order."""
    return ((np.cumsum(words[order]) - words[order] / 2) / STRETCH_WORDS)[np.argsort(order)]


def _close_repeats(
    vectors: sparse.csr_array, order: np.ndarray, words: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Where in this order a word is used and, within a stretch, used next, and its vote."""
    by_word = vectors[order].tocsc()
    rows = by_word.indices
    is_close = np.diff(_places(order, words)[order][rows]) < 1
    is_close[by_word.indptr[1:-1] - 1] = False
    return rows[:-1][is_close], rows[1:][is_close], by_word.data[1:][is_close] ** 2


def _nearest(vectors: sparse.csr_array, groups: np.ndarray) -> np.ndarray:
    """For each row, the group whose other members have the greatest sum of products with it."""
    sums = _summed(vectors, groups).tocsc()
    by_row, by_word = ((own.indptr, own.indices, own.data) for own in (vectors, sums))
    return _greatest_products(by_row, by_word, groups)


@compiled
def _greatest_products(by_row: tuple, by_word: tuple, groups: np.ndarray) -> np.ndarray:
    """A sparse product, one row at a time. A row that is like no other keeps its own group."""
    (row_bounds, words, weights), (word_bounds, holders, sums) = by_row, by_word
    nearest, products = groups.copy(), np.zeros(groups.max() + 1)
    for row in range(len(groups)):
        entries, greatest = range(row_bounds[row], row_bounds[row + 1]), 0.0
        for entry in entries:
            for at in range(word_bounds[words[entry]], word_bounds[words[entry] + 1]):
                own_part = weights[entry] if holders[at] == groups[row] else 0.0
                products[holders[at]] += weights[entry] * (sums[at] - own_part)
        for entry in entries:
            for at in range(word_bounds[words[entry]], word_bounds[words[entry] + 1]):
                if products[holders[at]] > greatest:
                    nearest[row], greatest = holders[at], products[holders[at]]
                products[holders[at]] = 0
    return nearest
