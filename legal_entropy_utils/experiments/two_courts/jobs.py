"""The jobs: a corpus's learning curves with its kinds of token, and a period's bits."""

from itertools import compress, product, starmap

import numpy as np
import pandas as pd
from pyppmd import Ppmd7Encoder

from legal_entropy_utils.experiments.held_out.scoring import Scored, Scorer, Unit
from legal_entropy_utils.experiments.two_courts.settings import TOKEN_KINDS, TwoCourtsSettings
from legal_entropy_utils.runner.jobs import Tables
from legal_entropy_utils.sampling.folds import Fold, capacity, draw_spans, size_of, stretch_folds
from legal_entropy_utils.sampling.prepared import Corpus
from legal_entropy_utils.text.citations import PLACEHOLDER, mask_citations
from legal_entropy_utils.text.pieces import Pieces

_PPMD_ORDER, _PPMD_MEMORY, _BLOCK_WORDS = 8, 256 << 20, 1_000
_UNITS: tuple[Unit, ...] = ("block", "document")


def measure_curves(
    corpus: Corpus, settings: TwoCourtsSettings, function_words: list[str], seed: int
) -> Tables:
    """The same test passages at every size that the corpus has, and by kind at the largest."""
    scorer, rows, kinds = Scorer.of(corpus), [], []
    folds = _folds(scorer, settings.test_words, seed)
    sizes = [words for words in settings.sizes if words <= capacity(folds)]
    for words, unit in product(sizes, _UNITS):
        for fold, scored in zip(folds, scorer.score(folds, words, seed, unit), strict=True):
            rows.append(row := {"corpus": corpus.name, "unit": unit, **scored.row})
            test = list(starmap(scorer.pieces.text, scorer.tokens_in(fold.test)))
            # PPMd is the slower model by far, so it takes every second fold.
            if unit == "block" and scored.row["fold"] % 2 == 0:
                train = "".join(starmap(scorer.pieces.text, scored.training))
                row["ppmd_bits"] = ppmd_bits(train, "".join(test))
            if unit == "block" and words == max(settings.sizes):
                sums = _by_kind(scorer.pieces, scored, test, corpus.language, function_words)
                kinds.append(sums.assign(corpus=corpus.name, fold=row["fold"]))
    tables = {"learning_curves": pd.DataFrame(rows)}
    return tables | {"token_kinds": pd.concat(kinds)} if kinds else tables


def measure_period(
    corpus: Corpus, years: tuple[int, int], settings: TwoCourtsSettings, seed: int
) -> Tables:
    """The documents from the first of these years to the last, as a corpus of their own."""
    inside = pd.to_numeric(corpus.documents["date"].str[:4]).between(*years)
    scorer = Scorer(Pieces.of(map(bytes.decode, compress(corpus.document_bytes(), inside))))
    folds = _folds(scorer, settings.test_words, seed)
    rows = pd.DataFrame(s.row for s in scorer.score(folds, settings.period_words, seed, "block"))
    return {"period_bits": rows.assign(corpus=corpus.name, period="{}–{}".format(*years))}


def ppmd_bits(train: str, test: str) -> int:
    """The bits by which `test` lengthens PPMd's code for `train`."""
    encoder = Ppmd7Encoder(_PPMD_ORDER, _PPMD_MEMORY)
    encoder.encode(train.encode())
    return 8 * len(encoder.encode(test.encode()) + encoder.flush())


def cited(text: str, language: str) -> np.ndarray:
    """Which characters `mask_citations` replaces."""
    inside, end = np.ones(len(text), bool), 0
    for masked in mask_citations(text, language).split(PLACEHOLDER):
        # Masking may add brackets and spaces beside a placeholder.
        start = text.index(kept := masked.strip("() "), end)
        inside[start : (end := start + len(kept))] = False
    return inside


def _folds(scorer: Scorer, test_words: int, seed: int) -> list[Fold]:
    """The usual folds, each tested on random blocks of its stretch."""
    random, cuts = np.random.default_rng(seed), np.arange(0, len(scorer.pieces.words), _BLOCK_WORDS)
    return [
        Fold(draw_spans(test, cuts, min(test_words, size_of(test)), random), pool)
        for test, pool in stretch_folds(scorer.pieces.word_bounds)
    ]


def _by_kind(
    pieces: Pieces, scored: Scored, test: list[str], language: str, function_words: list[str]
) -> pd.DataFrame:
    tokens = pd.Series(np.array(pieces.types, object)[pieces.ids[scored.places]])
    characters = pieces.characters[scored.places]
    in_citation = np.concatenate([cited(text, language) for text in test])
    citation = in_citation[characters.cumsum() - 1] | tokens.str.isdigit()
    kinds = [scored.repeated, citation, scored.unseen, tokens.str.lower().isin(function_words)]
    sizes = pd.DataFrame({"bits": scored.bits, "characters": characters})
    return sizes.groupby(kinds).sum().reset_index(names=list(TOKEN_KINDS))
