"""Which tokens the results may show: those that several cases use, unlike a party's name."""

import numpy as np
import pandas as pd

from legal_entropy_utils.encoded import Encoded
from legal_entropy_utils.sampling.folds import STRETCH_WORDS

FEWEST_CASES = 3
# Hardly any decision is longer, so one decision cannot reach into three stretches of this length.
_LONG_DECISION = 50_000


def used_by_several_cases(documents: Encoded, cases: np.ndarray, dates: pd.Series) -> np.ndarray:
    """For each type, whether several cases use it.

    Cases are found from the text, and the pieces of one decision may pass for several. Short
    cases that follow each other therefore count as one. A word that could be a name needs firmer
    evidence: its cases must differ in date, or lie further apart than a decision is long.

    Parameters
    ----------
    documents
        The tokens of each document.
    cases, dates
        Each document's case, numbered from 0 up, and its date if it has one.
    """
    sizes = np.bincount(cases, documents.lengths).astype(np.int64)
    starts = (np.cumsum(sizes) - sizes)[cases]
    stretch = min(STRETCH_WORDS, max(1, len(documents.ids) // 10))
    is_shared = _in_several(documents, starts // stretch)
    is_widespread = _in_several(documents, starts // _LONG_DECISION, pd.factorize(dates)[0])
    return is_shared & (is_widespread | ~_mostly_capitalised(documents))


def _in_several(documents: Encoded, *keys: np.ndarray) -> np.ndarray:
    """Which types occur in enough groups of documents, where a group agrees in all the keys."""
    users, ids, bounds = np.zeros(len(documents.types), int), documents.ids, documents.bounds
    for members in pd.Series(keys[0]).groupby(list(keys)).indices.values():
        users[pd.unique(np.concatenate([ids[bounds[at] : bounds[at + 1]] for at in members]))] += 1
    return users >= FEWEST_CASES


def _mostly_capitalised(documents: Encoded) -> np.ndarray:
    """Which types have a capital letter, in over half of the uses of their word."""
    types = pd.Series(documents.types, dtype=object)
    lower, counts = types.str.lower(), pd.Series(documents.counts())
    capitalised = lower != types
    balance = counts.where(capitalised, -counts).groupby(lower).transform("sum")
    return (capitalised & (balance > 0)).to_numpy()
