"""Interpolated, modified Kneser-Ney smoothing (Chen and Goodman 1999) over integer symbols."""

from typing import NamedTuple

import numpy as np
from numba import njit

Array = np.ndarray


class _Grams(NamedTuple):
    """The n-grams of one length, numbered as they first appear.

    Most contexts have one follower, which `first` finds. Only the others need the hash table.
    """

    context: Array
    symbol: Array
    count: Array
    first: Array
    table: Array


class SmoothedCounts:
    """The n-grams of some sequences. Sequence `i` is `ids[bounds[i]:bounds[i + 1]]`.

    It holds every order up to `order`, so a short context gets the model of its own length.
    """

    def __init__(self, ids: Array, bounds: Array, order: int) -> None:
        self.order = order
        self._grams: list[_Grams] = []
        self._occurrences, self._predecessors = [], []
        found, contexts, kinds = np.zeros(len(ids), np.int32), 1, int(ids.max(initial=0)) + 1
        for length in range(order):
            room = min(max(len(ids) - contexts, 0) + len(bounds), contexts * kinds)
            table = np.zeros(1 << (2 * room).bit_length(), np.int32)
            *grams, before = _count(ids, bounds, length, found, contexts, table)
            self._grams.append(_Grams(*grams))
            self._occurrences.append(_with_discounts(self._grams[-1].count))
            if length:
                self._predecessors.append(_with_discounts(before))
            contexts = len(self._grams[-1].count)

    def probabilities(self, ids: Array, bounds: Array, base: Array, order: int = 0) -> Array:
        """Each symbol's probability after those before it in its sequence.

        `base` is its probability if nothing had been counted. A lower `order` may be set.
        """
        order = order or self.order
        chances, found = base.astype(np.float64), np.zeros(len(ids), np.int32)
        for length, grams in enumerate(self._grams[:order]):
            contexts = _find(ids, bounds, length, found, grams)
            # A shorter context matters only after an unfamiliar longer one, so what counts
            # there is after how many different symbols an n-gram occurs, not how often.
            longest = np.arange(len(ids))
            if length < order - 1:
                longest = (bounds[:-1] + length)[np.diff(bounds) > length]
                others = contexts.copy()
                others[longest] = -1
                _interpolate(chances, others, found, grams, *self._predecessors[length])
            own = chances[longest]
            _interpolate(own, contexts[longest], found[longest], grams, *self._occurrences[length])
            chances[longest] = own
        return chances


def _with_discounts(counts: Array) -> tuple[Array, Array]:
    """The counts, and what to take from one of 0, 1, 2, and 3 or more."""
    seen = np.array([np.count_nonzero(counts == times) for times in range(1, 5)])
    if seen.all():
        times = np.arange(1, 4)
        amounts = times - (times + 1) * seen[0] / (seen[0] + 2 * seen[1]) * seen[1:] / seen[:-1]
        if (amounts > 0).all():
            return counts, np.append(0, amounts)
    # Short n-grams are too seldom rare for the estimate.
    return counts, np.array([0, 0.5, 1, 1.5])


@njit(inline="always")
def _slot(context: int, symbol: int, table: Array, contexts: Array, symbols: Array) -> int:
    """Where the table holds this n-gram's number plus one, or else the free place for it."""
    key = np.uint64(context) << np.uint64(32) | np.uint64(symbol)
    last = len(table) - 1
    slot = np.int64(key * np.uint64(0x9E3779B97F4A7C15) >> np.uint64(32)) & last
    while table[slot]:
        gram = table[slot] - 1
        if symbols[gram] == symbol and contexts[gram] == context:
            break
        slot = (slot + 1) & last
    return slot


@njit(cache=True, nogil=True)
def _count(
    ids: Array, bounds: Array, length: int, found: Array, contexts: int, table: Array
) -> tuple[Array, ...]:
    """Count the n-grams with a context of this length, and the predecessors of those one shorter.

    `found` comes with the number of the shorter n-gram that ends at each place, and leaves with
    that of the new one.
    """
    size = len(ids)
    context, symbol = np.empty(size, np.int32), np.empty(size, np.int32)
    count, first = np.empty(size, np.int32), np.full(contexts, -1, np.int32)
    before = np.zeros(contexts, np.int32)
    distinct = 0
    for sequence in range(len(bounds) - 1):
        start, end = bounds[sequence] + length, bounds[sequence + 1]
        previous = found[start - 1] if length and start < end else 0
        for at in range(start, end):
            own, previous = previous, found[at]
            gram = first[own]
            if gram < 0:
                gram = first[own] = distinct
            elif symbol[gram] != ids[at]:
                slot = _slot(own, ids[at], table, context, symbol)
                if not table[slot]:
                    table[slot] = distinct + 1
                gram = table[slot] - 1
            if gram == distinct:
                context[gram], symbol[gram], count[gram] = own, ids[at], 0
                before[previous] += 1
                distinct += 1
            count[gram] += 1
            found[at] = gram
    # The start of a sequence counts as a predecessor where there is no other.
    for shorter in range(contexts):
        before[shorter] = max(before[shorter], 1)
    return context[:distinct], symbol[:distinct], count[:distinct], first, table, before


@njit(cache=True, nogil=True)
def _find(ids: Array, bounds: Array, length: int, found: Array, grams: _Grams) -> Array:
    """Update `found` as `_count` does, and return each place's context. Unseen ones are -1."""
    owners, symbols, _, first, table = grams
    contexts = np.full(len(ids), -1, np.int32)
    for sequence in range(len(bounds) - 1):
        for at in range(bounds[sequence] + length, bounds[sequence + 1]):
            contexts[at] = found[at - 1] if length else 0
    for at, context in enumerate(contexts):
        gram = first[context] if context >= 0 else -1
        if gram >= 0 and symbols[gram] != ids[at]:
            gram = table[_slot(context, ids[at], table, owners, symbols)] - 1
        found[at] = gram
    return contexts


@njit(cache=True, nogil=True)
def _interpolate(
    chances: Array, contexts: Array, found: Array, grams: _Grams, counts: Array, discounts: Array
) -> None:
    """Mix each discounted count with the chance so far, which gets what the discounts free."""
    rows, owners, asked = np.zeros(len(grams.first), np.int32), grams.context, 0
    for context in contexts:
        if context >= 0 and rows[context] == 0:
            asked += 1
            rows[context] = asked
    total, freed = np.zeros(asked + 1), np.zeros(asked + 1)
    for gram in range(len(counts)):
        row = rows[owners[gram]]
        if row > 0:
            total[row] += counts[gram]
            freed[row] += discounts[min(counts[gram], 3)]
    for at in range(len(contexts)):
        own = rows[contexts[at]] if contexts[at] >= 0 else 0
        if total[own] > 0:
            count = counts[found[at]] if found[at] >= 0 else 0
            chances[at] = (count - discounts[min(count, 3)] + freed[own] * chances[at]) / total[own]
