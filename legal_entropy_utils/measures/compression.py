"""Global entropy: how far a general-purpose compressor shrinks a text."""

import bz2
import gzip
import lzma
from collections.abc import Callable
from functools import partial

import numpy as np
import zstandard

from legal_entropy_utils.errors import InputError

# Short texts compress worse, so documents are also compared on a prefix of this one length.
FIXED_BYTES = 8_192

COMPRESSORS: dict[str, Callable[[bytes], bytes]] = {
    "gzip": partial(gzip.compress, compresslevel=9, mtime=0),
    "bz2": partial(bz2.compress, compresslevel=9),
    "xz": lzma.compress,
    "zstd": partial(zstandard.compress, level=19),
}


def compressed_size(text: str | bytes, compressor: str = "gzip") -> int:
    """Bytes that the text's UTF-8 takes when compressed, header included."""
    return len(COMPRESSORS[compressor](text.encode() if isinstance(text, str) else text))


def inverse_compression_ratio(text: str | bytes, compressor: str = "gzip") -> float:
    """A text's compressed size over its size in UTF-8. Lower means more predictable.

    Parameters
    ----------
    text : str or bytes
    compressor : {"gzip", "bz2", "xz", "zstd"}
        The paper uses gzip at level 9.

    Returns
    -------
    float
        The header counts too, so compare only texts of one length.

    Examples
    --------
    >>> from legal_entropy_utils import news
    >>> round(inverse_compression_ratio(news()[:20_000]), 1)
    0.4
    >>> round(inverse_compression_ratio("The appeal is dismissed. " * 800), 2)
    0.01
    """
    data = text.encode() if isinstance(text, str) else text
    if not data:
        raise InputError("An empty text has no compression ratio.")
    return compressed_size(data, compressor) / len(data)


def lzw_bits(text: str, alphabet: str) -> int:
    """The length of the text's LZW code, each number in as few bits as the dictionary allows."""
    if unknown := set(text) - set(alphabet):
        raise InputError(f"The alphabet lacks {min(unknown)!r}.")
    phrases, phrase = set(alphabet), ""
    for character in text:
        phrase += character
        if phrase not in phrases:
            phrases.add(phrase)
            phrase = character
    # A number is sent for each new entry, and one for the last phrase.
    numbers = len(phrases) - len(set(alphabet)) + bool(text)
    return int(np.ceil(np.log2(len(alphabet) + np.arange(numbers))).sum())
