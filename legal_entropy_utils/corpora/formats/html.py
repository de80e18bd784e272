"""The running text of web pages, and of plain text with tags in it."""
# ruff: noqa: SIM905

import codecs
import re
from contextlib import suppress
from typing import TYPE_CHECKING

from legal_entropy_utils.corpora.document import Content, Ledger
from legal_entropy_utils.corpora.fields import date_in_header
from legal_entropy_utils.corpora.files import MAX_MARKUP_BYTES, File, as_text
from legal_entropy_utils.corpora.furniture import without_page_marks
from legal_entropy_utils.corpora.paragraphs import to_paragraphs

if TYPE_CHECKING:
    from selectolax.lexbor import LexborHTMLParser, LexborNode

BREAK = "\n\n"
BLOCKS = frozenset(
    "address article aside blockquote body caption center dd div dl dt figcaption footer h1 h2 h3 "
    "h4 h5 h6 header hr html li main ol p pre section table td th tr ul".split()
)
INLINE = frozenset(
    "a abbr b big cite code del em font i ins mark nobr q s small span strong sub sup tt u".split()
)
# A page label such as "*356", or a footnote's raised number.
PAGE_LABEL, NOTE_CALL = re.compile(r"\s*\[?\*+\d+\]?\s*"), re.compile(r"[\s\[(]*[\d*†]+[\s\])]*")

# Elements that are not read, or within which tags are not: left open, one would swallow the rest.
_SWALLOWING = (
    "script style noscript template nav svg select button title textarea iframe xmp plaintext"
).split()
# With them, the margin numbers and page marks of common legal databases.
_NOT_TEXT = ", ".join(_SWALLOWING) + (
    ", [hidden], .absatzRechts, .RspDL > dt, .star-pagination, .page-label, page-number, .pagenum, "
    "[role=doc-pagebreak], [role=doc-noteref]"
)
_SITE_WORDS = "cookie consent sidebar breadcrumb navbar navigation menu toolbar share skip".split()
_SURROUNDINGS = ", ".join(
    ["header, footer, aside, dialog, #header, #footer, #nav, .footer"]
    + [f"[role={role}]" for role in "banner navigation contentinfo complementary search".split()]
    + [f"[{attribute}*={word} i]" for word in _SITE_WORDS for attribute in ("id", "class")]
)
_ARTICLE_PARTS = "article header, article footer, main header, main footer"
_NOTES = "[class*=footnote i], [id*=footnote i], [role^=doc-]"
_TAG = re.compile(r"<(/?)([a-zA-Z][\w:.-]*)(?:\s[^<>]*)?/?>|<")
_HIDDEN_IN_TEXT = re.compile(
    r"(?ims)<!--(?:(?!<!--).)*?-->|^<(script|style)\b(?:(?!\n\n|<\1).)*?</\1>"
)
_DECLARED = re.compile(rb"""(?i)<(?:\?xml|meta)[^>]*(?:encoding|charset)=["']?([\w-]+)""")
_TECHNICAL = re.compile("(?i)viewport|generator|robots|format|theme|csrf|twitter|google|ms|apple")


def from_html(file: File, ledger: Ledger) -> Content:
    return finished(html_content(markup_source(file)))


def finished(content: Content) -> Content:
    """Text that came out of markup in the form of a document, with the date of its header."""
    text = re.sub(r"\n\n[ \xa0]*[\[(]?\d{1,4}[.)\]]?[ \xa0]*(?=\n\n)", "", content.text)
    date = date_in_header(content.header)
    return Content(to_paragraphs(without_page_marks(text)), date, content.header)


def markup_source(file: File) -> str:
    """Decoded as it declares, unless that is an encoding which editors leave in on resaving."""
    data, declared = file.read(MAX_MARKUP_BYTES), None
    if match := _DECLARED.search(data, 0, 2000):
        with suppress(LookupError, UnicodeError):
            "a".encode(name := codecs.lookup(match[1].decode()).name)
            if not name.startswith("utf") and name not in ("ascii", "iso8859-1", "cp1252"):
                declared = name
    return as_text(data, file.encoding or declared)


