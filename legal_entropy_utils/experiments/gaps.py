"""The one table of gaps, which the chapters, the plot of all gaps and the scorecard read."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import product
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from legal_entropy_utils.analysis.comparisons import (
    Estimate,
    Observed,
    Rate,
    gap,
    observe,
    pseudo_values,
    select,
)
from legal_entropy_utils.analysis.pairs import adjustment_weights
from legal_entropy_utils.analysis.tables import (
    Measured,
    learning_curves,
    matched_bands,
    standardised,
    treated,
)
from legal_entropy_utils.catalogue import HEADLINE, LOCAL, VARIANTS, bits_column

COURT_PAIRS = (("scotus", "bgh-criminal"), ("scotus", "bgh-civil"))
_BY_TOKEN = (*LOCAL, "entropy_counted")
# Each measure's columns in the stored table.
MASKED = {"masked_surprisal": "bits", "masked_entropy": "entropy"}
# A word's first subword with a letter, its later ones, and digits and punctuation.
_SUBWORDS = ("first", "later", "other")
_SIDES = {1: "for", 0: "unclear", -1: "against"}


class Way(NamedTuple):
    """One way of measuring the corpora. `words` is 0 where they are not matched in words."""

    measure: str
    per: str
    unit: str
    words: int = 0
    variant: str = ""


# The observations of each corpus, or its one value if it was measured only once.
Levels = tuple[Way, Observed | pd.Series]


def gap_table(results: Measured, pairs: Sequence[tuple[str, str]] = COURT_PAIRS) -> pd.DataFrame:
    """The gap between two corpora, in each way in which the study measured both.

    Parameters
    ----------
    results : Results
        The results of the book's study.
    pairs : sequence of (str, str)
        The corpora to subtract. By default, each branch of the BGH from the Supreme Court.

    Returns
    -------
    DataFrame
        A row is named by `measure`, `per`, `unit` (of sampling), `words`, `variant`, `corpus_a`,
        `corpus_b` and `adjusted` (for language). `largest` marks the largest size of each such
        series. It holds the `difference` and its 95% confidence interval from `low` to `high`,
        the same as a `percent` of `corpus_a`'s own `level`, and its `side`: "for" if the interval
        is above zero, "against" if below, and else "unclear". A gap that was measured only once
        has empty bounds, and takes its side from its value.

    Examples
    --------
    >>> from legal_entropy_utils import load_results
    >>> gaps = gap_table(load_results())
    >>> select(gaps, measure="gzip_ratio", unit="corpus", adjusted=False)["side"].tolist()
    ['for', 'for']
    """
    found = []
    for a, b in pairs:
        weights = {False: {a: 1, b: -1}, True: adjustment_weights(results, a, b)}
        if len(weights[True]) < 4:
            # Only two courts in two languages have anything to adjust.
            del weights[True]
        ways = [*_levels(results), *_same_frequencies(results, a, b)]
        for (way, levels), (adjusted, terms) in product(ways, weights.items()):
            if all(corpus in levels for corpus in terms):
                keys = way._asdict() | {"corpus_a": a, "corpus_b": b, "adjusted": adjusted}
                found.append(keys | _measure_gap(levels, terms, a))
    gaps = pd.DataFrame(found)
    series = gaps.groupby(["measure", "per", "unit", "variant", "corpus_a", "corpus_b"])
    percent = 100 * gaps[["difference", "low", "high"]].div(gaps["level"], axis=0)
    gaps[["percent", "percent_low", "percent_high"]] = percent
    return gaps.assign(largest=gaps["words"] == series["words"].transform("max"))


def _measure_gap(levels: Observed | pd.Series, weights: dict[str, int], a: str) -> dict[str, Any]:
    if isinstance(levels, pd.Series):
        found = Estimate(sum(weight * levels[corpus] for corpus, weight in weights.items()))
        level, sign = levels[a], int(np.sign(found.difference))
    else:
        found, (own,) = gap(levels, weights), levels[a].values()
        level, sign = own.values.mean(), found.sign
    return found._asdict() | {"level": level, "side": _SIDES[sign]}


@lru_cache(maxsize=1)
def _levels(results: Measured) -> list[Levels]:
    kinds = (_held_out, _equal_size, _variants, _masked, _measured_once)
    return [levels for kind in kinds for levels in kind(results)]


def _held_out(results: Measured) -> Iterator[Levels]:
    curves = dict.fromkeys([HEADLINE, "adaptive_bits"], learning_curves(results))
    for measure, rows in (curves | {"ppmd_bits": results.table("ppmd_curves")}).items():
        for (unit, words), folds in rows.groupby(["unit", "words"]):
            for per, size in {"character": "characters", "word": "test_words"}.items():
                rate = Rate(bits_column(measure), size)
                yield Way(measure, per, unit, words), observe(folds, rate)


def _equal_size(results: Measured) -> Iterator[Levels]:
    columns = {(name, "token"): name for name in _BY_TOKEN}
    columns |= {(name, "occurrence"): f"{name}_weighted" for name in LOCAL}
    columns["gzip_ratio", "byte"] = "gzip_ratio"
    samples = select(results.replicates, experiment="size")
    for (unit, words), rows in samples.groupby(["unit", "words"]):
        for (measure, per), column in columns.items():
            yield Way(measure, per, unit, words), observe(rows, column)


def _variants(results: Measured) -> Iterator[Levels]:
    for variant in VARIANTS:
        rows = treated(results, variant)
        for measure in _BY_TOKEN:
            way = Way(measure, "token", "block", rows["words"].max(), variant)
            yield way, observe(rows, measure)


def _same_frequencies(results: Measured, a: str, b: str) -> Iterator[Levels]:
    for measure in LOCAL:
        rows = standardised(matched_bands(results, a, b, measure), measure)
        way = Way(measure, "token", "block", rows["words"].max(), "same frequencies")
        yield way, observe(rows, measure)


def masked_levels(
    results: Measured, measure: str, per: str, kinds: Sequence[str] = _SUBWORDS
) -> Observed:
    """Each corpus's bits per subword, word or character, from subwords of these kinds.

    Only some subwords were scored. Their mean stands for all, which were counted. The
    excerpts are not matched in words, so each corpus has the one size 0.
    """

    def rate(sums: pd.DataFrame) -> pd.Series:
        bits, scored, subwords = (
            sum(sums[f"{name}_{kind}"] for kind in kinds)
            for name in (MASKED[measure], "scored", "subwords")
        )
        return bits / scored * (1 if per == "subword" else subwords / sums[f"{per}s"])

    levels = {}
    for corpus, rows in results.table("masked_documents").sort_values("id").groupby("corpus"):
        # A translation is read in the same documents as its original, and so is paired with it.
        original = results.settings["corpora"][corpus].get("parallel_to", corpus)
        levels[corpus] = {
            0: pseudo_values(rows.select_dtypes("number"), rate)._replace(key=original)
        }
    return levels


def _masked(results: Measured) -> Iterator[Levels]:
    for measure, per in product(MASKED, ("subword", "word", "character")):
        yield Way(measure, per, "excerpt"), masked_levels(results, measure, per)
        lettered = masked_levels(results, measure, per, ["first", "later"])
        yield Way(measure, per, "excerpt", variant="letters only"), lettered


def _measured_once(results: Measured) -> Iterator[Levels]:
    for measure in LOCAL:
        yield Way(measure, "token", "corpus"), results.summary[f"mean_{measure}"]
    yield Way("gzip_ratio", "byte", "corpus"), results.summary["gzip_ratio"]
    runs = results.table("compressors").set_index("corpus").groupby(["compressor", "size"])
    for ((name, size), rows), how in product(runs, ("joined", "separate")):
        way = Way("compressors", "byte", how, variant=f"{name} on {size / 1e6:g} MB")
        yield way, rows[how] / rows["bytes"]
