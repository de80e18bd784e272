"""Differences between sets of replicates, with 95% intervals."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import stdtr, stdtrit


class Estimate(NamedTuple):
    """A value with its 95% interval. `f"{estimate:.2f}"` gives all three."""

    difference: float
    low: float
    high: float

    @property
    def sign(self) -> int:
        """1 if the whole interval is above zero, -1 if it is below, and else 0."""
        return int(self.low > 0) - int(self.high < 0)

    def __format__(self, spec: str) -> str:
        value, low, high = (format(number, spec or ".2f").replace("-", "−") for number in self)
        return f"{value} (95% interval {low} to {high})"


@dataclass(frozen=True)
class Measurement:
    """A value, its variance, and the degrees of freedom of that variance."""

    value: float
    variance: float
    freedom: float

    def __add__(self, other: "Measurement") -> "Measurement":
        """The sum with an independent one, with Welch and Satterthwaite's degrees of freedom."""
        variance = self.variance + other.variance
        doubt = self.variance**2 / self.freedom + other.variance**2 / other.freedom
        freedom = variance**2 / doubt if doubt else self.freedom
        return Measurement(self.value + other.value, variance, freedom)

    def __sub__(self, other: "Measurement") -> "Measurement":
        return self + Measurement(-other.value, other.variance, other.freedom)

    def estimate(self, among: int = 1) -> Estimate:
        """With Student's 95% interval, or Bonferroni's wider one if picked from `among` many."""
        margin = float(stdtrit(self.freedom, 1 - 0.025 / among) * np.sqrt(self.variance))
        return Estimate(self.value, self.value - margin, self.value + margin)

    def p_value(self) -> float:
        """The chance of a value this far from zero, if zero were the truth."""
        if not self.variance:
            return float(self.value == 0)
        return float(2 * stdtr(self.freedom, -abs(self.value) / np.sqrt(self.variance)))

    def row(self, name: str = "value") -> dict[str, float]:
        """The value under this name, with `low` and `high` of its 95% interval."""
        return dict(zip([name, "low", "high"], self.estimate(), strict=True))


def select(replicates: pd.DataFrame, **values: object) -> pd.DataFrame:
    """The rows whose columns hold these values."""
    return replicates[np.all([replicates[name] == value for name, value in values.items()], axis=0)]


def contrast(terms: Iterable[tuple[float, pd.DataFrame]], measure: str, among: int = 1) -> Estimate:
    """A weighted sum of the means of sets of replicates.

    R samples of m words from N overlap, and the N words are themselves a sample of what the
    court writes. So a mean's variance is s² (1/R + d m / (N - m)), where s² is the variance of
    the replicates and the design effect d allows for blocks of one document being alike.
    Sets with the same seeds read the same passages, and are combined replicate by replicate.
    A contrast picked from `among` many gets Bonferroni's wider interval.
    """
    return combined(terms, measure).estimate(among)


def combined(terms: Iterable[tuple[float, pd.DataFrame]], measure: str) -> Measurement:
    """`contrast`, with its variance in place of an interval."""
    paired = defaultdict(list)
    for weight, rows in terms:
        if len(rows) < 2:
            raise ValueError("An interval needs at least two replicates of each term.")
        paired[frozenset(rows["seed"])].append((weight, rows.set_index("seed")))
    parts = []
    for group in paired.values():
        values = pd.concat([weight * rows[measure] for weight, rows in group], axis=1)
        values = values.sum(axis=1, skipna=False)
        shared = max(_shared_variance(rows) for _, rows in group)
        variance = values.var() * (1 / len(values) + shared)
        parts.append(Measurement(float(values.mean()), float(variance), len(values) - 1))
    return sum(parts[1:], start=parts[0])


def _shared_variance(rows: pd.DataFrame) -> float:
    """In units of s², the variance that more replicates cannot remove."""
    overlap = rows["words"] / (rows["population"] - rows["words"])
    return float((rows["design_effect"] * overlap).mean())


def mean_of(rows: pd.DataFrame, measure: str) -> Estimate:
    """The mean of one set of replicates."""
    return contrast([(1, rows)], measure)


def difference(a: pd.DataFrame, b: pd.DataFrame, measure: str) -> Estimate:
    """The mean of `a` minus the mean of `b`."""
    return contrast([(1, a), (-1, b)], measure)
