"""The text of a PDF, and printed lines back into paragraphs."""

import re
import statistics
from collections.abc import Iterable

import pypdfium2

from legal_entropy_utils.corpora.decoding import without_ligatures
from legal_entropy_utils.corpora.hyphens import LINE_END_HYPHEN, mend_hyphenation
from legal_entropy_utils.errors import InputError

# A line that ends a sentence within this share of the usual width also ends its paragraph.
SHORT_LINE = 0.85

_ENUMERATOR = re.compile(r"(?:\d\d?\.|[IVX]+\.|\(?[a-z]{1,2}\)|\(\d\d?\)) [A-ZÄÖÜ]")
# A dot after a figure, an initial or a short abbreviation ends no sentence.
_SENTENCE_END = re.compile(
    r"(?:[:!?]|(?<!\b\w)(?<!\b\d\d)(?<!\b[A-Z][a-z])(?<!\b(?:Abs|Art|Rdn|vgl|bzw))\.)"
    r"[\"'”“’«»)\]]*$"
)


def pdf_pages(data: bytes) -> list[str]:
    """Each page's text, one printed line a line, save that hyphenated lines come joined."""
    try:
        with pypdfium2.PdfDocument(data) as document:
            pages = [page.get_textpage().get_text_range() for page in document]
    except pypdfium2.PdfiumError as error:
        locked = "password" in str(error).lower() or "security" in str(error).lower()
        raise InputError("encrypted PDF" if locked else "damaged PDF") from error
    if not any(character.isalpha() for page in pages for character in page):
        raise InputError("PDF without text")
    return [without_ligatures(page.replace("\r\n", "\n")) for page in pages]


def paragraphs_from_lines(lines: Iterable[str]) -> list[str]:
    """Rejoin printed lines. A paragraph ends at a blank line, or at a short line's full stop."""
    lines = [" ".join(line.split()) for line in lines]
    widths = [[len(part) for part in line.split(LINE_END_HYPHEN)] for line in lines]
    printed = [width for parts in widths for width in parts if width]
    if not printed:
        return []
    short = SHORT_LINE * statistics.median_high(sorted(printed)[len(printed) // 2 :])
    pieces = []
    for line, parts, following in zip(lines, widths, [*lines[1:], ""], strict=True):
        stops_short = parts[-1] < short and not following[:1].islower()
        ends = (stops_short or _ENUMERATOR.match(following)) and _SENTENCE_END.search(line[-12:])
        pieces.append(line + ("\n\n" if ends else "\n"))
    blocks = mend_hyphenation(re.sub(r"\n{2,}", "\f", "".join(pieces))).split("\f")
    return [text for block in blocks if (text := " ".join(block.split()))]
