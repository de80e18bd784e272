"""What every reader yields, and its account of what it left out."""

import datetime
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
