"""Which tokens the results may show: those that are spread through a corpus, unlike a party's name.

The pieces of a case stand mostly side by side in a `HeldOutCorpus`, however they were filed. So a
few stretches of that order hold nearly all the documents that use one case's names.
"""

import numpy as np
import pandas as pd

from legal_entropy_utils.encoded import Encoded
from legal_entropy_utils.sampling.folds import STRETCH_WORDS
from legal_entropy_utils.sampling.prepared import Corpus

# One case may fill a third of a corpus, and at most eight stretches: hardly any decision is longer.
_PARTS, _LONG_CASE = 3, 8
# The other pieces of a case may stray to any place in the order.
_TOGETHER = 0.75
# A third's own words have ten uses in it and none elsewhere. In the longest decisions of six
# courts, however they were cut, such words made up under 0.5% of some third.
_FREQUENT, _OWN_SHARE = 10, 0.006


def is_spread(corpus: Corpus, documents: Encoded | None = None) -> np.ndarray:
    """For each type, whether it is spread too widely to belong to one case.

    It is not if a few stretches hold three quarters of the documents that use it. For a word that
    could be a name, those are as many as one case may fill. For any other token, they are two.

    Parameters
    ----------
    corpus
        Gives the order of the documents, and by default their tokens.
    documents
        Other tokens of the same documents, such as phrases, in the order of the prepared corpus.
    """
    own = corpus.tokenised.selected(corpus.measured)
    text = own.text if documents is None else documents.take(own.numbers)
    length = np.clip(len(own.text.words) // (_PARTS * _LONG_CASE), 1, STRETCH_WORDS)
    # A stated case lies wholly in the stretch in which it starts.
    stretches = own.text.word_bounds[np.searchsorted(own.cases, own.cases)] // length
    used = [pd.unique(ids) for ids in np.split(text.ids, text.bounds[1:-1])]
    uses = {"type": np.concatenate(used), "stretch": np.repeat(stretches, list(map(len, used)))}
    # For each type, how many documents use it in each stretch, the fullest stretch first.
    users = pd.DataFrame(uses).value_counts()
    types, ranks = users.index.get_level_values("type"), users.groupby("type").cumcount()

    count = len(set(stretches))
    one_case = count if may_be_one_case(corpus) else np.clip(count // _PARTS, 2, _LONG_CASE)
    few = np.where(_could_be_names(text), one_case, 2)
    within = np.bincount(types, users * (ranks < few[types]), len(text.types))
    return within < _TOGETHER * np.bincount(types, users, len(text.types))


def may_be_one_case(corpus: Corpus) -> bool:
    """Whether one case may fill over a third of a corpus, so that its names seem to be spread.

    Its size, its stated cases or its dates can rule that out, or each third having its own words.
    """
    own = corpus.tokenised.selected(corpus.measured)
    text, dates = own.text, corpus.documents["date"].iloc[own.numbers]
    is_large = len(text.words) >= _PARTS * _LONG_CASE * STRETCH_WORDS
    by_date = np.bincount(pd.factorize(dates)[0], np.diff(text.word_bounds))
    is_stated = None not in corpus.stated[: len(text)]
    if is_large or is_stated or by_date.max() <= len(text.words) / _PARTS:
        return False
    thirds = np.arange(1, _PARTS) * len(text.words) / _PARTS
    cuts = text.word_bounds[abs(text.word_bounds[:, None] - thirds).argmin(axis=0)]
    parts = np.split(text.ids[text.words], cuts)
    counts = np.array([np.bincount(part, minlength=len(text.types)) for part in parts])
    is_own = (counts == counts.sum(axis=0)) & (counts >= _FREQUENT)
    return bool(((counts * is_own).sum(axis=1) <= _OWN_SHARE * counts.sum(axis=1)).any())


def _could_be_names(text: Encoded) -> np.ndarray:
    """Which types are words that are mostly not in lower case. Without capitals, any word is."""
    types, counts = pd.Series(text.types, dtype=object), pd.Series(text.counts())
    is_word, lower = types.str[0].str.isalpha().to_numpy(bool), types.str.lower()
    if lower.equals(types):
        return is_word
    capitalised = is_word & ~types.str.islower().to_numpy(bool)
    balance = counts.where(capitalised, -counts).groupby(lower).transform("sum")
    return capitalised & (balance > 0).to_numpy()
