"""One file to one document."""

from xml.etree.ElementTree import ParseError

from defusedxml import DefusedXmlException

from legal_entropy_utils.corpora.courts.registry import clean_known_layout
from legal_entropy_utils.corpora.dates import date_in_name
from legal_entropy_utils.corpora.document import Document, Ledger
from legal_entropy_utils.corpora.files import File, Unreadable, as_text, office_parts
from legal_entropy_utils.corpora.formats import markup
from legal_entropy_utils.corpora.formats.markup import Content
from legal_entropy_utils.corpora.formats.pdf import paragraphs_from_lines, pdf_pages
from legal_entropy_utils.corpora.paragraphs import has_letters, one_line, to_paragraphs
from legal_entropy_utils.errors import InputError

# One side of EuroParl, the largest real document, has about 300 MB.
MAX_DOCUMENT_BYTES = 500 * 2**20
# A parsed tree takes many times the room of its source.
MAX_MARKUP_BYTES = 100 * 2**20

_MARKUP = {
    ".md": markup.from_markdown,
    ".markdown": markup.from_markdown,
    ".html": markup.from_html,
    ".htm": markup.from_html,
    ".xhtml": markup.from_html,
    ".xml": markup.from_xml,
}
DOCUMENT_FORMATS = (".txt", *_MARKUP, ".pdf", ".docx")


def file_document(file: File, encoding: str | None, ledger: Ledger) -> Document:
    """The file's text under its name, or `Unreadable`."""
    try:
        text, date = _content(file, encoding, ledger)
    except ParseError as error:
        raise Unreadable("malformed XML") from error
    except DefusedXmlException as error:
        raise Unreadable("XML that defines entities") from error
    if not has_letters(text):
        raise Unreadable("no text")
    return Document(file.name, date or date_in_name(file.name), text)


def _content(file: File, encoding: str | None, ledger: Ledger) -> Content:
    data = file.read(MAX_MARKUP_BYTES if file.suffix in _MARKUP else MAX_DOCUMENT_BYTES)
    if file.suffix == ".pdf" or data.startswith(b"%PDF-"):
        try:
            printed = "\n".join(pdf_pages(data))
        except InputError as error:
            raise Unreadable(str(error)) from error
        if known := _known_layout(printed, ledger):
            return known
        paragraphs = paragraphs_from_lines(printed.split("\n"))
        return Content("\n".join(map(one_line, paragraphs)))
    if file.suffix == ".txt":
        text = as_text(data, encoding)
        return _known_layout(text, ledger) or Content(to_paragraphs(markup.without_html(text)))
    if file.suffix == ".docx":
        bodies = list(office_parts(data, r"word/document\d*\.xml", MAX_MARKUP_BYTES))
        if not bodies:
            raise Unreadable("damaged file")
        content = markup.from_word(bodies[0])
    else:
        source = as_text(data, encoding or markup.declared_encoding(data))
        content = _MARKUP[file.suffix](source)
    return content._replace(text=to_paragraphs(content.text))


def _known_layout(text: str, ledger: Ledger) -> Content | None:
    document = clean_known_layout(text, ledger)
    return Content(document.text, document.date) if document else None
