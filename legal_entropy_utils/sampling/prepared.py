"""A cleaned corpus, in the compact form that is sampled, cached and sent to workers."""

import datetime
import hashlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from legal_entropy_utils.corpora.document import Document
from legal_entropy_utils.encoded import Encoded
from legal_entropy_utils.runner.cache import Large
from legal_entropy_utils.sampling.cases import case_numbers
from legal_entropy_utils.sampling.held_out_corpus import Decisions, HeldOutCorpus
from legal_entropy_utils.text.tokenised import TokenisedText


@dataclass(frozen=True, eq=False, repr=False)
class Corpus(Large):
    """Cleaned documents in date order, as text and, for word2vec, as sentences of tokens.

    Documents in another language than the corpus's come last, and have no sentences.
    """

    name: str
    language: str
    # The UTF-8 of all documents, joined by newlines.
    text: np.ndarray
    # A row a document: id, date (ISO, or empty), language, fingerprint, start and bytes. Once the
    # corpus is split into sentences, also the `words` in them.
    documents: pd.DataFrame
    # Its label, its documents' fields, what the reader noted and left out, and so on.
    about: dict[str, Any]
    sentences: Encoded = field(default_factory=lambda: Encoded.of([]))
    # Sentence `i`, with what was dropped before it, is `text[offsets[i]:offsets[i + 1]]`.
    sentence_offsets: np.ndarray = field(default_factory=lambda: np.zeros(1, int))
    # Document `i` holds the sentences from `bounds[i]` up to `bounds[i + 1]`.
    document_bounds: np.ndarray = field(default_factory=lambda: np.zeros(1, int))

    @cached_property
    def digest(self) -> str:
        """A digest of its name, its text and all that is known of its documents."""
        found = hashlib.sha256(self.text.data)
        known = [self.name, self.language, self.documents.to_dict("list"), self.about]
        found.update(ascii(known).encode())
        return found.hexdigest()

    @property
    def words(self) -> int:
        """Tokens in all training sentences."""
        return len(self.sentences.ids)

    @cached_property
    def measured(self) -> tuple[int, ...]:
        """The numbers of the documents that it is measured by: those in its own language."""
        return tuple(range((self.documents["language"] == self.language).sum()))

    @property
    def years(self) -> pd.Series:
        """Each document's year, which is missing if it has no date."""
        return pd.to_numeric(self.documents["date"].str[:4])

    @cached_property
    def tokenised(self) -> HeldOutCorpus:
        """The corpus in tokens and cases. Documents in other languages do not affect the order."""
        text = TokenisedText.of_texts(self.texts())
        return HeldOutCorpus.of_stated(
            text, self.stated, self.about["in_order"], len(self.measured)
        )

    @property
    def stated(self) -> list[str | None]:
        """Each document's value in the case column, if it has one."""
        return list(map(self.about["cases"].get, self.documents["id"]))

    def texts(self, numbers: Iterable[int] | None = None) -> Iterator[str]:
        """The text of each of these documents, or of all."""
        places = self.documents[["start", "bytes"]].to_numpy()
        for start, size in places if numbers is None else places[list(numbers)]:
            yield self.text[start : start + size].tobytes().decode()

    def decisions(self, numbers: Iterable[int], whole_cases: bool = False) -> Decisions:
        """The documents with these numbers. With `whole_cases`, each case is joined into one."""
        rows = self.documents.iloc[list(numbers)].assign(
            text=lambda own: list(self.texts(own.index))
        )
        if whole_cases and self.about["cases"]:
            cases = case_numbers(list(map(self.about["cases"].get, rows["id"])))
            rows = rows.groupby(cases).agg({"id": "first", "date": "first", "text": "\n".join})
        dates = [datetime.date.fromisoformat(date) if date else None for date in rows["date"]]
        found = Decisions(map(Document, rows["id"], dates, rows["text"]))
        found.cases, found.in_order = self.about["cases"], self.about["in_order"]
        return found
