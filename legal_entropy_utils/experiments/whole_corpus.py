"""The jobs that count and compress a corpus, and need no model."""

import numpy as np
import pandas as pd

from legal_entropy_utils.measures.compression import (
    FIXED_BYTES,
    inverse_compression_ratio,
)
from legal_entropy_utils.runner.jobs import Tables
from legal_entropy_utils.sampling.prepared import Corpus


def measure_text(corpus: Corpus) -> Tables:
    """Sizes, and gzip on the whole corpus, on each document and on each document's prefix."""
    ratios = [
        (
            inverse_compression_ratio(text),
            inverse_compression_ratio(text[:FIXED_BYTES]) if len(text) >= FIXED_BYTES else np.nan,
        )
        for text in corpus.document_bytes()
    ]
    documents = corpus.documents[["id", "date", "bytes", "words"]].copy()
    documents[["gzip_ratio", "gzip_ratio_fixed"]] = ratios
    summary = {
        "corpus": corpus.name,
        "language": corpus.language,
        "documents": len(documents),
        "sentences": len(corpus.sentences),
        "words": corpus.words,
        "word_types": len(corpus.sentences.types),
        "bytes": len(corpus.text),
        "gzip_ratio": inverse_compression_ratio(corpus.text.tobytes()),
    }
    return {"summary": pd.DataFrame([summary]), "documents": documents.assign(corpus=corpus.name)}
