"""Bytes to text."""

import re

from legal_entropy_utils.errors import InputError

_LIGATURES = dict(zip("ﬀﬁﬂﬃﬄﬅﬆ", ("ff", "fi", "fl", "ffi", "ffl", "st", "st"), strict=True))
_STRAY_BYTE = re.compile("[\udc80-\udcff]")


class NotText(InputError):
    """Bytes that are no text, or none in the encoding that was named."""


def decode(data: bytes, encoding: str | None = None) -> str:
    """The text without its BOM and ligatures. The encoding is detected unless it is named."""
    text = None if encoding else _as_utf8(data)
    if text is None:
        encoding = encoding or _detected(data)
        try:
            text = data.decode(encoding)
        except LookupError:
            raise InputError(f"unknown encoding: {encoding}") from None
        except UnicodeError:
            raise NotText(f"not text in {encoding}") from None
    return without_ligatures(text.removeprefix("\ufeff"))


def without_ligatures(text: str) -> str:
    """Plain letters for a typesetter's "ﬁ", which would make a second token of a word."""
    for ligature, letters in _LIGATURES.items():
        text = text.replace(ligature, letters)
    return text


def _as_utf8(data: bytes) -> str | None:
    """The text if it is UTF-8, with any bytes that were pasted in from Windows-1252.

    One such byte makes chardet rule UTF-8 out, and every other accent would be garbled.
    """
    text = data.decode(errors="surrogateescape")
    strays = len(text) - len(data.decode(errors="ignore"))
    sound = len(text) - len(text.encode("ascii", errors="ignore")) - strays
    if strays > sound or "\0" in text[:1000]:  # UTF-16 is valid UTF-8, but for its zeros
        return None
    return _STRAY_BYTE.sub(_as_windows_1252, text) if strays else text


def _as_windows_1252(stray: re.Match[str]) -> str:
    return stray[0].encode(errors="surrogateescape").decode("cp1252", errors="ignore")


def _detected(data: bytes) -> str:
    import chardet  # slow to import, and seldom needed

    encoding = chardet.detect(data, max_bytes=len(data), prefer_superset=True)["encoding"]
    if encoding is None:
        raise NotText("not text")
    return encoding
