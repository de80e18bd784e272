"""Shannon's entropy and the divergences: of distributions, and estimated from counts of symbols."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import entr, rel_entr

from legal_entropy_utils.encoded import Encoded
from legal_entropy_utils.errors import InputError

Symbols = Iterable[Hashable] | np.ndarray


def code_points(text: str) -> np.ndarray:
    """The Unicode number of each character."""
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)


def number_symbols(symbols: Symbols) -> np.ndarray:
    """Number the symbols 0, 1, ... as they first appear: characters, bytes, words or integers."""
    if isinstance(symbols, str):
        symbols = code_points(symbols)
    elif isinstance(symbols, bytes | bytearray):
        symbols = np.frombuffer(symbols, np.uint8)
    if not isinstance(symbols, np.ndarray):
        return Encoded.of([symbols]).ids.astype(np.int64)  # type: ignore[list-item]
    if symbols.ndim != 1:
        raise InputError(f"Symbols must be one sequence, not an array of shape {symbols.shape}.")
    return pd.factorize(symbols, use_na_sentinel=False)[0].astype(np.int64, copy=False)


def normalise(weights: ArrayLike) -> np.ndarray:
    """Counts or probabilities, scaled to sum to one along the last axis."""
    values = np.asarray(weights, dtype=np.float64)
    totals = values.sum(axis=-1, keepdims=True)
    if (values < 0).any() or not (np.isfinite(totals) & (totals > 0)).all():
        raise InputError("Weights must be finite and not negative, and one must be above zero.")
    return values / totals


def entropy(weights: ArrayLike) -> float:
    """The entropy in bits of the distribution with these counts or probabilities."""
    return float(entr(normalise(np.ravel(weights))).sum() / np.log(2))


def miller_madow(counts: ArrayLike) -> float:
    """The plug-in entropy in bits, plus the leading term of its bias (Miller 1955)."""
    counts = np.asarray(counts)
    return entropy(counts) + float((np.count_nonzero(counts) - 1) / (2 * counts.sum() * np.log(2)))


def chao_shen(counts: ArrayLike) -> float:
    """The entropy in bits, adjusted for the sample's coverage (Chao and Shen 2003)."""
    counts = np.asarray(counts)
    shares, size = normalise(counts)[counts > 0], counts.sum()
    # A sample of nothing but singletons would have no coverage at all.
    singletons = min(np.count_nonzero(counts == 1), size - 1)
    probabilities = shares * (1 - singletons / size)
    chance_to_appear = 1 - (1 - probabilities) ** size
    return float((probabilities * np.log2(1 / probabilities) / chance_to_appear).sum())


ESTIMATORS: dict[str, Callable[[ArrayLike], float]] = {
    "plug-in": entropy,
    "miller-madow": miller_madow,
    "chao-shen": chao_shen,
}


def word_entropy(words: Symbols, method: str = "plug-in") -> float:
    """Estimate the unigram entropy: that of the word frequencies, ignoring word order.

    Parameters
    ----------
    words : iterable
        The words of a text, such as `text.split()`. A single string is refused.
    method : {"plug-in", "miller-madow", "chao-shen"}, default "plug-in"
        The estimator. The plug-in estimate is too low in small samples, and the other two
        correct for the words that the sample misses.

    Returns
    -------
    float
        The entropy, in bits per word.

    Examples
    --------
    >>> words = "the court the appeal".split()
    >>> word_entropy(words)
    1.5
    >>> round(word_entropy(words, "miller-madow"), 2)
    1.86
    """
    if isinstance(words, str):
        raise InputError("Pass a list of words, such as text.split(), not one string.")
    if method not in ESTIMATORS:
        raise InputError(f"Unknown method {method!r}. The known ones are: {', '.join(ESTIMATORS)}.")
    if isinstance(words, np.ndarray):
        counts = np.bincount(number_symbols(words))
    else:
        counts = np.fromiter(Counter(words).values(), np.int64)
    if not len(counts):
        raise InputError("There are no words to measure.")
    return ESTIMATORS[method](counts)


def _distributions(p: ArrayLike, q: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    if np.shape(p) != np.shape(q):
        raise InputError("Both distributions must list the same outcomes, in the same order.")
    return normalise(p), normalise(q)


def kullback_leibler_terms(p: ArrayLike, q: ArrayLike, smoothing: float = 0) -> np.ndarray:
    """Each outcome's part of D(p || q), from counts or probabilities.

    An outcome that only `p` has makes it infinite. `smoothing` prevents that: it is the weight
    with which each distribution is mixed with the mean of the two.
    """
    if not 0 <= smoothing <= 1:
        raise InputError(f"Smoothing must be from 0 to 1, not {smoothing}.")
    p, q = _distributions(p, q)
    shared = smoothing * (p + q) / 2
    return rel_entr((1 - smoothing) * p + shared, (1 - smoothing) * q + shared) / np.log(2)


def jensen_shannon_terms(p: ArrayLike, q: ArrayLike) -> np.ndarray:
    """Each outcome's part of the Jensen-Shannon divergence, which lies from 0 to 1 bit."""
    p, q = _distributions(p, q)
    mean = (p + q) / 2
    return (kullback_leibler_terms(p, mean) + kullback_leibler_terms(q, mean)) / 2
