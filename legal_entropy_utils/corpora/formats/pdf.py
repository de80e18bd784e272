"""The text of a PDF, and printed lines back into paragraphs."""

import re
import statistics
from collections.abc import Iterable
from itertools import pairwise

from legal_entropy_utils.corpora.decoding import without_ligatures
from legal_entropy_utils.corpora.document import Unreadable
from legal_entropy_utils.corpora.furniture import running_lines, without_line_numbers
from legal_entropy_utils.corpora.hyphens import LINE_END_HYPHEN, mend_hyphenation
from legal_entropy_utils.corpora.paragraphs import has_letters, one_line

# A line that ends a sentence within this share of the usual width also ends its paragraph.
SHORT_LINE = 0.85
_SMALL_TYPE = 0.93

_ENUMERATOR = re.compile(r"(?:\d\d?\.|[IVX]+\.|\(?[a-z]{1,2}\)|\(\d\d?\)) [A-ZÄÖÜ]")
# A dot after a figure, an initial or a short abbreviation ends no sentence.
_SENTENCE_END = re.compile(
    r"(?:[:!?।。]|(?<!\b\w)(?<!\b\d\d)(?<!\b[A-Z][a-z])(?<!\b(?:Abs|Art|Rdn|vgl|bzw))\.)"
    r"[\"'”“’«»)\]]*$"
)


def pdf_pages(data: bytes) -> list[str]:
    """Each page's text, one printed line a line, save that hyphenated lines come joined."""
    import pypdfium2

    try:
        with pypdfium2.PdfDocument(data) as document:
            pages = [page.get_textpage().get_text_range() for page in document]
    except pypdfium2.PdfiumError as error:
        locked = "password" in str(error).lower() or "security" in str(error).lower()
        raise Unreadable("encrypted PDF" if locked else "damaged PDF") from error
    _require_text(pages)
    return [without_ligatures(page.replace("\r\n", "\n")) for page in pages]


def pdf_text(data: bytes, pages: list[str]) -> str:
    """The running text of any court's PDF, given its `pdf_pages`, with the footnotes after it."""
    printed = [page.replace(LINE_END_HYPHEN, f"{LINE_END_HYPHEN}\n").split("\n") for page in pages]
    lines = running_lines(without_line_numbers(printed), _small_type(data))
    _require_text(lines)  # a scan may have stamps
    return "\n".join(map(one_line, paragraphs_from_lines(lines)))


def _require_text(texts: list[str]) -> None:
    if not any(map(has_letters, texts)):
        advice = "If it is a scan, run text recognition (OCR) on it first."
        raise Unreadable("PDF without text", advice=advice)


def _small_type(data: bytes) -> set[str]:
    """The lines that are set smaller than the body, judged by a letter in the middle of each."""
    import pypdfium2

    heights = []
    with pypdfium2.PdfDocument(data) as document:
        for page in document:
            text = page.get_textpage()
            for line in re.finditer(r"[^\r\n\ufffe]+\ufffe?", text.get_text_range()):
                middle = line.start() + len(line[0][: len(line[0]) // 2 + 1].rstrip()) - 1
                index = pypdfium2.raw.FPDFText_GetCharIndexFromTextIndex(text, middle)
                if line[0].strip() and index >= 0:
                    _, bottom, _, top = text.get_charbox(index, loose=True)
                    heights.append((without_ligatures(line[0].strip()), top - bottom))
    # Footnotes may fill over half of the lines.
    body = sorted(height for _, height in heights)[len(heights) * 3 // 4] if heights else 0
    return {line for line, height in heights if height < _SMALL_TYPE * body}


def paragraphs_from_lines(lines: Iterable[str]) -> list[str]:
    """Rejoin printed lines. A paragraph ends at a blank line, or at a short line's full stop."""
    lines = [" ".join(line.split()) for line in lines]
    printed = [len(part) for line in lines for part in line.split(LINE_END_HYPHEN) if part]
    if not printed:
        return []
    short = SHORT_LINE * statistics.median_high(sorted(printed)[len(printed) // 2 :])
    pieces = []
    for line, following in pairwise([*lines, ""]):
        stops_short = len(line.split(LINE_END_HYPHEN)[-1]) < short and not following[:1].islower()
        ends = (stops_short or _ENUMERATOR.match(following)) and _SENTENCE_END.search(line[-12:])
        pieces.append(line + ("\n\n" if ends else "\n"))
    blocks = mend_hyphenation(re.sub(r"\n{2,}", "\f", "".join(pieces))).split("\f")
    return [text for block in blocks if (text := " ".join(block.split()))]
