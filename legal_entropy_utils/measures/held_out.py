"""The bits that a word model needs for text that it has not seen."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from legal_entropy_utils.encoded import Encoded, bounds_of
from legal_entropy_utils.measures.kneser_ney import SmoothedCounts

ORDER = 5
# No UTF-8 has this byte, so it can mark where a spelling starts and ends.
_EDGE = b"\xff"
# Below this a probability would underflow, as that of a word of some hundred letters does.
_MOST_BITS = 900
# Scoring takes about 100 bytes for each token, so a long text is scored in parts.
_TOKENS_AT_ONCE = 400_000


@dataclass(eq=False)
class Split:
    """Text to learn from, text to predict, and the `spellings` of their types."""

    train: Encoded
    test: Encoded
    spellings: Encoded
    _static_bits: np.ndarray | None = None

    # In Python 3.11, `cached_property` would let only one thread at a time score any fold.
    @property
    def static_bits(self) -> np.ndarray:
        """`token_bits`, which other models build on."""
        if self._static_bits is None:
            self._static_bits = token_bits(self.train, self.test, self.spellings)
        return self._static_bits


def static_bits(split: Split) -> np.ndarray:
    """The model that learns from the training text alone."""
    return split.static_bits


def spell(types: Sequence[str]) -> Encoded:
    """Each type as a sequence of bytes between two marks."""
    spelt = [_EDGE + token.encode(errors="replace") + _EDGE for token in types]
    ids = np.frombuffer(b"".join(spelt), np.uint8).astype(np.int32)
    return Encoded(ids, bounds_of(np.array([len(token) for token in spelt], int)), ())


def token_bits(train: Encoded, test: Encoded, spellings: Encoded) -> np.ndarray:
    """The bits of each token of `test`, whose sequences are read one by one.

    A word 5-gram model of `train` backs off, in the end, to spelling the token with a byte 5-gram
    model of its own vocabulary. So every string has a probability, and they sum to 1.
    """
    unseen, is_needed = np.ones(len(spellings), bool), np.zeros(len(spellings), bool)
    unseen[train.ids], is_needed[test.ids] = False, True
    known = spellings.take(np.flatnonzero(~unseen))
    needed = np.flatnonzero(is_needed)
    wanted = spellings.take(needed)
    speller = SmoothedCounts(known.ids, known.bounds, ORDER)
    uniform = np.full(len(wanted.ids), 1 / 256)
    byte_bits = -np.log2(speller.probabilities(wanted.ids, wanted.bounds, uniform))
    byte_bits[wanted.bounds[:-1]] = 0
    spelling = np.zeros(len(spellings))
    spelling[needed] = np.add.reduceat(byte_bits, wanted.bounds[:-1])

    # An unseen token's probability is in proportion to its spelling's, so bits beyond the
    # limit can be set aside and added afterwards.
    excess = np.where(unseen, np.maximum(spelling - _MOST_BITS, 0), 0)
    base, bits = np.exp2(excess - spelling), np.empty(len(test.ids))
    model = SmoothedCounts(train.ids, train.bounds, ORDER)
    for start in range(0, len(test.ids), _TOKENS_AT_ONCE):
        # Each part begins early enough for its first token to have its whole context.
        first, end = max(start - ORDER + 1, 0), start + _TOKENS_AT_ONCE
        ids = test.ids[first:end]
        bounds = np.unique((test.bounds - first).clip(0, len(ids)))
        part = excess[ids] - np.log2(model.probabilities(ids, bounds, base[ids]))
        bits[start:end] = part[start - first :]
    return bits
