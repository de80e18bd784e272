"""Equal-size samples of a corpus, without replacement: repeats would lower every entropy."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from legal_entropy_utils.encoded import bounds_of, spans
from legal_entropy_utils.sampling.folds import STRETCH_WORDS
from legal_entropy_utils.sampling.prepared import Corpus

Unit = Literal["block", "pooled", "document"]

# A corpus of a few long texts still has to show how alike its neighbouring blocks are.
_FEWEST_CLUSTERS = 20


@dataclass(frozen=True)
class Draw:
    """Which words of a corpus to take."""

    words: int
    seed: int
    unit: Unit = "block"
    block_words: int = 1_000
    # The numbers of the documents to draw from; all of them if None.
    documents: Sequence[int] | None = None
    # For "pooled": blocks come from random stretches with at least this many words in all.
    # Otherwise a larger corpus would spread its sample over more cases, and score higher.
    pool: int = 0
    # Take the next `words` words of the same shuffle: a sample that shares nothing with the first.
    twin: bool = False


def population(corpus: Corpus, draw: Draw) -> np.ndarray:
    """The numbers of the documents that the draw is made from."""
    return np.arange(len(corpus.documents)) if draw.documents is None else np.array(draw.documents)


def shuffled_sentences(corpus: Corpus, draw: Draw, lead: Corpus | None = None) -> np.ndarray:
    """The numbers of all sentences that the draw may take, in the order in which it takes them.

    A translation is cut where its `lead` is, so one seed draws the same passages from both.
    """
    random = np.random.default_rng(draw.seed)
    documents = population(corpus, draw)
    if draw.unit == "document":
        return _sentences_of(corpus, random.permutation(documents))
    sentences, cuts = _blocks(corpus, documents, draw.block_words, lead)
    blocks = np.arange(len(cuts) - 1)
    if draw.unit == "pooled":
        stretches = blocks // max(1, STRETCH_WORDS // draw.block_words)
        turn = random.permutation(stretches[-1] + 1)[stretches]
        enough = -(-draw.pool * len(blocks) // _words_in(lead or corpus, documents))
        blocks = np.argsort(turn, kind="stable")[:enough]
    order = random.permutation(blocks)
    return sentences[spans(cuts[order], np.diff(cuts)[order])]


def sample_sentences(corpus: Corpus, draw: Draw, lead: Corpus | None = None) -> np.ndarray:
    """The numbers of the sample's sentences."""
    order = shuffled_sentences(corpus, draw, lead)
    lengths = corpus.sentences.lengths
    if draw.twin:
        order = order[sentences_for(lengths[order], draw.words) :]
    return order[: sentences_for(lengths[order], draw.words)]


def sentences_for(lengths: np.ndarray, words: int) -> int:
    """How many sentences of these lengths, from the first on, fit into this many words."""
    return int(np.searchsorted(np.cumsum(lengths), words, side="right"))


def sample_text(corpus: Corpus, sentences: np.ndarray) -> bytes:
    """The UTF-8 of these sentences, with their digits, punctuation and spacing."""
    runs = np.split(sentences, np.flatnonzero(np.diff(sentences) != 1) + 1)
    offsets = corpus.sentence_offsets
    return b"".join(corpus.text[offsets[run[0]] : offsets[run[-1] + 1]].data for run in runs)


def design_effect(corpus: Corpus, draw: Draw) -> float:
    """Kish's design effect of cluster sampling, and at least 1.

    It is the variance of a mean when whole clusters are sampled, over its variance under simple
    random sampling of blocks. The clusters are documents. A pooled draw also tries stretches as
    clusters, since its documents may be single paragraphs, and takes the larger effect.
    """
    if draw.unit == "document":
        return 1.0
    residuals, document_of_block = _block_residuals(corpus, draw)
    blocks = len(residuals)
    # A clustering is given by the first block of each cluster.
    place_in_document = np.arange(blocks) - np.searchsorted(document_of_block, document_of_block)
    largest_cluster = max(1, blocks // _FEWEST_CLUSTERS)
    clusterings = [np.flatnonzero(place_in_document % largest_cluster == 0)]
    if draw.unit == "pooled":
        clusterings.append(np.arange(0, blocks, max(1, STRETCH_WORDS // draw.block_words)))
    # Both variances lack the same factor, 1 / n², which cancels.
    cluster_totals = [np.add.reduceat(residuals, firsts) for firsts in clusterings]
    cluster_variance = max(np.sum(totals**2) for totals in cluster_totals)
    simple_variance = np.sum(residuals**2)
    return max(1.0, float(cluster_variance / simple_variance)) if simple_variance else 1.0


def _block_residuals(corpus: Corpus, draw: Draw) -> tuple[np.ndarray, np.ndarray]:
    """Each block's summed deviation from the mean, and the document in which its middle lies.

    A single block has no local entropy, so its words' unigram surprisal stands in for it.
    """
    sentences, cuts = _blocks(corpus, population(corpus, draw), draw.block_words, None)
    text = corpus.sentences if draw.documents is None else corpus.sentences.take(sentences)
    cuts = np.unique(cuts)
    surprisal = -np.log2(text.counts().clip(1), dtype=np.float32)[text.ids]
    deviations = surprisal - surprisal.mean(dtype=np.float64).item()
    residuals = np.add.reduceat(deviations, text.bounds[cuts[:-1]])
    middles = sentences[(cuts[:-1] + cuts[1:]) // 2]
    return residuals, np.searchsorted(corpus.document_bounds, middles, side="right") - 1


def _words_in(corpus: Corpus, documents: np.ndarray) -> int:
    return int(corpus.documents["words"].to_numpy()[documents].sum())


def _sentences_of(corpus: Corpus, documents: np.ndarray) -> np.ndarray:
    bounds = corpus.document_bounds
    return spans(bounds[documents], np.diff(bounds)[documents])


def _blocks(
    corpus: Corpus, documents: np.ndarray, block_words: int, lead: Corpus | None
) -> tuple[np.ndarray, np.ndarray]:
    """The documents' sentences end to end, and the places among them where blocks begin and end."""
    own, leading = (
        bounds_of(side.documents["words"].to_numpy()[documents])
        for side in (corpus, lead or corpus)
    )
    marks = np.linspace(0, leading[-1], max(1, round(leading[-1] / block_words)) + 1)
    sentences = _sentences_of(corpus, documents)
    starts = bounds_of(corpus.sentences.lengths[sentences])
    return sentences, np.searchsorted(starts, np.interp(marks, leading, own))
