"""Text as the held-out models read it: runs of letters, and single digits and signs."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
import regex

from legal_entropy_utils.compiled import compiled
from legal_entropy_utils.encoded import Encoded, bounds_of
from legal_entropy_utils.text.language import unspaced_share
from legal_entropy_utils.text.marks import plain_marks

_SPACE, _SIGN, _LETTER, _MARK, _WORD_ALONE = range(5)
_CHARACTERS_AT_ONCE = 1_000_000
_WHITE_SPACE = regex.compile(r"\s|$")
# Most words start with a letter of a script that has spaces, which spares them the slower test.
_FIRST_UNSPACED = "\u0e00"


@dataclass(frozen=True, eq=False)
class TokenisedText(Encoded):
    """Documents end to end, each a sequence of tokens.

    White space is no token. `spaced` says which tokens had some before them, for display alone.
    """

    spaced: np.ndarray

    @classmethod
    def of_texts(cls, texts: Iterable[str]) -> "TokenisedText":
        """Cut texts into tokens, with plain marks. Without spaces, each letter is a word."""
        types: list[str] = []
        known_hashes = np.empty(0, np.uint64)
        lengths: Counter[int] = Counter()
        ids, spaced = [np.empty(0, np.int32)], [np.empty(0, bool)]
        for owners, parts in _batches(map(plain_marks, texts)):
            text = "\n".join(parts)
            points = np.frombuffer(text.encode("utf-32-le", "replace"), np.uint32)
            starts, ends, hashes = _scan(points, _kinds(points))
            # Types are numbered as they first appear, so the known ones keep their numbers.
            own, known_hashes = pd.factorize(np.concatenate([known_hashes, hashes]))
            own, example = own[len(types) :], np.empty(len(known_hashes), int)
            example[own] = np.arange(len(own))
            new = example[len(types) :]
            types += map(text.__getitem__, map(slice, starts[new].tolist(), ends[new].tolist()))
            ids.append(own.astype(np.int32))
            spaced.append(starts != np.append(-1, ends[:-1]))
            edges = bounds_of(np.array([len(part) + 1 for part in parts]))
            for owner, count in zip(owners, np.diff(np.searchsorted(starts, edges)), strict=True):
                lengths[owner] += count
        bounds = bounds_of(np.array(list(lengths.values()), int))
        return cls(np.concatenate(ids), bounds, types, np.concatenate(spaced))

    def documents(self, numbers: np.ndarray) -> "TokenisedText":
        """The documents with these numbers, in this order."""
        places = [slice(0, 0), *map(slice, self.bounds[numbers], self.bounds[numbers + 1])]
        ids, spaced = (np.concatenate([of[at] for at in places]) for of in (self.ids, self.spaced))
        return TokenisedText(ids, bounds_of(self.lengths[numbers]), self.types, spaced)

    @cached_property
    def word_types(self) -> np.ndarray:
        """Which types are words, and not digits or signs."""
        return np.array([token[0].isalpha() for token in self.types], bool)

    @cached_property
    def characters(self) -> np.ndarray:
        """How many characters each type stands for: its own, and one space for a word.

        The models do not see the spacing, so the text's own must not count. A letter of a script
        without spaces gets no space.
        """
        has_spaces = [token < _FIRST_UNSPACED or not unspaced_share(token) for token in self.types]
        spaces = self.word_types & np.array(has_spaces, bool)
        return np.array([len(token) for token in self.types], np.int32) + spaces

    @cached_property
    def words(self) -> np.ndarray:
        """The places of the words among the tokens."""
        return np.arange(len(self.ids), dtype=np.int32)[self.word_types[self.ids]]

    @cached_property
    def word_bounds(self) -> np.ndarray:
        """How many words come before each document, and how many there are."""
        return np.searchsorted(self.words, self.bounds.astype(np.int32))

    def token_spans(self, word_spans: np.ndarray) -> np.ndarray:
        """Spans of words as spans of tokens. Signs go with the word before, within a document."""
        document = np.searchsorted(self.word_bounds, word_spans)
        at_word = self.words[np.minimum(word_spans, len(self.words) - 1)]
        opens_document = self.word_bounds[document] == word_spans
        places = np.where(opens_document, self.bounds[document], at_word)
        return np.where(word_spans == len(self.words), len(self.ids), places)

    def written(self, start: int, end: int) -> str:
        """These tokens written out, with a space before each that had white space."""
        tokens = zip(self.ids[start:end].tolist(), self.spaced[start:end].tolist(), strict=True)
        return "".join(" " * spaced + self.types[number] for number, spaced in tokens)


def _batches(texts: Iterable[str]) -> Iterator[tuple[list[int], list[str]]]:
    """Parts of texts, and the number of the text of each. Small batches keep the memory small."""
    owners, parts, size = [], [], 0
    for number, text in enumerate(texts):
        start = 0
        while start <= len(text):
            end = _WHITE_SPACE.search(text, start + _CHARACTERS_AT_ONCE).start()
            owners.append(number)
            parts.append(text[start:end])
            size, start = size + end - start, end + 1
            if size >= _CHARACTERS_AT_ONCE:
                yield owners, parts
                owners, parts, size = [], [], 0
    if parts:
        yield owners, parts


def _kinds(points: np.ndarray) -> np.ndarray:
    """A table of the kind of each character that occurs."""
    kinds = np.zeros(points.max(initial=127) + 1, np.uint8)
    for point in [*range(128), *pd.unique(points[points > 127]).tolist()]:
        character = chr(point)
        if character.isalpha():
            kinds[point] = _WORD_ALONE if point > 127 and unspaced_share(character) else _LETTER
        elif not character.isspace():
            kinds[point] = _MARK if point > 127 and regex.match(r"\p{M}", character) else _SIGN
    return kinds


@compiled
def _scan(points: np.ndarray, kinds: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Where each token starts and ends, and a 64-bit hash of it."""
    starts, ends = np.empty(len(points), np.int32), np.empty(len(points), np.int32)
    hashes = np.empty(len(points), np.uint64)
    count = at = 0
    while at < len(points):
        first, state = kinds[points[at]], np.uint64(0)
        if first == _SPACE:
            at += 1
            continue
        starts[count] = at
        while True:
            state = (state + np.uint64(points[at] + 1)) * np.uint64(0x9E3779B97F4A7C15)
            state ^= state >> np.uint64(29)
            at += 1
            kind = kinds[points[at]] if at < len(points) else _SPACE
            if kind != _MARK and not (kind == _LETTER and first == _LETTER):
                break
        ends[count], hashes[count] = at, state
        count += 1
    return starts[:count], ends[:count], hashes[:count]
