"""N-grams: Shannon's F_n from counts, and a smoothed model for text that it has not seen."""

from collections.abc import Sequence

import numpy as np

from legal_entropy_utils.encoded import spans
from legal_entropy_utils.errors import InputError
from legal_entropy_utils.measures.shannon import entropy
from legal_entropy_utils.measures.symbols import Symbols, code_points, number_symbols

_KEY_LIMIT = 2**63
# How many probabilities to hold at once while scoring a text.
_BATCH = 5_000_000


def _keys(ids: np.ndarray, n: int) -> np.ndarray:
    """An integer for the n-gram at each position, equal only where the n-grams are."""
    if n == 1:
        return ids
    # Two overlapping halves fix an n-gram, so that long ones cost only log n passes.
    half = _keys(ids, (n + 1) // 2)
    if (int(half.max()) + 1) ** 2 >= _KEY_LIMIT:
        half = np.unique(half, return_inverse=True)[1]
    return half[: -(n // 2)] * (half.max() + 1) + half[n // 2 :]


def ngram_counts(symbols: Symbols, n: int) -> np.ndarray:
    """How often each different n-gram occurs, in no particular order."""
    return _counts(number_symbols(symbols), n)


def _counts(ids: np.ndarray, n: int) -> np.ndarray:
    if not 1 <= n <= len(ids):
        raise InputError(f"Cannot count {n}-grams in {len(ids):,} symbols.")
    keys = _keys(ids, n)
    if keys.max() > len(keys):
        return np.unique(keys, return_counts=True)[1]
    # Where a table of all keys is small, it beats sorting them.
    table = np.bincount(keys)
    return table[table > 0]


def ngram_entropy(symbols: Symbols, n: int) -> float:
    """F_n in bits per symbol: the plug-in entropy of a symbol, given the n - 1 before it.

    F_0 is the logarithm of the number of different symbols.
    """
    ids = number_symbols(symbols)
    if n == 0:
        return float(np.log2(len(_counts(ids, 1))))
    joint = entropy(_counts(ids, n))
    # Without the last symbol, the contexts are exactly those of the counted n-grams.
    return joint if n == 1 else max(0.0, joint - entropy(_counts(ids[:-1], n - 1)))


def _discounts(counts: np.ndarray) -> np.ndarray:
    """What to take from a count of 0, 1, 2, and 3 or more (Chen and Goodman 1999)."""
    seen = np.bincount(np.minimum(counts, 5), minlength=5)[1:5]
    if seen.all():
        times = np.arange(1, 4)
        amounts = times - (times + 1) * seen[0] / (seen[0] + 2 * seen[1]) * seen[1:] / seen[:-1]
        if (amounts > 0).all():
            return np.concatenate([[0], amounts])
    # Short n-grams are too seldom rare for the estimate.
    return np.array([0, 0.5, 1, 1.5])


class KneserNey:
    """A character n-gram model with interpolated, modified Kneser-Ney smoothing.

    It holds every order up to `order`, so a short context gets the model of its own length.
    `alphabet` names the columns of a prediction; by default it is the text's sorted characters.
    """

    def __init__(self, text: str, order: int, alphabet: str | None = None) -> None:
        self.alphabet = alphabet or "".join(sorted(set(text)))
        self.order = order
        size = len(self.alphabet)
        if not 1 <= order <= len(text) or size**order >= _KEY_LIMIT:
            raise InputError(f"No order {order} for {len(text):,} characters of {size} kinds.")
        ids = self._ids(text)
        # For each length: the sorted n-grams as numbers in base `size`, with their counts.
        self._grams: list[np.ndarray] = []
        self._occurrences, self._predecessors = [], []
        keys = np.zeros(len(ids) + 1, np.int64)
        for length in range(order):
            keys = keys[:-1] * size + ids[length:]
            grams, counts = np.unique(keys, return_counts=True)
            if length:
                endings = np.searchsorted(self._grams[-1], np.sort(grams % size**length))
                # The start of the text counts as a predecessor where there is no other.
                before = np.bincount(endings, minlength=len(self._grams[-1])).clip(min=1)
                self._predecessors.append((before.astype(np.int32), _discounts(before)))
            self._grams.append(grams)
            self._occurrences.append((counts.astype(np.int32), _discounts(counts)))

    def _ids(self, text: str) -> np.ndarray:
        if unknown := set(text) - set(self.alphabet):
            raise InputError(f"The model's alphabet lacks {min(unknown)!r}.")
        numbers = {ord(character): number for number, character in enumerate(self.alphabet)}
        return code_points(text.translate(numbers)).astype(np.int64)

    def _interpolate(self, contexts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The distribution after each different row of character numbers, and each row's place."""
        size, longest = len(self.alphabet), contexts.shape[1]
        keys, places = np.unique(contexts @ size ** np.arange(longest)[::-1], return_inverse=True)
        rows = len(keys)
        probabilities = np.full((rows, size), 1 / size)
        for length in range(longest + 1):
            first = keys % size**length * size
            # A shorter context matters only after an unfamiliar longer one, so what counts
            # there is after how many different characters an n-gram occurs, not how often.
            tables = self._occurrences if length == longest else self._predecessors
            grams, (counts, discounts) = self._grams[length], tables[length]
            start = np.searchsorted(grams, first)
            followers = np.searchsorted(grams, first + size) - start
            found, row = spans(start, followers), np.repeat(np.arange(rows), followers)
            taken = discounts[np.minimum(counts[found], 3)]
            total = np.bincount(row, counts[found], rows).clip(min=1)
            passed_down = np.where(followers, np.bincount(row, taken, rows) / total, 1)
            probabilities *= passed_down[:, None]
            probabilities[row, grams[found] % size] += (counts[found] - taken) / total[row]
        return probabilities, places

    def predict(self, contexts: Sequence[str]) -> np.ndarray:
        """A row for each context, of any length: the probability of each character next."""
        tails = [context[max(0, len(context) - self.order + 1) :] for context in contexts]
        lengths = np.array([len(tail) for tail in tails])
        probabilities = np.empty((len(tails), len(self.alphabet)))
        for length in np.unique(lengths):
            rows = np.flatnonzero(lengths == length)
            ids = self._ids("".join(tails[row] for row in rows))
            predicted, places = self._interpolate(ids.reshape(len(rows), length))
            probabilities[rows] = predicted[places]
        return probabilities

    def surprisal(self, text: str, order: int | None = None) -> np.ndarray:
        """The bits that each character costs, given those before it. A lower `order` may be set."""
        order = self.order if order is None else order
        if not 1 <= order <= self.order:
            raise InputError(f"The order must be from 1 to {self.order}, not {order}.")
        ids, bits = self._ids(text), np.empty(len(text))
        start = 0
        while start < len(ids):
            # The first characters have shorter contexts, each of its own length.
            length = min(start, order - 1)
            step = _BATCH // len(self.alphabet) if length == order - 1 else 1
            at = np.arange(start, min(len(ids), start + step))
            predicted, places = self._interpolate(ids[at[:, None] + np.arange(-length, 0)])
            bits[at] = -np.log2(predicted[places, ids[at]])
            start += len(at)
        return bits
