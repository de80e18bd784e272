"""Context entropy without a model: counted in a text, and known for a synthetic source."""

import numpy as np
from scipy import sparse
from scipy.special import entr

from legal_entropy_utils.encoded import Encoded

_SENTENCES_AT_ONCE = 200_000


def counted_context_entropy(corpus: Encoded, window: int) -> np.ndarray:
    """The plug-in entropy in bits of each type's neighbours.

    Distances weigh as word2vec's shrinking window weighs them: `window` for the nearest, down
    to 1 for the farthest. Small counts bias the result downwards.
    """
    size = len(corpus.types)
    pairs = sparse.csr_array((size, size))
    for first in range(0, len(corpus), _SENTENCES_AT_ONCE):
        part = corpus.take(np.arange(first, min(first + _SENTENCES_AT_ONCE, len(corpus))))
        sentence = np.repeat(np.arange(len(part)), part.lengths)
        for distance in range(1, window + 1):
            left = np.flatnonzero(sentence[:-distance] == sentence[distance:])
            weights = np.full(len(left), window + 1.0 - distance)
            places = part.ids[left], part.ids[left + distance]
            pairs += sparse.csr_array((weights, places), shape=(size, size))
    pairs = (pairs + pairs.T).tocoo()
    shares = pairs.data / pairs.sum(axis=1)[pairs.row]
    return np.bincount(pairs.row, entr(shares), minlength=size) / np.log(2)


def graded_chain(states: int) -> np.ndarray:
    """Symmetric weights of a synthetic random walk whose steps have about 1 to 6 bits of entropy.

    States lie on a line and step to their neighbours, narrowly at one end and widely at the
    other. Symmetry makes the walk reversible: what precedes a state is spread as what follows.
    """
    spread = np.geomspace(0.5, 20, states)
    variance = np.outer(spread, spread)
    distance = np.subtract.outer(np.arange(states), np.arange(states))
    return np.exp(-(distance**2) / (2 * variance)) / np.sqrt(variance)


def window_entropy(weights: np.ndarray, window: int) -> np.ndarray:
    """The true entropy in bits of each state's neighbours within a shrinking window."""
    step = weights / weights.sum(axis=1, keepdims=True)
    contexts = sum(
        (window + 1 - distance) * np.linalg.matrix_power(step, distance)
        for distance in range(1, window + 1)
    )
    return entr(contexts / np.sum(contexts, axis=1, keepdims=True)).sum(axis=1) / np.log(2)
