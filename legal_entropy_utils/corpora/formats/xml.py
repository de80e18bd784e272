"""The running text and the catalogue fields of XML, and the text of Word files."""
# ruff: noqa: SIM905

import re
from collections.abc import Iterator
from html.entities import name2codepoint
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import XMLParser

from legal_entropy_utils.corpora.archives import TOO_LARGE
from legal_entropy_utils.corpora.document import Content, Unreadable
from legal_entropy_utils.corpora.fields import DECISION_DATE_NAMES, plain_name
from legal_entropy_utils.corpora.files import MAX_MARKUP_BYTES, File
from legal_entropy_utils.corpora.formats import html
from legal_entropy_utils.corpora.formats.columns import SECTION_NAMES
from legal_entropy_utils.corpora.formats.html import BLOCKS, BREAK
from legal_entropy_utils.corpora.paragraphs import UNBROKEN_LINE_END

# What cataloguers add, in Akoma Ntoso, TEI, Formex, the French DILA's files and ad hoc schemas.
_CATALOGUE = re.compile(
    "meta(?:data|daten)?|teiheader|bib(?!l).+|currtitle|index|keywords?|catchphrases|sommaire|liens"
    f"|citationjp|{'|'.join(DECISION_DATE_NAMES)}"
)
_PARAGRAPHS = frozenset("p para txt".split())
_INLINE = html.INLINE | {"hi", "ht", "ref", "w"}
_NOTES = frozenset("note footnote fn authorialnote".split())
_VALUES = ("date", "when", "ISO", "value")
_PROSE = re.compile(r"\w \w+ \w+[.!?]|[a-z]{4}\.\s*$|(?: \S+){12}|[。！？।]")
_WORD_CHARACTERS = {"tab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}


def from_xml(file: File) -> Content:
    source = file.decoded(file.read(MAX_MARKUP_BYTES))
    root = _parsed(source.lstrip())
    if _name(root) == "html":
        return html.finished(html.html_content(source))
    header = [(name, value) for name, value in root.items() if "}" not in name]
    while len(root) == 1 and len(root[0]) > 1 and not _is_mixed(root):
        root = root[0]
    catalogue = list(_catalogue(root, top=True))
    for leaf in (leaf for part in catalogue for leaf in part.iter() if len(leaf) == 0):
        if _name(leaf) not in _PARAGRAPHS | _INLINE:
            value = next(filter(None, map(leaf.get, _VALUES)), leaf.text or "")
            labels = [x for x in leaf.attrib.values() if plain_name(x) in DECISION_DATE_NAMES]
            header += [(name, value) for name in (_tag(leaf), *labels)]
    skipped, parts = set(catalogue), [root]
    # `parts` grows by the footnotes, which so come after the body.
    text = "".join(piece for part in parts for piece in _xml_text(part, skipped, parts))
    # An index or a list of metadata has fields, but no sentence.
    return html.finished(Content(text if _PROSE.search(text) else "", None, header))


def from_word(file: File) -> Content:
    """The body with its changes accepted, then the notes, without comments, headers and footers."""
    parts = file.office_parts(r"word/(?:document\d*|footnotes|endnotes)\.xml")
    if not any("document" in name for name in parts):
        raise Unreadable("damaged file")
    if sum(map(len, parts.values())) > MAX_MARKUP_BYTES:
        raise Unreadable(TOO_LARGE)
    names = sorted(parts, key=lambda name: ("notes" in name, "endnotes" in name))
    return html.finished(Content("".join(t for n in names for t in _word_text(_parsed(parts[n])))))


def _parsed(source: str | bytes) -> Element:
    parser = XMLParser()  # refuses entity definitions, and never fetches a DTD
    parser.entity.update({name: chr(point) for name, point in name2codepoint.items()})
    try:
        parser.feed(source)
        return parser.close()
    except ParseError as error:
        raise Unreadable("malformed XML", advice=f"({error})") from error
    except DefusedXmlException as error:
        raise Unreadable("XML that defines entities") from error


def _catalogue(element: Element, top: bool) -> Iterator[Element]:
    """The elements that describe the decision: so named, or at the top and without a sentence."""
    if _is_mixed(element) or _name(element) in _PARAGRAPHS:
        return
    in_sections = top and element.find("doknr") is not None  # rechtsprechung-im-internet.de
    for child in element:
        name = _name(child)
        if in_sections:
            describes = name not in SECTION_NAMES
        else:
            at_top = top and name not in BLOCKS | _PARAGRAPHS
            describes = at_top and (name == "title" or not _has_sentence(child))
        if describes or _CATALOGUE.fullmatch(name):
            yield child
        else:
            yield from _catalogue(child, top=False)


def _has_sentence(element: Element) -> bool:
    texts = (" ".join("".join(e.itertext()).split()) for e in element.iter() if _is_mixed(e))
    return any(map(_PROSE.search, texts)) or any(_name(e) in ("w", "s") for e in element.iter())


def _is_mixed(element: Element) -> bool:
    return any(text and text.strip() for text in (element.text, *(c.tail for c in element)))


def _xml_text(
    element: Element, skipped: set[Element], notes: list[Element], inline: bool = False
) -> Iterator[str]:
    """An element is a paragraph, unless it stands within its parent's text."""
    own, name = element.text or "", _name(element)
    if len(element) == 0 and not inline and name not in _PARAGRAPHS:
        # A <p> is one paragraph however it is indented; a <text> may hold a whole decision.
        yield f"{BREAK}{html.without_html(own)}{BREAK}"
        return
    running = inline or name in _PARAGRAPHS or _is_mixed(element)
    yield ("" if inline else BREAK) + UNBROKEN_LINE_END.sub(" ", own)
    for child in element:
        name = _name(child)
        if name in ("br", "lb"):
            yield "\n"
        elif running and name in _NOTES:
            notes.append(child)
        elif not (child in skipped or name in ("dt", "script", "style") or _is_label(child)):
            holds_paragraphs = any(_name(e) in _PARAGRAPHS | BLOCKS for e in child.iter())
            within = (running or name in _INLINE) and not holds_paragraphs
            yield from _xml_text(child, skipped, notes, within)
        yield UNBROKEN_LINE_END.sub(" ", child.tail or "")
    yield "" if inline else BREAK


def _is_label(element: Element) -> bool:
    label = html.NOTE_CALL if _name(element) in ("sup", "footnotemark") else html.PAGE_LABEL
    return len(element) == 0 and bool(label.fullmatch(element.text or ""))


def _word_text(element: Element) -> Iterator[str]:
    for child in element:
        tag = _tag(child)
        if tag == "t":
            yield child.text or ""
        elif tag in _WORD_CHARACTERS:
            yield _WORD_CHARACTERS[tag]
        elif tag not in ("del", "moveFrom", "Fallback", "pPr"):
            edge = BREAK if tag == "p" else ""
            yield from (edge, *_word_text(child), edge)


def _tag(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def _name(element: Element) -> str:
    return plain_name(_tag(element))
