"""Global entropy: gzip on a whole corpus, on its documents, and on pieces of one size."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from legal_entropy_utils.experiments.equal_size import is_comparable
from legal_entropy_utils.experiments.held_out import lack, words_in
from legal_entropy_utils.experiments.method import Method
from legal_entropy_utils.measures.compression import FIXED_BYTES, inverse_compression_ratio
from legal_entropy_utils.runner.parallel import Tables, joined, parallel_map
from legal_entropy_utils.sampling.folds import stretch_folds
from legal_entropy_utils.sampling.held_out_corpus import HeldOutCorpus
from legal_entropy_utils.sampling.prepared import Corpus
from legal_entropy_utils.text.marks import plain_marks

_PIECE_WORDS, _PIECES_A_FOLD = 1_000, 20


def measure_text(corpus: Corpus, compress: bool) -> Tables:
    """A row of `summary` and the `documents`: their sizes, and their inverse gzip ratios.

    A document in another language is listed with its size, and counts for nothing else.
    """
    listed, words = corpus.documents, corpus.tokenised.document_words
    documents = listed[["id", "date", "bytes"]].assign(words=words, number=listed.index)
    count, tokens = len(corpus.measured), corpus.tokenised.selected(corpus.measured).text
    summary = {
        "corpus": corpus.name,
        "language": corpus.language,
        "documents": count,
        "sentences": len(corpus.sentences) if "words" in listed else np.nan,
        "words": len(tokens.words),
        "word_types": tokens.word_types[tokens.first_appearances()].sum(),
        "bytes": (listed["start"] + listed["bytes"]).iloc[:count].to_numpy().max(initial=0),
        "gzip_ratio": np.nan,
    }
    documents[["gzip_ratio", "gzip_ratio_fixed"]] = np.nan
    if compress:
        # The paper compresses its sources as they are typeset.
        typeset = str if corpus.about["public"] else plain_marks
        texts = [typeset(text).encode() for text in corpus.texts(corpus.measured)]
        documents.loc[: count - 1, ["gzip_ratio", "gzip_ratio_fixed"]] = [
            (_ratio(text), _ratio(text[:FIXED_BYTES], FIXED_BYTES)) for text in texts
        ]
        summary["gzip_ratio"] = _ratio(b"\n".join(texts))
    documents = documents.assign(text_language=listed["language"], corpus=corpus.name)
    return {"summary": pd.DataFrame([summary]), "documents": documents}


def _ratio(text: bytes, least: int = 1) -> float:
    return inverse_compression_ratio(text) if len(text) >= least else np.nan


def piece_replicates(corpora: Mapping[str, Corpus], method: Method) -> Tables:
    """`replicates` from short pieces, if those reach corpora that the local measure does not."""
    if "gzip_ratio" not in method.measures:
        return {}
    reached = [corpus for corpus in corpora.values() if words_in(corpus) >= 2 * _PIECE_WORDS]
    if len(reached) <= max(1, sum(is_comparable(corpus, method) for corpus in corpora.values())):
        return {}
    calls = [
        (own.name, own.tokenised, own.measured, method.seed_for(own.name), not lack(own))
        for own in reached
    ]
    return joined(parallel_map(_measure_pieces, calls))


def _measure_pieces(
    name: str, corpus: HeldOutCorpus, documents: Sequence[int], seed: int, sound: bool
) -> Tables:
    """A replicate a fold: the mean over its pieces, which have one size in every corpus.

    Where the corpus cannot show its own scatter (it is not `sound`), there is no design effect,
    and so no interval.
    """
    corpus = corpus.selected(documents)
    tokens, rows = corpus.text, []
    starts = np.arange(len(tokens.words) // _PIECE_WORDS) * _PIECE_WORDS
    folds = min(len(starts), len(stretch_folds(corpus.case_bounds())))
    for number, own in enumerate(np.array_split(starts, folds)):
        spread = own[:: -(-len(own) // _PIECES_A_FOLD)]
        spans = tokens.token_spans(np.column_stack([spread, spread + _PIECE_WORDS]))
        ratio = np.mean([inverse_compression_ratio(tokens.written(*span)) for span in spans])
        rows.append({"replicate": number, "seed": seed + number, "gzip_ratio": ratio})
    keys = {"corpus": name, "experiment": "gzip", "variant": "", "unit": "stretch"}
    sizes = {"words": _PIECE_WORDS, "population": len(tokens.words)}
    design = {**keys, **sizes, "design_effect": 1 if sound else np.nan}
    return {"replicates": pd.DataFrame([design | row for row in rows])}
