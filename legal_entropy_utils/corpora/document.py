"""What every reader yields, and its account of what it left out."""

import datetime
import hashlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple


class Document(NamedTuple):
    """One decision, sitting or table row. The text is NFC, one paragraph a line."""

    id: str
    date: datetime.date | None
    text: str


class Record(NamedTuple):
    """A document with its group ("" without grouping) and the input's other fields, as text."""

    group: str
    document: Document
    fields: dict[str, str]


class Member(NamedTuple):
    """One file of a folder or archive, named by its path there with forward slashes."""

    name: str
    data: bytes


@dataclass
class Ledger:
    """What a reader left out and why, and what else the user should know."""

    dropped: list[tuple[str, str]] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def drop(self, name: str, reason: str) -> None:
        """Record a file or row as left out. Reasons are fixed phrases, so they can be counted."""
        self.dropped.append((name, reason))

    def note(self, sentence: str) -> None:
        """Tell the user something about the corpus, once."""
        if sentence not in self.notes:
            self.notes.append(sentence)


def fingerprint(text: str) -> str:
    """A short digest that is equal for equal texts."""
    return hashlib.blake2b(text.encode(), digest_size=12).hexdigest()


def without_duplicates(documents: Iterable[Document], ledger: Ledger) -> Iterator[Document]:
    """Keep the first of each set of equal texts: repeats would lower every entropy."""
    seen = set()
    for document in documents:
        digest = fingerprint(document.text)
        if digest in seen:
            ledger.drop(document.id, "exact duplicate")
        else:
            seen.add(digest)
            yield document
