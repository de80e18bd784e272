"""Proceedings of the European Parliament (Koehn 2005), by day or as the aligned release v7."""

import datetime
import io
import itertools
import re
import unicodedata
from collections.abc import Iterable, Iterator

from legal_entropy_utils.corpora.decoding import decode
from legal_entropy_utils.corpora.document import Document, Ledger, Member

# About 50,000 words, the order of a day's sitting.
LINES_PER_DOCUMENT = 2000

_DAY = re.compile(r"ep-(\d\d-\d\d-\d\d)")


def read_days(members: Iterable[Member], ledger: Ledger) -> Iterator[Document]:
    """A document for each sitting. Its id is the day, so it is the same in every language."""
    for name, data in members:
        day, text = _DAY.search(name), _spoken_text(data)
        if day is None or not text:
            ledger.drop(name, "no text" if day else "unknown layout")
            continue
        date = datetime.datetime.strptime(day[1], "%y-%m-%d").date()
        yield Document(date.isoformat(), date, text)


def read_aligned(members: Iterable[Member], ledger: Ledger, language: str) -> Iterator[Document]:
    """One side of release v7, which has no dates, cut at the same lines as the other side."""
    for name, data in members:
        if not name.endswith(f".{language}"):
            continue
        lines = enumerate(io.BytesIO(data), 1)  # Splits at LF alone, as the alignment does.
        while block := dict(itertools.islice(lines, LINES_PER_DOCUMENT)):
            span = f"lines {min(block):07}-{max(block):07}"
            if text := _spoken_text(b"".join(block.values())):
                yield Document(span, None, text)
            else:
                ledger.drop(span, "no text")


def _spoken_text(data: bytes) -> str:
    text = unicodedata.normalize("NFC", decode(data, "utf-8").replace("\xad", ""))
    lines = (" ".join(line.split()) for line in text.split("\n") if not line.startswith("<"))
    return "\n".join(filter(None, lines))
