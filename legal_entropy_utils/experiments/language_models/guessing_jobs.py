"""The jobs in which a model plays the guessing game on the Gutenberg texts."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from pydantic import BaseModel, ConfigDict

from legal_entropy_utils.errors import InputError
from legal_entropy_utils.experiments.gutenberg import gutenberg_books
from legal_entropy_utils.measures.causal_model import CausalModel, TokenGuesser
from legal_entropy_utils.measures.guessing import Guesser, play, play_text, rank_counts
from legal_entropy_utils.measures.pretrained import Precision
from legal_entropy_utils.runner.jobs import Tables
from legal_entropy_utils.sampling.prepared import Files
from legal_entropy_utils.text.alphabet import to_shannon_alphabet


class Design(BaseModel):
    """Passages drawn at random, and the context lengths at which each is guessed."""

    model_config = ConfigDict(frozen=True)

    passages: int
    # Each length as it is reported, with the lengths that are pooled under it.
    contexts: dict[int, list[int]]
    # Passages are dealt into independent batches, over which intervals are taken.
    batches: int
    seed: int

    @property
    def length(self) -> int:
        """Characters in a passage."""
        return max(map(max, self.contexts.values())) + 1


class Passage(NamedTuple):
    """A stretch of a book in Shannon's alphabet."""

    book: str
    start: int
    text: str


def shannon_books(files: Files) -> dict[str, str]:
    """Each book in Shannon's alphabet."""
    return {name: to_shannon_alphabet(text) for name, text in gutenberg_books(files).items()}


def draw_passages(books: Mapping[str, str], design: Design) -> list[Passage]:
    """Independent passages, with every start in the collection equally likely."""
    names = list(books)
    room = np.array([max(0, len(books[name]) - design.length + 1) for name in names])
    if not room.any():
        raise InputError(f"No book has the {design.length:,} characters that a passage needs.")
    random = np.random.default_rng([design.seed, design.length])
    chosen = random.choice(len(names), design.passages, p=room / room.sum())
    return [
        Passage(names[book], start, books[names[book]][start : start + design.length])
        for book, start in zip(chosen, random.integers(room[chosen]).tolist(), strict=True)
    ]


def guess_passages(
    guesser: Guesser, passages: Sequence[Passage], design: Design, batches: Sequence[int]
) -> pd.DataFrame:
    """A row for each position that these batches hold."""
    rows = [
        (number % design.batches, number, passage.book, context, length)
        for number, passage in enumerate(passages)
        if number % design.batches in batches
        for context, lengths in design.contexts.items()
        for length in lengths
    ]
    contexts = [passages[number].text[:length] for _, number, _, _, length in rows]
    answers = [passages[number].text[length] for _, number, _, _, length in rows]
    ranks, bits, entropies = play(guesser, contexts, answers)
    positions = pd.DataFrame(rows, columns=["batch", "passage", "book", "context", "length"])
    return positions.assign(rank=ranks, bits=bits, entropy=entropies, positions=1)


def summarise(positions: pd.DataFrame, model: str, prefix: str, by_book: bool) -> Tables:
    """Sums and rank counts for each context length and batch, and if asked for each passage."""
    groups = positions.groupby(["context", "batch"])
    sums = groups[["positions", "bits", "entropy"]].sum()
    counts = np.array([rank_counts(group["rank"]) for _, group in groups])
    ranks = pd.DataFrame(counts, sums.index, [f"rank_{rank}" for rank in range(1, 28)])
    tables = {f"{prefix}_guessing": sums.join(ranks)}
    if by_book:
        passages = positions.groupby(["passage", "book"])
        tables[f"{prefix}_guessing_books"] = passages[["positions", "bits"]].sum()
    return {name: _labelled(table.reset_index(), model) for name, table in tables.items()}


def guess_own_passages(guesser: Guesser, texts: Mapping[str, str], model: str) -> pd.DataFrame:
    """A row for each character of the book's own passages."""
    tables = []
    for title, text in texts.items():
        ranks, bits, _ = play_text(guesser, to_shannon_alphabet(text))
        columns = {"passage": title, "position": range(len(ranks)), "rank": ranks, "bits": bits}
        tables.append(pd.DataFrame(columns))
    return _labelled(pd.concat(tables, ignore_index=True), model)


def _labelled(table: pd.DataFrame, model: str) -> pd.DataFrame:
    return table.round(3).assign(model=model)[["model", *table.columns]]


def neural_guessing(
    files: Files,
    model: str,
    precision: Precision,
    design: Design,
    batches: list[int],
    own_passages: dict[str, str] | None = None,
) -> Tables:
    """A causal model guesses some batches. With `own_passages`, it makes the detailed tables."""
    network = CausalModel(model, precision)
    guesser = TokenGuesser(network)
    positions = guess_passages(
        guesser, draw_passages(shannon_books(files), design), design, batches
    )
    tables = summarise(positions, model, "lm", by_book=own_passages is not None)
    if own_passages is not None:
        tables["lm_guessing_passages"] = guess_own_passages(guesser, own_passages, model)
        about = {
            "model": model,
            "parameters": network.parameters,
            "vocabulary": len(network.tokens),
            "precision": network.precision,
        }
        tables["lm_models"] = pd.DataFrame([about])
    return tables
