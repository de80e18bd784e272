"""A corpus as the held-out path reads it: in tokens, with the parts of each case side by side."""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd

from legal_entropy_utils.encoded import Encoded, bounds_of
from legal_entropy_utils.measures.held_out import spell
from legal_entropy_utils.measures.repeats import RUN_WORDS, number_runs
from legal_entropy_utils.runner.cache import Large
from legal_entropy_utils.sampling.cases import find_cases, is_scattered
from legal_entropy_utils.text.preprocessing import checked_texts
from legal_entropy_utils.text.tokenised import TokenisedText

# Documents by their numbers in the prepared corpus, or None for all.
Documents = Sequence[int] | None


@dataclass(frozen=True, eq=False)
class HeldOutCorpus(Large):
    """Tokenised documents, in the order of their cases."""

    text: TokenisedText
    # Each document's place among those that were given, and its case. Case numbers never fall.
    numbers: np.ndarray
    cases: np.ndarray
    # Whether its cases were filed in too many scattered pieces to be put together.
    scattered: bool = False

    @classmethod
    def of(cls, documents: Iterable[Any], count: int | None = None) -> Self:
        """Tokenise texts or `Document`s, and find the cases among the first `count`, or all."""
        text = TokenisedText.of_texts(checked_texts(documents, "documents"))
        count = len(text) if count is None else count
        measured = Encoded(text.ids[: text.bounds[count]], text.bounds[: count + 1], text.types)
        cases = find_cases(measured)
        every_case = np.append(cases, np.arange(count, len(text)))
        return cls.of_text(text, every_case, is_scattered(measured, cases))

    @classmethod
    def of_words(cls, documents: Iterable[Sequence[str]]) -> Self:
        """Documents that are already cut into words, and that are known to be a case each."""
        words = Encoded.of(documents)
        text = TokenisedText(words.ids, words.bounds, words.types, np.ones(len(words.ids), bool))
        return cls.of_text(text, np.arange(len(text)))

    @classmethod
    def of_text(cls, text: TokenisedText, cases: np.ndarray, scattered: bool = False) -> Self:
        """Move the documents of each case to the place of its first."""
        cases = pd.factorize(cases)[0]
        numbers = np.argsort(cases, kind="stable")
        return cls(text.documents(numbers), numbers, cases[numbers], scattered)

    @cached_property
    def digest(self) -> str:
        """A digest of all that it holds."""
        text, found = self.text, hashlib.sha256(ascii([self.text.types, self.scattered]).encode())
        for values in (text.ids, text.bounds, text.spaced, self.numbers, self.cases):
            found.update(np.ascontiguousarray(values).data)
        return found.hexdigest()

    @property
    def document_words(self) -> np.ndarray:
        """The words in each document, in the order of the prepared corpus."""
        return np.diff(self.text.word_bounds)[np.argsort(self.numbers)]

    def case_bounds(self, documents: Documents = None) -> np.ndarray:
        """How many words of these documents come before each case, and how many there are."""
        places = self._places(documents)
        words = np.bincount(self.cases[places], np.diff(self.text.word_bounds)[places])
        return bounds_of(words[words > 0].astype(np.int64))

    def selected(self, documents: Documents) -> Self:
        """These documents as a corpus of their own, with their numbers and cases."""
        if len(places := self._places(documents)) == len(self.numbers):
            return self
        text = self.text.documents(places)
        return replace(self, text=text, numbers=self.numbers[places], cases=self.cases[places])

    def _places(self, documents: Documents) -> np.ndarray:
        return np.flatnonzero(
            np.isin(self.numbers, self.numbers if documents is None else documents)
        )

    @cached_property
    def spellings(self) -> Encoded:
        """The bytes of each type."""
        return spell(self.text.types)

    @cached_property
    def runs(self) -> np.ndarray:
        """`runs_of` the usual length of a repeated passage."""
        return self.runs_of(RUN_WORDS)

    def runs_of(self, length: int) -> np.ndarray:
        """A number for the run of words that starts at each word, whatever its case and signs."""
        text = self.text
        folded = pd.factorize(np.array([token.lower() for token in text.types], object))[0]
        return number_runs(
            folded.astype(np.int32)[text.ids[text.words]], self.case_bounds(), length
        )
