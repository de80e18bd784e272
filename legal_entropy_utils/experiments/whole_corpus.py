"""The jobs that count and compress a corpus, and need no model."""

import numpy as np
import pandas as pd

from legal_entropy_utils.measures.compression import (
    FIXED_BYTES,
    inverse_compression_ratio,
)
from legal_entropy_utils.runner.jobs import Tables
from legal_entropy_utils.sampling.prepared import Corpus


def measure_text(corpus: Corpus, compress: bool) -> Tables:
    """Sizes, and gzip on the whole corpus, on each document and on each document's prefix."""

    def ratio(text: bytes, least: int = 1) -> float:
        return inverse_compression_ratio(text) if compress and len(text) >= least else np.nan

    documents = corpus.documents[["id", "date", "bytes", "words"]].copy()
    documents[["gzip_ratio", "gzip_ratio_fixed"]] = [
        (ratio(text), ratio(text[:FIXED_BYTES], FIXED_BYTES)) for text in corpus.document_bytes()
    ]
    summary = {
        "corpus": corpus.name,
        "language": corpus.language,
        "documents": len(documents),
        "sentences": len(corpus.sentences),
        "words": corpus.words,
        "word_types": len(corpus.sentences.types),
        "bytes": len(corpus.text),
        "gzip_ratio": ratio(corpus.text.tobytes()),
    }
    return {"summary": pd.DataFrame([summary]), "documents": documents.assign(corpus=corpus.name)}
