"""The course's comparisons of the study's corpora, by the measures of the paper's related work."""

from itertools import combinations_with_replacement, product

import numpy as np
import pandas as pd

from legal_entropy_utils.measures.match_length import match_lengths, rate_from_matches
from legal_entropy_utils.measures.shannon import (
    jensen_shannon_terms,
    kullback_leibler_terms,
    word_entropy,
)
from legal_entropy_utils.runner.jobs import Tables
from legal_entropy_utils.sampling.draws import Draw, sentences_for, shuffled_sentences
from legal_entropy_utils.sampling.prepared import Corpus

_LISTED_WORDS = 30
# A decade with fewer documents is a few cases, or a few wrong dates.
_FEWEST_DOCUMENTS = 20


def _draw_words(corpus: Corpus, draw: Draw) -> np.ndarray:
    """Exactly the draw's number of words, in lower case."""
    order = shuffled_sentences(corpus, draw)
    text = corpus.sentences
    enough = order[: sentences_for(text.lengths[order], draw.words) + 1]
    ids = text.take(enough).ids[: draw.words]
    used, places = np.unique(ids, return_inverse=True)
    return np.array([text.types[number].lower() for number in used], dtype=object)[places]


def _count(samples: list[np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
    """The vocabulary of all these samples of one size, and a row of counts for each sample."""
    ids, vocabulary = pd.factorize(np.concatenate(samples))
    rows = ids.reshape(len(samples), -1)
    return vocabulary, np.array([np.bincount(row, minlength=len(vocabulary)) for row in rows])


def _leading_words(
    vocabulary: np.ndarray, terms: np.ndarray, a: np.ndarray, b: np.ndarray
) -> pd.DataFrame:
    """The words with the largest terms of a divergence, and their shares on either side."""
    words = {"token": vocabulary, "bits": terms, "share_a": a / a.sum(), "share_b": b / b.sum()}
    return pd.DataFrame(words).nlargest(_LISTED_WORDS, "bits")


def _entropies(words: np.ndarray, random: np.random.Generator) -> dict[str, float]:
    row = {"plug_in": word_entropy(words), "chao_shen": word_entropy(words, "chao-shen")}
    for name, text in {"ordered": words, "shuffled": random.permutation(words)}.items():
        lengths = match_lengths(text)
        for average in ("lengths", "rates"):
            row[f"{name}_{average}"] = rate_from_matches(lengths, average)
    return row


def compare_corpora(words: int, samples: int, seed: int, **corpora: Corpus) -> Tables:
    """Word entropies of disjoint samples of each corpus, and the divergences between them."""
    random = np.random.default_rng(seed)
    draw = Draw(words=words * samples, seed=seed)
    drawn = {c.name: np.split(_draw_words(c, draw), samples) for c in corpora.values()}
    entropies = [
        {"corpus": name, "sample": number, "words": words, **_entropies(sample, random)}
        for name in drawn
        for number, sample in enumerate(drawn[name])
    ]
    divergences, leading = [], []
    for first, second in combinations_with_replacement(corpora.values(), 2):
        pair = {"corpus_a": first.name, "corpus_b": second.name}
        vocabulary, counts = _count(drawn[first.name] + drawn[second.name])
        a, b = np.split(counts, 2)
        # Each sample meets the next, so that a corpus is compared with other text of its own.
        bits = jensen_shannon_terms(a, np.roll(b, 1, axis=0)).sum(axis=1)
        divergences.append(pd.DataFrame({**pair, "sample": range(samples), "bits": bits}))
        if first is not second and first.language == second.language:
            a, b = a.sum(axis=0), b.sum(axis=0)
            terms = jensen_shannon_terms(a, b)
            leading.append(_leading_words(vocabulary, terms, a, b).assign(**pair))
    tables = {
        "corpus_entropies": pd.DataFrame(entropies),
        "corpus_divergences": pd.concat(divergences),
    }
    return tables | ({"corpus_divergence_words": pd.concat(leading)} if leading else {})


def compare_decades(corpus: Corpus, words: int, splits: int, smoothing: float, seed: int) -> Tables:
    """The KL divergence of each decade from each, and from other documents of its own."""
    random = np.random.default_rng(seed)
    documents = corpus.documents.query("date != '' and words > 0")
    decades = {
        int(digits) * 10: rows.index
        for digits, rows in documents.groupby(documents["date"].str[:3])
        if len(rows) >= _FEWEST_DOCUMENTS
    }
    if len(decades) < 2:
        return {}
    # By decade, then split, then half. The halves of a split share no document.
    halves = [
        half
        for numbers in decades.values()
        for _ in range(splits)
        for half in np.array_split(random.permutation(numbers), 2)
    ]
    words = min(words, *(int(documents["words"][half].sum()) for half in halves))
    draws = [Draw(words=words, seed=seed, documents=tuple(sorted(half))) for half in halves]
    vocabulary, counts = _count([_draw_words(corpus, draw) for draw in draws])
    by_decade = dict(zip(decades, counts.reshape(len(decades), splits, 2, -1), strict=True))
    divergences, leading = [], []
    for first, second in product(decades, repeat=2):
        pair = {"corpus": corpus.name, "decade_a": first, "decade_b": second}
        a, b = by_decade[first][:, 0], by_decade[second][:, 1]
        terms = kullback_leibler_terms(a, b, smoothing)
        row = {**pair, "split": range(splits), "words": words, "bits": terms.sum(axis=1)}
        divergences.append(pd.DataFrame(row))
        if first != second:
            top = _leading_words(vocabulary, terms.mean(axis=0), a.sum(axis=0), b.sum(axis=0))
            leading.append(top.assign(**pair))
    return {
        "decade_divergences": pd.concat(divergences),
        "decade_divergence_words": pd.concat(leading),
    }
