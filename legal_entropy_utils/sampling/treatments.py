"""What an experiment does to a sample before a model is trained on it."""

from collections.abc import Iterator

import numpy as np
from stop_words import get_stop_words

from legal_entropy_utils.encoded import Encoded
from legal_entropy_utils.sampling.draws import (
    Draw,
    sample_sentences,
    sample_text,
    sentences_for,
    shuffled_sentences,
)
from legal_entropy_utils.sampling.prepared import Corpus
from legal_entropy_utils.text.citations import mask_citations
from legal_entropy_utils.text.tokens import token_sentences

_SENTENCES_AT_ONCE = 2_000


def treated_sample(corpus: Corpus, draw: Draw, treatment: str) -> Encoded:
    """The draw's sample after the treatment.

    Dropping repeats and masking citations read on until the sample is at full size again, since
    a smaller sample would differ for that reason alone. Stop words are a setting of the model:
    it sees the same passages without them.
    """
    if treatment in ("deduplicated", "masked"):
        rewrite = _without_repeats if treatment == "deduplicated" else _masked
        sentences = rewrite(corpus, shuffled_sentences(corpus, draw))
        sample = Encoded.of(_until(draw.words, sentences))
        return sample.take(np.arange(sentences_for(sample.lengths, draw.words)))
    sample = corpus.sentences.take(sample_sentences(corpus, draw))
    if treatment == "shuffled":
        owners = np.repeat(np.arange(len(sample)), sample.lengths)
        order = np.argsort(owners + np.random.default_rng(draw.seed).random(len(owners)) / 2)
        return Encoded(sample.ids[order], sample.bounds, sample.types)
    if treatment != "no stop words":
        raise ValueError(f"Unknown treatment {treatment!r}.")
    stop_words = set(get_stop_words(corpus.language))
    content = np.array([token.lower() not in stop_words for token in sample.types])
    return sample.keep(content[sample.ids])


def _until(words: int, sentences: Iterator[list[str]]) -> Iterator[list[str]]:
    for sentence in sentences:
        yield sentence
        words -= len(sentence)
        if words <= 0:
            return


def _batches(order: np.ndarray) -> list[np.ndarray]:
    return np.array_split(order, 1 + len(order) // _SENTENCES_AT_ONCE)


def _without_repeats(corpus: Corpus, order: np.ndarray) -> Iterator[list[str]]:
    """Repeats are judged on tokens, so two formulas that differ only in a number are one."""
    seen = set()
    for batch in _batches(order):
        for sentence in corpus.sentences.take(batch):
            if (spelt := " ".join(sentence)) not in seen:
                seen.add(spelt)
                yield sentence


def _masked(corpus: Corpus, order: np.ndarray) -> Iterator[list[str]]:
    for batch in _batches(order):
        text = sample_text(corpus, batch).decode(errors="ignore")
        for tokens, _ in token_sentences(mask_citations(text, corpus.language), corpus.language):
            yield tokens
