"""The running text of web pages, and of plain text with tags in it."""
# ruff: noqa: SIM905

import re
from typing import TYPE_CHECKING

from legal_entropy_utils.corpora.decoding import repaired
from legal_entropy_utils.corpora.document import Content
from legal_entropy_utils.corpora.files import MAX_MARKUP_BYTES, File
from legal_entropy_utils.corpora.furniture import running_text
from legal_entropy_utils.corpora.paragraphs import UNBROKEN_LINE_END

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
_SITE_WORDS = (
    "cookie consent sidebar breadcrumb navbar navigation menu toolbar share skip noprint no-print "
    "warning"
).split()
_SURROUNDINGS = ", ".join(
    ["header, footer, aside, dialog, #header, #footer, #nav, .footer, .modal, [role$=dialog]"]
    + [f"[role={role}]" for role in "banner navigation contentinfo complementary search".split()]
    + [f"[{attribute}*={word} i]" for word in _SITE_WORDS for attribute in ("id", "class")]
)
_ARTICLE_PARTS = "article header, article footer, main header, main footer"
_NOTES = "[class*=footnote i], [id*=footnote i], [role^=doc-]"
_TAG = re.compile(r"<(/?)([a-zA-Z][\w:.-]*)(?:\s[^<>]*)?/?>|<")
_HIDDEN_IN_TEXT = re.compile(
    r"(?ims)<!--(?:(?!<!--).)*?-->|^<(script|style)\b(?:(?!\n\n|<\1).)*?</\1>"
)
_TECHNICAL = re.compile("(?i)viewport|generator|robots|format|theme|csrf|twitter|google|ms|apple")


def from_html(file: File) -> Content:
    return finished(html_content(file.decoded(file.read(MAX_MARKUP_BYTES))))


def finished(content: Content) -> Content:
    """Text that came out of markup in the form of a document, without its margin numbers."""
    text = re.sub(r"\n\n[ \xa0]*[\[(]?\d{1,4}[.)\]]?[ \xa0]*(?=\n\n)", "", content.text)
    return content._replace(text=running_text(text))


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
    """The text of a cell or file that may hold HTML."""
    if "&lt;/" in text and "<" not in text:  # HTML that was escaped as a whole
        text = repaired(text)
    if "<" not in text:
        return text
    markup = _markup_names(text)
    framed = text.lstrip().startswith("<") or text.rstrip().endswith(">")
    if framed and any(f"</{name}" in text.lower() for name in markup & BLOCKS):
        return html_content(text).text
    if markup:  # Plain text with a few tags keeps its lines.
        return html_content(f"<pre>{with_words_escaped(text)}</pre>").text
    return _HIDDEN_IN_TEXT.sub("", text)


def with_words_escaped(text: str) -> str:
    """Escape the angle brackets that are no markup: a tag that is never closed is a word."""
    text = _HIDDEN_IN_TEXT.sub("", text)
    markup = _markup_names(text)
    return _TAG.sub(lambda t: t[0] if (t[2] or "").lower() in markup else f"&lt;{t[0][1:]}", text)


def _markup_names(text: str) -> set[str]:
    tags = {(slash, name.lower()) for slash, name in _TAG.findall(text)}
    opened = {name for slash, name in tags if not slash}
    paired = {name for name in opened if ("/", name) in tags and name not in _SWALLOWING}
    return paired | (opened & {"br", "hr", "img", "p"})


def _own_parts(tree: "LexborHTMLParser") -> list["LexborNode"]:
    """The page's `main` or its articles, or else its body, cleared of the site around them."""
    for node in reversed(tree.css(_NOT_TEXT)):
        node.remove()
    if (body := tree.css_first("main, [role=main]") or tree.body) is None:
        return []
    # Whatever its name, nothing that holds half of the text is a surrounding.
    half = _size(body) / 2
    own = {node.mem_id for node in tree.css(f"{_ARTICLE_PARTS}, {_NOTES}")}
    linking = {a.parent.mem_id: a.parent for a in body.css("div > a[href]") if a.parent}
    blocks = [*body.css("ul"), *linking.values()]
    menus = [node for node in blocks if _size(node) == sum(map(_size, node.css("a")))]
    sites = [n for n in body.css(_SURROUNDINGS) if n.tag not in INLINE or _stands_alone(n)]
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
            pieces.append(text if preformatted else UNBROKEN_LINE_END.sub(" ", text))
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
    is_unknown = node.tag not in INLINE and node.child is not None
    return is_unknown and not in_paragraph and _stands_alone(node)
