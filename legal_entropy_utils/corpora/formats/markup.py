"""The running text and the stated date of HTML, Markdown, XML and Word documents."""
# ruff: noqa: SIM905

import codecs
import datetime
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from html.entities import name2codepoint
from typing import NamedTuple
from xml.etree.ElementTree import Element

from defusedxml.ElementTree import XMLParser
from markdown_it import MarkdownIt
from selectolax.lexbor import LexborHTMLParser, LexborNode

from legal_entropy_utils.corpora.dates import stated_date
from legal_entropy_utils.corpora.formats.columns import DECISION_DATE_NAMES, plain_name

_BREAK = "\n\n"
_BLOCKS = frozenset(
    "address article blockquote caption center dd div dl dt figcaption footer h1 h2 h3 h4 h5 h6 "
    "header hr li main ol p pre section table td th tr ul".split()
)
# Page furniture, and the margin numbers and page marks of common legal databases.
_NOT_TEXT = (
    "script, style, noscript, template, nav, svg, select, button, [hidden], [role=navigation], "
    "body > header, body > footer, .absatzRechts, .RspDL > dt, .star-pagination"
)
_HTML_BLOCK = re.compile(r"</(?:p|div|h[1-6]|li|td|dd|pre|body)>", re.IGNORECASE)
_HTML_INLINE = re.compile(r"</(?:a|b|i|u|em|strong|span|sup)>|<(?:p|br ?/?)>", re.IGNORECASE)
_NO_TAG = re.compile(r"<(?!/?\w+(?:\s+[\w:-]+=[^<>]*)?\s*/?>)")
_DECLARED = re.compile(
    rb"""<(?:\?xml|meta)[^>]*(?:encoding|charset)=["']?([\w-]+)""", re.IGNORECASE
)
_FRONT_MATTER = re.compile(r"---[ \t]*\n(\w[\w -]*:.*?\n)(?:---|\.\.\.)[ \t]*\n", re.DOTALL)
_MARKDOWN = MarkdownIt("commonmark").enable(["table", "strikethrough"]).disable("code")

