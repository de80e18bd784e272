"""Running text for a report that asks for it: stock passages, and the extreme documents."""

import numpy as np
import pandas as pd

from legal_entropy_utils.measures.repeats import RUN_WORDS
from legal_entropy_utils.sampling.held_out_corpus import HeldOutCorpus
from legal_entropy_utils.text.tokenised import TokenisedText

_LISTED, _LONGEST_WORDS, _SHOWN_TOKENS = 10, 80, 150


def repeated_passages(corpus: HeldOutCorpus, shared: np.ndarray) -> pd.DataFrame:
    """The passages that most documents have. `shared` counts them for the run at each word."""
    tokens, left = corpus.text, shared.copy()
    rows: list[tuple[str, int]] = []
    while len(rows) < _LISTED and left.max(initial=0) > 1:
        first = last = int(left.argmax())
        # A passage goes on for as long as most of those documents go on with it.
        enough = shared[first] / 2
        while first > 0 and left[first - 1] > enough and last - first < _LONGEST_WORDS:
            first -= 1
        while left[last + 1] > enough and last - first < _LONGEST_WORDS:
            last += 1
        text = tokens.written(tokens.words[first], tokens.words[last + RUN_WORDS - 1] + 1)
        rows.append((text.strip(), shared[first : last + 1].min()))
        left[np.isin(corpus.runs, corpus.runs[max(first - RUN_WORDS, 0) : last + RUN_WORDS])] = 0
    listed = pd.DataFrame(rows, columns=["passage", "documents"])
    return listed.sort_values("documents", ascending=False, kind="stable")


def shaded_passages(tokens: TokenisedText, bits: np.ndarray, documents: pd.Series) -> pd.DataFrame:
    """The middle tokens of the documents with the fewest and the most bits, a row a token."""
    rows = []
    if documents.notna().any():
        for end, number in {"most": documents.argmin(), "least": documents.argmax()}.items():
            first, last = tokens.bounds[number : number + 2]
            start = max(first, (first + last - _SHOWN_TOKENS) // 2)
            for at in range(start, min(last, start + _SHOWN_TOKENS)):
                rows.append((end, documents.index[number], tokens.written(at, at + 1), bits[at]))
    return pd.DataFrame(rows, columns=["predictable", "id", "token", "bits"])
