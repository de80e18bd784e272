"""Bytes to text."""

import re
from unicodedata import normalize

from ftfy import fix_encoding, fixes
from ftfy.badness import is_bad
from ftfy.chardata import C1_CONTROL_RE, UTF8_DETECTOR_RE

from legal_entropy_utils.corpora.document import Ledger
from legal_entropy_utils.errors import InputError

_STRAY_BYTES = {0xDC00 + byte: bytes([byte]).decode("cp1252", "ignore") for byte in range(128, 256)}
# ftfy scans what it is given several times, so a long line is mended in pieces. A piece runs on
# to the next ASCII character, so that it does not end within a garbled letter.
_PIECE = re.compile(r".{1,10000}[^\0-\x7f]* ?")
_BEYOND_ASCII = re.compile(r"[^\0-\x7f][^\0-\x7f]+")


def decode(data: bytes, encoding: str | None = None, ledger: Ledger | None = None) -> str:
    """The text without its BOM and ligatures. The encoding is detected unless it is named."""
    text = None if encoding else _as_utf8(data)
    if text is None:
        encoding = encoding or _detected(data, ledger or Ledger())
        try:
            text = data.decode(encoding)
        except UnicodeError:
            raise InputError(f"not text in {encoding}") from None
    return without_ligatures(text.removeprefix("\ufeff"))


def repaired(text: str) -> str:
    """Text without mojibake and HTML entities: "declaró" for "declarÃ³" or "declar&oacute;"."""
    text = fixes.unescape_html(text)  # Unlike Python's, it leaves "&notice;" alone.
    if not _may_be_garbled(text):
        return text
    return _PIECE.sub(lambda x: fix_encoding(x[0]) if _may_be_garbled(x[0]) else x[0], text)


def _may_be_garbled(text: str) -> bool:
    """ftfy's own tests, on only the runs of characters that a garbled letter can make."""
    runs = "" if text.isascii() else "\n".join(_BEYOND_ASCII.findall(text))
    # Control characters alone are no sign of it.
    return bool(UTF8_DETECTOR_RE.search(runs)) or is_bad(C1_CONTROL_RE.sub("", runs))


def without_ligatures(text: str) -> str:
    """Plain letters for a typesetter's "ﬁ", which would make a second token of a word."""
    for ligature in "ﬀﬁﬂﬃﬄﬅﬆ":
        text = text.replace(ligature, normalize("NFKC", ligature))
    return text


def _as_utf8(data: bytes) -> str | None:
    """The text if it is UTF-8, with any bytes that were pasted in from Windows-1252.

    One such byte makes chardet rule UTF-8 out, and every other accent would be garbled.
    """
    text = data.decode(errors="surrogateescape")
    strays = len(text) - len(data.decode(errors="ignore"))
    sound = strays and len(text) - len(text.encode("ascii", errors="ignore")) - strays
    # UTF-16 and ISO-2022-JP are valid UTF-8, but for their zeros and escapes.
    if strays > sound or "\0" in text[:1000] or "\x1b$B" in text:
        return None
    return text.translate(_STRAY_BYTES) if strays else text


def _detected(data: bytes, ledger: Ledger) -> str:
    """The encoding that HTML or XML declares, or else the likeliest one."""
    import chardet  # slow to import, and seldom needed

    encoding = chardet.detect(data, max_bytes=len(data), prefer_superset=True)["encoding"]
    if encoding is None:
        raise InputError("not text")
    if not encoding.lower().startswith("utf"):
        advice = "If its accents come out wrong, name the encoding with --encoding."
        ledger.note(f"Text that is not UTF-8 was read as {encoding}. {advice}")
    return encoding