_XML_METADATA = frozenset(["meta", "metadata", "metadaten", "teiheader", "script", "style"])
_XML_INLINE = frozenset(
    ["a", "b", "i", "u", "em", "strong", "span", "sup", "sub", "hi", "ref", "w"]
)
_PROSE = re.compile(r"\w \w+ \w+[.!?]|(?: \S+){12}|[。！？]")
# The court's own words in the XML of rechtsprechung-im-internet.de.
_GERMAN_SECTIONS = ("tenor", "tatbestand", "entscheidungsgruende", "gruende", "abwmeinung")
_WORD_CHARACTERS = {"tab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}


class Content(NamedTuple):
    """Text with blank lines between paragraphs, and the date that its markup states."""

    text: str
    date: datetime.date | None = None


def declared_encoding(data: bytes) -> str | None:
    """The encoding that a page names, unless it is one that editors leave in when they resave."""
    if match := _DECLARED.search(data, 0, 2000):
        with suppress(LookupError, UnicodeError):
            "a".encode(name := codecs.lookup(match[1].decode()).name)
            if not name.startswith("utf") and name not in ("ascii", "iso8859-1", "cp1252"):
                return name
    return None


def from_html(source: str) -> Content:
    tree = LexborHTMLParser(source)
    date = _one_date(
        (meta.attributes.get("name") or "", meta.attributes.get("content") or "")
        for meta in tree.css("meta[name]")
    )
    hidden = {node.mem_id for node in tree.css(_NOT_TEXT)}
    root = tree.css_first("main") or tree.body
    pieces = []
    # Not recursive: old pages leave thousands of tags unclosed.
    stack: list[tuple[LexborNode | None, bool]] = [(root, False)]
    while stack:
        node, preformatted = stack.pop()
        if node is None:
            pieces.append(_BREAK)
        elif (tag := node.tag) == "-text":
            text = node.text_content or ""
            pieces.append(text if preformatted else text.replace("\n", " "))
        elif tag == "br":
            pieces.append("\n")
        elif node.mem_id not in hidden:
            if tag in _BLOCKS:
                pieces.append(_BREAK)
                stack.append((None, False))
            children = reversed(list(node.iter(include_text=True)))
            stack += [(child, preformatted or tag == "pre") for child in children]
    return Content("".join(pieces), date)


def without_html(text: str) -> str:
    """The text of a cell that may hold HTML. Citations such as "66, 232 <234>" are not HTML."""
    if "<" in text:
        if _HTML_BLOCK.search(text):
            return from_html(text).text
        if _HTML_INLINE.search(text):
            # Plain text with a few tags keeps its lines and its other angle brackets.
            return from_html(f"<pre>{_NO_TAG.sub('&lt;', text)}</pre>").text
    return text


def from_markdown(source: str) -> Content:
    source, date = "\n".join(source.replace("\0", "").splitlines()) + "\n", None
    if front := _FRONT_MATTER.match(source):
        fields = (line.partition(":") for line in front[1].splitlines())
        date = _one_date((name, value.strip(" \"'")) for name, _, value in fields)
        source = source[front.end() :]
    return Content(from_html(_MARKDOWN.render(source)).text, date)


def from_xml(source: str) -> Content:
    root = _parse_xml(source.lstrip())
    if _tag(root) == "html":
        return from_html(source)
    dated = [e for e in root.iter() if plain_name(_tag(e)) in DECISION_DATE_NAMES]
    date = _one_date(
        [*root.items(), *((_tag(e), e.get("date") or e.get("when") or e.text or "") for e in dated)]
    )
    if root.find("doknr") is not None:
        sections = [section for name in _GERMAN_SECTIONS for section in root.findall(name)]
        skipped = {"dt"}
    else:
        sections, skipped = [root], {*_XML_METADATA, *(_tag(e).lower() for e in dated)}
    text = "".join(piece for section in sections for piece in _xml_text(section, skipped))
    # An index or a list of metadata has fields, but no sentence.
    return Content(text if _PROSE.search(text) else "", date)


def from_word(document_xml: bytes) -> Content:
    """The body of a Word file with its changes accepted, without notes, headers and footers."""
    return Content("".join(_word_text(_parse_xml(document_xml))))


def _parse_xml(source: str | bytes) -> Element:
    parser = XMLParser()  # refuses entity definitions, and never fetches a DTD
    parser.entity.update({name: chr(point) for name, point in name2codepoint.items()})
    parser.feed(source)
    root: Element = parser.close()
    return root


def _xml_text(element: Element, skipped: set[str], inline: bool = False) -> Iterator[str]:
    """An element is a paragraph, unless it stands in the middle of its parent's own text."""
    own = [element.text or "", *(child.tail or "" for child in element)]
    mixed = any(text.strip() for text in own)
    if not inline and len(element) == 0:
        yield f"{_BREAK}{_leaf_text(element)}{_BREAK}"
        return
    yield ("" if inline else _BREAK) + own[0].replace("\n", " ")
    for child, tail in zip(element, own[1:], strict=True):
        tag = _tag(child).lower()
        if tag in ("br", "lb"):
            yield "\n"
        elif mixed or tag not in skipped:
            within = tag in _XML_INLINE or (mixed and tag not in _BLOCKS)
            yield from _xml_text(child, skipped, within)
        yield tail.replace("\n", " ")
    yield "" if inline else _BREAK


def _leaf_text(element: Element) -> str:
    """A <p> is one paragraph however it is indented; a <text> may hold a whole decision."""
    text = element.text or ""
    return text.replace("\n", " ") if _tag(element) in ("p", "para") else without_html(text)


def _word_text(element: Element) -> Iterator[str]:
    for child in element:
        tag = _tag(child)
        if tag == "t":
            yield child.text or ""
        elif tag in _WORD_CHARACTERS:
            yield _WORD_CHARACTERS[tag]
        elif tag not in ("del", "moveFrom", "Fallback", "pPr"):
            edge = _BREAK if tag == "p" else ""
            yield from (edge, *_word_text(child), edge)


def _tag(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def _one_date(fields: Iterable[tuple[str, str]]) -> datetime.date | None:
    dates = {
        stated_date(value) for name, value in fields if plain_name(name) in DECISION_DATE_NAMES
    }
    dates.discard(None)
    return dates.pop() if len(dates) == 1 else None
