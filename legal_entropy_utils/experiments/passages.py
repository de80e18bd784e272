"""Running text for a report that asks for it: stock passages, and the extreme documents."""

import numpy as np
import pandas as pd

from legal_entropy_utils.measures.repeats import RUN_WORDS
from legal_entropy_utils.sampling.held_out_corpus import HeldOutCorpus
from legal_entropy_utils.text.tokenised import TokenisedText

_CANDIDATES, _LISTED, _LONGEST_WORDS, _SHOWN_TOKENS = 30, 10, 90, 150


def repeated_passages(corpus: HeldOutCorpus, shared: np.ndarray) -> pd.DataFrame:
    """The passages that most documents have. `shared` counts them for the run at each word."""
    tokens, runs, left = corpus.text, corpus.runs, shared.copy()
    rows: list[tuple[str, int]] = []
    # Runs match whatever their numbers and signs, so some have no wording that is shared.
    while len(rows) < _CANDIDATES and left.max(initial=0) > 1:
        places = tokens.words[runs == runs[left.argmax()]]
        start, end, documents = _commonest_wording(tokens, places)
        rows.append((tokens.written(start, end).strip(), documents))
        first, last = np.searchsorted(tokens.words, np.array([start, end], np.int32))
        left[np.isin(runs, runs[max(first - RUN_WORDS + 1, 0) : last])] = 0
    listed = pd.DataFrame(rows, columns=["passage", "documents"]).astype({"documents": int})
    return listed[listed["documents"] > 1].nlargest(_LISTED, "documents")


def _commonest_wording(tokens: TokenisedText, places: np.ndarray) -> tuple[int, int, int]:
    """The span of a passage around the run at these places, and the documents that have all of it.

    The passage grows by its commonest next token, for as long as most of the documents that have
    the run's commonest wording go on with it.
    """
    owners = np.searchsorted(tokens.bounds, places, side="right") - 1
    have_it, edges, words, enough = np.ones(len(places), bool), {1: 0, -1: 0}, 0, 0.0
    for step in edges:
        agree, offset = have_it.copy(), 0 if step > 0 else -1
        while words < _LONGEST_WORDS:
            at = places + offset
            agree &= (tokens.bounds[owners] <= at) & (at < tokens.bounds[owners + 1])
            commonest = np.bincount(tokens.ids[at[agree]], minlength=1).argmax()
            agree[agree] = tokens.ids[at[agree]] == commonest
            if (documents := len(set(owners[agree]))) <= enough:
                break
            # A passage starts and ends with a word.
            if tokens.word_types[commonest]:
                have_it, edges[step], words = agree.copy(), offset, words + 1
                enough = max(documents / 2, 1) if words == RUN_WORDS else enough
            offset += step
    place = places[have_it][0]
    return place + edges[-1], place + edges[1] + 1, len(set(owners[have_it]))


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
