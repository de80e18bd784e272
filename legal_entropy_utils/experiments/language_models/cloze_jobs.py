"""The jobs in which a masked language model reads excerpts of a corpus."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from legal_entropy_utils.measures.cloze_model import MaskedModel
from legal_entropy_utils.measures.pretrained import Precision
from legal_entropy_utils.runner.jobs import Tables
from legal_entropy_utils.sampling.prepared import Corpus

# Words at each end of an excerpt that are read but not counted: the model takes an excerpt
# for a whole text, and is surprised by one that starts or stops in mid-sentence.
MARGIN = 2
# A word's first subword with a letter, its later ones, and digits and punctuation.
KINDS = ["first", "later", "other"]


def cut_excerpts(corpus: Corpus, places: Sequence[Sequence[float]], words: int) -> list[list[str]]:
    """The words at each place: a document's number, and how far through it from 0 to 1."""
    excerpts = []
    wanted = {int(document) for document, _ in places}
    documents = {
        number: data.decode().split()
        for number, data in enumerate(corpus.document_bytes())
        if number in wanted
    }
    for document, share in places:
        text = documents[int(document)]
        start = int(share * max(0, len(text) - words + 1))
        excerpts.append(text[start : start + words])
    return excerpts


def sum_excerpts(subwords: pd.DataFrame, excerpts: Sequence[Sequence[str]]) -> pd.DataFrame:
    """A row for each excerpt: its size within the margins, and sums for each kind of subword."""
    ends = np.array([len(words) - MARGIN for words in excerpts])
    inner = subwords[(subwords["word"] >= MARGIN) & (subwords["word"] < ends[subwords["text"]])]
    lettered = inner["subword"].map(lambda subword: any(map(str.isalpha, subword))).astype(bool)
    first = lettered.groupby([inner["text"], inner["word"]]).cumsum() == 1
    kinds = np.select([lettered & first, lettered], KINDS[:2], KINDS[2])

    counted = [words[MARGIN:-MARGIN] for words in excerpts]
    sums = pd.DataFrame({"excerpts": 1, "words": [len(words) for words in counted]})
    sums["characters"] = [sum(len(word) + 1 for word in words) for words in counted]
    for kind in KINDS:
        of_kind = inner[kinds == kind].groupby("text")
        totals = {
            "subwords": of_kind.size(),
            "scored": of_kind["bits"].count(),
            "bits": of_kind["bits"].sum(),
            "entropy": of_kind["entropy"].sum(),
        }
        for name, total in totals.items():
            sums[f"{name}_{kind}"] = total.reindex(sums.index, fill_value=0)
    return sums


def masked_corpus(
    corpus: Corpus,
    model: str,
    precision: Precision,
    places: list[list[float]],
    words: int,
    stride: int,
    seed: int,
) -> Tables:
    """Score excerpts of a corpus, and sum them by document."""
    excerpts = cut_excerpts(corpus, places, words + 2 * MARGIN)
    phases = np.random.default_rng(seed).integers(stride, size=len(excerpts)).tolist()
    texts = [" ".join(excerpt) for excerpt in excerpts]
    sums = sum_excerpts(MaskedModel(model, precision).score(texts, stride, phases), excerpts)
    ids = corpus.documents["id"].to_numpy()[[int(document) for document, _ in places]]
    documents = sums.groupby(ids, sort=False).sum().round(2).reset_index(names="id")
    documents.insert(0, "corpus", corpus.name)
    return {"masked_documents": documents}


def masked_example(model: str, precision: Precision, sentences: dict[str, str]) -> Tables:
    """Score every subword of the book's own example, each in a pass of its own."""
    network = MaskedModel(model, precision)
    tables = []
    for language, sentence in sentences.items():
        count = len(network.score([sentence], 1, [0]))
        scored = network.score([sentence] * count, count, range(count)).dropna()
        tables.append(scored.assign(language=language, token=scored["subword"]))
    example = pd.concat(tables)[["language", "word", "token", "bits", "entropy"]]
    return {"masked_example": example.round(3)}