def html_content(source: str) -> Content:
    """A page's own text, with blank lines between paragraphs, and its `<meta>` fields."""
    from selectolax.lexbor import LexborHTMLParser

    closed = set(re.findall(r"</(\w+)", source.lower()))
    unclosed = "|".join(name for name in _SWALLOWING if name not in closed) or "(?!)"
    source = re.sub(rf"(?i)<(?:{'|'.join(_SWALLOWING)})\b[^<>]*/>", "", source)
    tree = LexborHTMLParser(re.sub(rf"(?i)<(?=(?:{unclosed})[\s>])", "&lt;", source))
    metas = [meta.attributes for meta in tree.css("meta[name]")]
    header = [(meta["name"] or "", meta.get("content") or "") for meta in metas]
    text = "".join(_text(root) for root in _own_parts(tree))
    return Content(text, None, [field for field in header if not _TECHNICAL.match(field[0])])


def without_html(text: str) -> str:
    """The text of a cell or file that may hold HTML. A tag that is never closed is a word."""
    if "<" not in text:
        return text
    tags = {(slash, name.lower()) for slash, name in _TAG.findall(text)}
    paired = {name for slash, name in tags if slash and ("", name) in tags}
    framed = text.lstrip().startswith("<") or text.rstrip().endswith(">")
    if framed and paired & BLOCKS:
        return html_content(text).text
    markup = (paired - set(_SWALLOWING)) | {name for _, name in tags} & {"br", "hr", "img"}
    markup |= {"p"} if ("", "p") in tags else set()
    text = _HIDDEN_IN_TEXT.sub("", text)
    if not markup:
        return text
    # Plain text with a few tags keeps its lines and its other angle brackets.
    escaped = _TAG.sub(
        lambda t: t[0] if (t[2] or "").lower() in markup else f"&lt;{t[0][1:]}", text
    )
    return html_content(f"<pre>{escaped}</pre>").text


def _own_parts(tree: "LexborHTMLParser") -> list["LexborNode"]:
    """The page's `main` or its articles, or else its body, cleared of the site around them."""
    for node in reversed(tree.css(_NOT_TEXT)):
        node.remove()
    if (body := tree.css_first("main, [role=main]") or tree.body) is None:
        return []
    # Whatever its name, nothing that holds half of the text is a surrounding.
    half = _size(body) / 2
    own = {node.mem_id for node in tree.css(f"{_ARTICLE_PARTS}, {_NOTES}")}
    menus = [ul for ul in body.css("ul") if _size(ul) == sum(map(_size, ul.css("a")))]
    sites = [
        node for node in body.css(_SURROUNDINGS) if node.tag not in INLINE or _stands_alone(node)
    ]
    for node in [n for n in sites + menus if n.mem_id not in own and _size(n) < half]:
        node.remove()
    inner = {node.mem_id for node in body.css("article article")}
    articles = [node for node in body.css("article") if node.mem_id not in inner]
    return articles if body.tag == "body" and sum(map(_size, articles)) > half else [body]


def _size(node: "LexborNode") -> int:
    return len(node.text(strip=True))


def _stands_alone(node: "LexborNode") -> bool:
    """Whether an element stands by itself, with no text directly beside it."""
    return not any(n and n.tag == "-text" and n.text(strip=True) for n in (node.prev, node.next))


def _text(root: "LexborNode") -> str:
    pieces = []
    # Not recursive: old pages leave thousands of tags unclosed.
    stack: list[tuple[LexborNode | None, bool]] = [(root, False)]
    while stack:
        node, preformatted = stack.pop()
        if node is None:
            pieces.append(BREAK)
        elif (tag := node.tag) == "-text":
            text = node.text_content or ""
            pieces.append(text if preformatted else text.replace("\n", " "))
        elif tag == "br":
            pieces.append("\n")
        else:
            children = list(node.iter(include_text=True))
            if tag in ("sup", "a", "span") and len(children) == 1:
                label = node.text() if tag == "sup" else node.text(deep=False)
                if PAGE_LABEL.fullmatch(label) or (tag == "sup" and NOTE_CALL.fullmatch(label)):
                    continue
            if _is_block(node):
                pieces.append(BREAK)
                stack.append((None, False))
            stack += [(child, preformatted or tag == "pre") for child in reversed(children)]
    return "".join(pieces)


def _is_block(node: "LexborNode") -> bool:
    """An element that HTML does not know is a paragraph unless it stands within text."""
    if node.tag in BLOCKS:
        style = (node.attributes.get("style") or "").replace(" ", "")
        classes = (node.attributes.get("class") or "").split()
        return "inline" not in classes and not re.search(r"display:inline(?!-)", style)
    in_paragraph = node.parent is not None and node.parent.tag in {"p", *INLINE}
    return (
        node.tag not in INLINE
        and node.child is not None
        and not in_paragraph
        and _stands_alone(node)
    )
