"""Sentences to tokens: runs of letters in any script, in NFC, with their case kept."""

import unicodedata
from collections.abc import Iterator

import regex

from legal_entropy_utils.text.sentences import split_sentences

SHORTEST_SENTENCE = 3
# Text without any punctuation is cut here, or gensim would drop all past 10,000 tokens.
LONGEST_SENTENCE = 1_000

# Marks belong to their letter: Devanagari and Arabic vowels have no composed form.
_WORD = regex.compile(r"\p{L}[\p{L}\p{M}]*")
_ASCII_NON_LETTERS = bytes(byte if byte > 127 or chr(byte).isalpha() else 32 for byte in range(256))


def tokenise(sentence: str) -> list[str]:
    """The words of a sentence. Digits and punctuation only separate them."""
    # Blanking ASCII bytes and splitting is several times faster than the pattern, and the same.
    blanked = sentence.encode(errors="replace").translate(_ASCII_NON_LETTERS).decode()
    if blanked.isascii():
        return blanked.split()
    # Unicode counts these two apostrophes as letters.
    pieces = unicodedata.normalize("NFC", blanked.replace("ʻ", " ").replace("ʼ", " ")).split()
    if "".join(pieces).isalpha():
        return pieces
    return [
        word for piece in pieces for word in ((piece,) if piece.isalpha() else _WORD.findall(piece))
    ]


def token_sentences(text: str, language: str) -> Iterator[tuple[list[str], int]]:
    """Each training sentence as tokens, with its end as an offset into the UTF-8 of the text.

    As in the paper's code, a semicolon also ends a sentence and the shortest are dropped.
    """
    data, end = text.encode(), 0
    for sentence in split_sentences(text, language):
        for clause in sentence.split(";"):
            encoded = clause.encode()
            start = data.index(encoded, end)
            end = start + len(encoded)
            tokens = tokenise(clause)
            if len(tokens) > LONGEST_SENTENCE:
                for first in range(0, len(tokens), LONGEST_SENTENCE):
                    last = min(first + LONGEST_SENTENCE, len(tokens))
                    yield tokens[first:last], start + len(encoded) * last // len(tokens)
            elif len(tokens) >= SHORTEST_SENTENCE:
                yield tokens, end
