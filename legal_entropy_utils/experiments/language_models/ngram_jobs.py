"""The job in which n-gram models guess the same positions as the neural ones."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from legal_entropy_utils.experiments.language_models.guessing_jobs import (
    Design,
    Passage,
    draw_passages,
    guess_own_passages,
    guess_passages,
    shannon_books,
    summarise,
)
from legal_entropy_utils.measures.ngrams import KneserNey
from legal_entropy_utils.runner.jobs import Tables
from legal_entropy_utils.sampling.prepared import Files
from legal_entropy_utils.text.alphabet import ALPHABET


@dataclass
class _LowerOrder:
    """A model that is shown only the end of each context."""

    model: KneserNey
    order: int
    alphabet: str = ALPHABET

    def predict(self, contexts: Sequence[str]) -> np.ndarray:
        return self.model.predict([text[max(0, len(text) - self.order + 1) :] for text in contexts])


def without_passages(books: Mapping[str, str], passages: Iterable[Passage]) -> str:
    """The books as one text, with a space where a passage was cut out."""
    letters = {name: bytearray(text.encode()) for name, text in books.items()}
    for book, start, text in passages:
        letters[book][start : start + len(text)] = b" " * len(text)
    return b" ".join(b" ".join(letters.values()).split()).decode()


def ngram_guessing(
    files: Files, orders: list[int], short: Design, long: Design, own_passages: dict[str, str]
) -> Tables:
    """Models trained on the rest of the books guess every passage."""
    books = shannon_books(files)
    drawn = [(design, draw_passages(books, design)) for design in (short, long)]
    training = without_passages(books, (passage for _, some in drawn for passage in some))
    model = KneserNey(training, max(orders), ALPHABET)
    parts: list[Tables] = []
    for order in orders:
        guesser, name = _LowerOrder(model, order), f"{order}-gram"
        for design, passages in drawn:
            positions = guess_passages(guesser, passages, design, range(design.batches))
            parts.append(summarise(positions, name, "ngram", by_book=design is long))
        parts.append({"ngram_guessing_passages": guess_own_passages(guesser, own_passages, name)})
    names = dict.fromkeys(name for part in parts for name in part)
    return {name: pd.concat(part[name] for part in parts if name in part) for name in names}
