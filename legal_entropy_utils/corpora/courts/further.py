"""Other courts' decisions, from research data sets. No id names a party."""

import datetime
import html
import re
from collections.abc import Iterator

from legal_entropy_utils.corpora.dates import stated_date
from legal_entropy_utils.corpora.document import Document
from legal_entropy_utils.corpora.paragraphs import one_line
from legal_entropy_utils.errors import InputError


def uksc(name: str, text: str) -> Iterator[Document]:
    """UK-Abs: the judgments alone, a sentence a line."""
    yield _document(name, None, text)


def india(name: str, text: str) -> Iterator[Document]:
    """IN-Abs: the judgment follows the names of counsel and of the judge who delivered it."""
    opening = r"\A.{0,6000}?delivered\W+by(?:.{0,50}?J\.)?"
    yield _document(name, None, _between(opening, r"\Z", text))


def cjeu(name: str, text: str) -> Iterator[Document]:
    """EUR-Lex's pages. French ones and mere notices lack the opening formula."""
    opening = r"gives\s+the\s+following\s*(?:Judgment|Order)"
    closing = r"Delivered in open court|\[?Signatures|Language of the case|\nTop\s*\Z"
    unwrapped = re.sub(r"\n {6,}(?=\S)", " ", _between(opening, closing, text))
    # A heading runs into its first sentence: "CostsUnder".
    yield _document(name, None, re.sub(r"(?<=[a-z]{3})(?=[A-Z][a-z])", "\n", unwrapped))


def ecthr(name: str, text: str) -> Iterator[Document]:
    """A judgment, marked if it was drafted in French, and the separate opinions annexed to it."""
    text = html.unescape(_between('sofaString="', '"', text))
    judgment = _between(r"Delivers the following[^\n]*", r"\nDone in ", text)
    closing, date = text.partition("\nDone in ")[2], _first_date(text)
    yield _document(name + " translated" * closing.startswith("French"), date, judgment)
    if separate := re.split(r"\n[^a-z\n]*OPINION OF[^\n]*", closing)[1:]:
        yield _document(f"{name} separate", date, "".join(separate))


def _document(name: str, date: datetime.date | None, text: str) -> Document:
    return Document(name, date, "\n".join(filter(None, map(one_line, text.split("\n")))))


def _between(opening: str, closing: str, text: str) -> str:
    start = re.search(opening, text, re.DOTALL)
    end = start and re.compile(closing).search(text, start.end())
    if not start or not end:
        raise InputError("unknown layout")
    return text[start.end() : end.start()]


def _first_date(text: str) -> datetime.date | None:
    found = re.search(r"(?<=[(\n])\d\d? [A-Z][a-z]+ \d{4}(?=\)| *\n)", text[:1000])
    return stated_date(found[0]) if found else None
