"""Each token's bits under a model of other decisions, fold by fold."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd

from legal_entropy_utils.encoded import Encoded, bounds_of, spans
from legal_entropy_utils.errors import InputError
from legal_entropy_utils.measures.held_out import spell, token_bits
from legal_entropy_utils.measures.repeats import inside_runs, number_runs
from legal_entropy_utils.sampling.draws import STRETCH_WORDS
from legal_entropy_utils.sampling.folds import Fold, draw_spans, size_of
from legal_entropy_utils.sampling.prepared import Corpus
from legal_entropy_utils.text.pieces import Pieces
from legal_entropy_utils.text.preprocessing import checked_texts

# What the training text is drawn in: stretches, blocks of 1,000 words, or whole documents.
Unit = Literal["stretch", "block", "document"]


def surprisal(train: Iterable[str], test: Iterable[str]) -> pd.DataFrame:
    """The bits that a model of the texts in `train` needs for each token of those in `test`.

    A row has the `document`'s position in `test`, the `token`, its `bits`, and the `characters`
    that it stands for, with the white space before it as one. Tokens are runs of letters, and
    single digits and signs. The model is a word 5-gram with modified Kneser-Ney smoothing, which
    spells the words that it has not seen. Each text is read from its own start.
    """
    learnt, asked = list(checked_texts(train, "train")), list(checked_texts(test, "test"))
    pieces = Pieces.of([*learnt, *asked])
    bounds, cut = pieces.bounds[len(learnt) :], pieces.bounds[len(learnt)]
    if not cut:
        raise InputError("`train` has no text to learn from.")
    known = Encoded(pieces.ids[:cut], pieces.bounds[: len(learnt) + 1], pieces.types)
    unknown = Encoded(pieces.ids[cut:], bounds - cut, pieces.types)
    return pd.DataFrame(
        {
            "document": np.repeat(np.arange(len(asked)), unknown.lengths),
            "token": pd.array(pieces.types, dtype="str").take(unknown.ids),
            "bits": token_bits(known, unknown, spell(pieces.types)),
            "characters": pieces.characters[cut:],
        }
    )


class Scored(NamedTuple):
    """A fold's tokens, by their `places` in the corpus's pieces."""

    places: np.ndarray
    bits: np.ndarray
    # Inside a run of eight words that the training text has; not in the training text at all.
    repeated: np.ndarray
    unseen: np.ndarray
    # The spans of tokens that the model was trained on.
    training: np.ndarray
    # A row of `held_out.csv`, which `analysis.level` reads.
    row: dict[str, float]


@dataclass(eq=False)
class Scorer:
    """A corpus in pieces, with what all its folds share."""

    pieces: Pieces

    @staticmethod
    def of(corpus: Corpus) -> "Scorer":
        """A prepared corpus's scorer, which is made once and kept with it."""
        if "scorer" not in vars(corpus):
            vars(corpus)["scorer"] = Scorer(Pieces.of(map(bytes.decode, corpus.document_bytes())))
        return vars(corpus)["scorer"]

    @cached_property
    def spellings(self) -> Encoded:
        """The bytes of each type."""
        return spell(self.pieces.types)

    @cached_property
    def runs(self) -> np.ndarray:
        """The run that starts at each word, whatever its case and its digits and signs."""
        pieces = self.pieces
        folded = pd.factorize(np.array([token.lower() for token in pieces.types], object))[0]
        return number_runs(folded.astype(np.int32)[pieces.ids[pieces.words]], pieces.word_bounds)

    def score(
        self, folds: Sequence[Fold], words: int, seed: int, unit: Unit = "stretch"
    ) -> Iterator[Scored]:
        """Score each fold with a model of `words` random words of its pool."""
        pieces, random = self.pieces, np.random.default_rng([seed, words])
        step = {"stretch": STRETCH_WORDS, "block": 1_000, "document": 0}[unit]
        cuts = np.arange(0, len(pieces.words), step) if step else pieces.word_bounds
        for number, fold in enumerate(folds):
            drawn = draw_spans(fold.pool, cuts, words, random)
            training, (places, test) = self.tokens_in(drawn), self._take(self.tokens_in(fold.test))
            train = self._take(training)[1]
            bits = token_bits(train, test, self.spellings)
            repeated, characters = (
                self._repeated(drawn, fold.test, places),
                pieces.characters[places],
            )
            row = {
                "words": words,
                "fold": number,
                "pool_words": size_of(fold.pool),
                "test_words": size_of(fold.test),
                "characters": int(characters.sum()),
                "bits": bits.sum(),
                "fresh_words": size_of(fold.test) - int(repeated[self.is_word(places)].sum()),
                "fresh_characters": int(characters[~repeated].sum()),
                "fresh_bits": bits[~repeated].sum(),
            }
            yield Scored(places, bits, repeated, train.counts()[test.ids] == 0, training, row)

    def is_word(self, places: np.ndarray) -> np.ndarray:
        """Which of these tokens are words."""
        return self.pieces.word_types[self.pieces.ids[places]]

    def tokens_in(self, word_spans: np.ndarray) -> np.ndarray:
        """Spans of words as spans of tokens. Signs go with the word before, within a document."""
        pieces = self.pieces
        document = np.searchsorted(pieces.word_bounds, word_spans)
        at_word = pieces.words[np.minimum(word_spans, len(pieces.words) - 1)]
        places = np.where(
            pieces.word_bounds[document] == word_spans, pieces.bounds[document], at_word
        )
        return np.where(word_spans == len(pieces.words), len(pieces.ids), places)

    def _take(self, token_spans: np.ndarray) -> tuple[np.ndarray, Encoded]:
        lengths = np.diff(token_spans).ravel()
        places = spans(token_spans[:, 0], lengths)
        return places, Encoded(self.pieces.ids[places], bounds_of(lengths), self.pieces.types)

    def _repeated(self, drawn: np.ndarray, test: np.ndarray, places: np.ndarray) -> np.ndarray:
        seen = np.zeros(len(self.runs) + 1, bool)
        for start, end in drawn.tolist():
            seen[self.runs[start:end]] = True
        seen[-1] = False
        inside = inside_runs(seen[self.runs[spans(test[:, 0], np.diff(test).ravel())]])
        # A digit or sign is inside if the words on both sides of it are.
        is_word, padded = self.is_word(places), np.concatenate([[False], inside, [False]])
        before = np.cumsum(is_word)
        return padded[before] & (is_word | padded[before + 1])
