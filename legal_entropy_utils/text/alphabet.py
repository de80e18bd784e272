"""Shannon's alphabet: the 26 letters and the space."""

import re
import unicodedata

ALPHABET = " abcdefghijklmnopqrstuvwxyz"

_ACCENTS = re.compile("[\u0300-\u036f]+")
_LETTERS = re.compile("[a-z]+")
# Latin letters that Unicode does not take apart.
_PLAIN = str.maketrans(
    dict(zip("øđðłħŧıŋæœþ", [*"oddlhtin", "ae", "oe", "th"], strict=True)),
)


def to_shannon_alphabet(text: str) -> str:
    """The text in a-z, with one space for each run of anything else and none at the ends.

    Accents are dropped and ø or ß become o or ss, so that they do not cut a word in two.
    """
    folded = _ACCENTS.sub("", unicodedata.normalize("NFKD", text).casefold())
    folded = folded if folded.isascii() else folded.translate(_PLAIN)
    return " ".join(_LETTERS.findall(folded))
