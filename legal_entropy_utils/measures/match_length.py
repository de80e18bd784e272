"""The entropy rate from how far a sequence repeats its own past."""

import numpy as np
from pydivsufsort import longest_previous_factor

from legal_entropy_utils.errors import InputError
from legal_entropy_utils.measures.shannon import Symbols, number_symbols


def match_lengths(symbols: Symbols) -> np.ndarray:
    """At each position, one more than the longest string there that also starts earlier."""
    ids = number_symbols(symbols)
    if len(ids) < 2:
        raise InputError("Match lengths need two symbols or more.")
    return longest_previous_factor(ids.astype(np.min_scalar_type(ids.max()))) + 1


def rate_from_matches(lengths: np.ndarray, average: str = "rates") -> float:
    """Bits per symbol from match lengths. See `entropy_rate`."""
    # The first symbol has no past to match.
    lengths, log_positions = lengths[1:], np.log2(np.arange(2, len(lengths) + 1))
    if average == "lengths":
        return float(1 / np.mean(lengths / log_positions))
    if average == "rates":
        return float(np.mean(log_positions / lengths))
    raise InputError(f"Unknown average {average!r}. The known ones are: lengths, rates.")


def entropy_rate(symbols: Symbols, average: str = "rates") -> float:
    """Estimate the entropy rate from the lengths of the strings that a sequence repeats.

    This is the increasing-window match-length estimator. It converges slowly, and it is neither
    an upper nor a lower bound.

    Parameters
    ----------
    symbols : str, bytes or iterable
        The sequence, of at least two symbols. A string is read as characters.
    average : {"rates", "lengths"}, default "rates"
        "rates" inverts each match length and then averages (Gao, Kontoyiannis and Bienenstock
        2008). "lengths" averages first (Kontoyiannis et al. 1998), so that one duplicated
        document can halve the estimate.

    Returns
    -------
    float
        The entropy rate, in bits per symbol.

    Examples
    --------
    A fair coin has an entropy rate of 1 bit per toss, which the estimate approaches slowly.

    >>> import numpy as np
    >>> tosses = np.random.default_rng(0).integers(2, size=10_000)
    >>> round(entropy_rate(tosses), 1)
    0.9
    """
    return rate_from_matches(match_lengths(symbols), average)
