"""Plain text, in a file or a cell, and the formats that a library turns into it."""

import re
from collections.abc import Mapping

from legal_entropy_utils.corpora import files
from legal_entropy_utils.corpora.document import Content, Document, Ledger, Unreadable
from legal_entropy_utils.corpora.fields import date_in_header, split_header
from legal_entropy_utils.corpora.files import File, as_text
from legal_entropy_utils.corpora.formats.html import html_content, without_html
from legal_entropy_utils.corpora.formats.pdf import pdf_pages, pdf_text
from legal_entropy_utils.corpora.furniture import without_page_marks
from legal_entropy_utils.corpora.paragraphs import to_paragraphs

_RTF_NOTE = r"\{(?:\\\*)?\\footnote\b((?:[^{}\\]++|\\.|\{(?1)\})*+)\}"


def cleaned(text: str, ledger: Ledger, row: Mapping[str, str] | None = None) -> Content:
    """A text as documents have it, by its court's cleaner if its layout is a known one."""
    known = _known_layout(text, ledger, row)
    header, body = split_header(_with_line_feeds(text))
    if known:
        return Content(known.text, known.date, header)
    body = to_paragraphs(without_page_marks(without_html(body)))
    return Content(body, date_in_header(header), header)


def from_text(file: File, ledger: Ledger) -> Content:
    data = file.read(files.MAX_DOCUMENT_BYTES)
    if data.startswith(b"%PDF-"):
        return from_pdf(file, ledger)
    if data.startswith(b"{\\rtf"):
        return from_rtf(file, ledger)
    return cleaned(as_text(data, file.encoding), ledger)


def from_pdf(file: File, ledger: Ledger) -> Content:
    data = file.read(files.MAX_DOCUMENT_BYTES)
    pages = pdf_pages(data)
    known = _known_layout("\n".join(pages), ledger)
    return Content(known.text, known.date) if known else Content(pdf_text(data, pages))


def from_markdown(file: File, ledger: Ledger) -> Content:
    from markdown_it import MarkdownIt

    source = as_text(file.read(files.MAX_MARKUP_BYTES), file.encoding)
    header, body = split_header(_with_line_feeds(source.replace("\0", "")) + "\n")
    # Tags pass as text, since Markdown would take any "<word>" for one.
    parser = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])
    text = without_html(html_content(parser.disable("code").render(body)).text)
    return Content(to_paragraphs(without_page_marks(text)), date_in_header(header), header)


def from_rtf(file: File, ledger: Ledger) -> Content:
    import regex
    from striprtf.striprtf import rtf_to_text

    source = as_text(file.read(files.MAX_MARKUP_BYTES), file.encoding)
    # The library leaves footnotes out, so they are repeated as paragraphs after the body.
    notes = "".join(f"\\par{{{note}}}" for note in regex.findall(_RTF_NOTE, source, regex.DOTALL))
    try:
        text = rtf_to_text(source.rstrip("\0\r\n ").removesuffix("}") + notes + "}")
    except (ValueError, LookupError) as error:
        raise Unreadable("damaged file") from error
    return cleaned(text, ledger)


def _known_layout(
    text: str, ledger: Ledger, row: Mapping[str, str] | None = None
) -> Document | None:
    from legal_entropy_utils.corpora.courts.registry import clean_known_layout  # slow to import

    return clean_known_layout(text, ledger, row)


def _with_line_feeds(text: str) -> str:
    return re.sub(r"\r\r\n|\r\n?", "\n", text) if "\r" in text else text
