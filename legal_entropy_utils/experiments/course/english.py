"""The course's measurements of English, in Shannon's alphabet, on the Gutenberg books."""

from collections import Counter

import numpy as np
import pandas as pd

from legal_entropy_utils.errors import InputError
from legal_entropy_utils.experiments.gutenberg import gutenberg_books
from legal_entropy_utils.measures.compression import compressed_size, lzw_bits
from legal_entropy_utils.measures.match_length import match_lengths, rate_from_matches
from legal_entropy_utils.measures.ngrams import KneserNey, ngram_counts, ngram_entropy
from legal_entropy_utils.runner.jobs import Tables
from legal_entropy_utils.sampling.prepared import Files
from legal_entropy_utils.text.alphabet import ALPHABET, to_shannon_alphabet


def _english(books: Files) -> str:
    return to_shannon_alphabet(" ".join(gutenberg_books(books).values()))


def _shuffled_blocks(books: Files, block: int, seed: int) -> list[str]:
    """The text in blocks of random order, so that any first few are a fair sample of it."""
    text = _english(books)
    starts = block * np.random.default_rng(seed).permutation(len(text) // block)
    return [text[start : start + block] for start in starts]


def _powers_of_ten(smallest: int, whole: int) -> list[int]:
    """Sizes that grow tenfold, and the whole in place of a last one that is close to it."""
    sizes = (smallest * 10**power for power in range(len(str(whole))))
    return [*(size for size in sizes if 2 * size < whole), whole]


def count_english(books: Files) -> Tables:
    """The counts of characters, their pairs and triples, and words."""
    text = _english(books)
    # A space at the edge of a cell would not survive a spreadsheet.
    marked = text.replace(" ", "_")
    ngrams = [
        (n, "".join(gram), count)
        for n in (1, 2, 3)
        for gram, count in Counter(zip(*(marked[i:] for i in range(n)), strict=False)).most_common()
    ]
    return {
        "character_ngrams": pd.DataFrame(ngrams, columns=["n", "token", "count"]),
        "word_counts": pd.DataFrame(
            Counter(text.split()).most_common(), columns=["token", "count"]
        ),
    }


def compare_orders(books: Files, orders: int, block: int, held_out: int, seed: int) -> Tables:
    """Plug-in and held-out entropy at each order, from training texts of growing size."""
    blocks = _shuffled_blocks(books, block, seed)
    if len(blocks) <= held_out:
        raise InputError(f"The books are too short to hold out {held_out} blocks of {block:,}.")
    test, training = "".join(blocks[:held_out]), "".join(blocks[held_out:])
    rows = []
    for size in _powers_of_ten(10 * block, len(training)):
        text = training[:size]
        model = KneserNey(text, orders, ALPHABET)
        for n in range(1, orders + 1):
            counts = ngram_counts(text, n)
            by_block = model.surprisal(test, n).reshape(held_out, block).mean(axis=1)
            rows.append(
                {
                    "characters": size,
                    "n": n,
                    "distinct": len(counts),
                    "singletons": np.count_nonzero(counts == 1),
                    "plug_in": ngram_entropy(text, n),
                    "held_out": by_block.mean(),
                    "held_out_error": by_block.std(ddof=1) / np.sqrt(held_out),
                }
            )
    return {"character_orders": pd.DataFrame(rows)}


def compress_english(books: Files, block: int, seed: int) -> Tables:
    """Bits per character by compressors and by match lengths, on texts of growing size."""
    whole = "".join(_shuffled_blocks(books, block, seed))
    rows = []
    for size in _powers_of_ten(block, len(whole)):
        text = whole[:size]
        lengths = match_lengths(text)
        rates = {
            "lzw": lzw_bits(text, ALPHABET) / size,
            **{
                method: 8 * compressed_size(text, method) / size for method in ("gzip", "bz2", "xz")
            },
            "match_lengths": rate_from_matches(lengths, "lengths"),
            "match_rates": rate_from_matches(lengths, "rates"),
        }
        rows.append({"characters": size, **rates})
    return {"english_compression": pd.DataFrame(rows)}
