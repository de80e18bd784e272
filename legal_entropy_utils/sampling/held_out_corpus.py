"""A corpus as the held-out path reads it: in tokens, with the parts of each case side by side."""

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd

from legal_entropy_utils.corpora.document import Document
from legal_entropy_utils.encoded import Encoded, bounds_of
from legal_entropy_utils.measures.held_out import spell
from legal_entropy_utils.measures.repeats import RUN_WORDS, number_runs
from legal_entropy_utils.runner.cache import Large
from legal_entropy_utils.sampling.cases import case_numbers, similarity_ranks
from legal_entropy_utils.text.preprocessing import checked_texts
from legal_entropy_utils.text.tokenised import TokenisedText

# Documents by their numbers in the prepared corpus, or None for all.
Documents = Sequence[int] | None


class Decisions(list[Document]):
    """A corpus's documents, with what is known of their filing. A list made from it knows none."""

    # The stated case of each document that has one, by its id.
    cases: Mapping[str, str]
    # Whether the order is known to keep each case together, so that it needs no sorting.
    in_order: bool


@dataclass(frozen=True, eq=False)
class HeldOutCorpus(Large):
    """Tokenised documents, in an order in which the parts of a case are neighbours."""

    text: TokenisedText
    # Each document's place among those that were given, and its stated case, without which it is
    # a case of its own. Case numbers never fall.
    numbers: np.ndarray
    cases: np.ndarray

    @classmethod
    def of(cls, documents: Iterable[Any], count: int | None = None) -> Self:
        """Tokenise texts or `Document`s, and sort the first `count`, or all, by similarity."""
        text = TokenisedText.of_texts(checked_texts(documents, "documents"))
        if not isinstance(documents, Decisions):
            return cls.of_stated(text, [None] * len(text), False, count)
        stated = [documents.cases.get(document.id) for document in documents]
        return cls.of_stated(text, stated, documents.in_order, count)

    @classmethod
    def of_stated(
        cls, text: TokenisedText, stated: Sequence[str | None], in_order: bool, count: int | None
    ) -> Self:
        """Join the stated cases among the first `count` documents. The others stay at the end."""
        cases = case_numbers(stated[:count])
        if not in_order:
            bounds = text.bounds[: len(cases) + 1]
            first = replace(text, ids=text.ids[: bounds[-1]], bounds=bounds)
            cases = similarity_ranks(first, cases)
        return cls.of_text(text, np.append(cases, np.arange(len(cases), len(text))))

    @classmethod
    def of_words(cls, documents: Iterable[Sequence[str]]) -> Self:
        """Documents that are already cut into words, and that are known to be a case each."""
        words = Encoded.of(documents)
        text = TokenisedText(words.ids, words.bounds, words.types, np.ones(len(words.ids), bool))
        return cls.of_text(text, np.arange(len(text)))

    @classmethod
    def of_text(cls, text: TokenisedText, cases: np.ndarray) -> Self:
        """Put the documents in the order of these numbers of their cases."""
        numbers = np.argsort(cases, kind="stable")
        return cls(text.documents(numbers), numbers, cases[numbers])

    @cached_property
    def digest(self) -> str:
        """A digest of all that it holds."""
        text, found = self.text, hashlib.sha256(ascii(self.text.types).encode())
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
