"""The book's central numbers: the gap between the courts at equal size, raw and adjusted."""

import pandas as pd

from legal_entropy_utils.analysis.comparisons import Estimate, contrast, difference, select
from legal_entropy_utils.analysis.measured import Measured
from legal_entropy_utils.errors import InputError


def samples(results: Measured, corpus: str, words: int, unit: str = "block") -> pd.DataFrame:
    """A corpus's replicates at one matched size."""
    return select(results.replicates, experiment="size", corpus=corpus, words=words, unit=unit)


def common_sizes(results: Measured, *corpora: str) -> list[int]:
    """The matched sizes that all these corpora reach, smallest first."""
    rows = select(results.replicates, experiment="size")
    return sorted(set.intersection(*(set(select(rows, corpus=c)["words"]) for c in corpora)))


def gap(
    results: Measured, a: str, b: str, measure: str, words: int | None = None, unit: str = "block"
) -> Estimate:
    """Corpus `a` minus corpus `b`, by default at the largest size that both reach."""
    words = words or common_sizes(results, a, b)[-1]
    return difference(samples(results, a, words, unit), samples(results, b, words, unit), measure)


def parallel_corpora(results: Measured) -> dict[str, str]:
    """For each language, the study's corpus that is a translation or its original."""
    corpora = results.settings["corpora"]
    sides = [
        s for name, c in corpora.items() if "parallel_to" in c for s in (name, c["parallel_to"])
    ]
    return {results.summary["language"][side]: side for side in sides}


def adjustment_weights(results: Measured, a: str, b: str) -> dict[str, int]:
    """Corpus `a` minus corpus `b`, each measured from the parallel corpus in its own language."""
    languages, parallel = results.summary["language"], parallel_corpora(results)
    if languages[a] == languages[b]:
        return {a: 1, b: -1}
    if not {languages[a], languages[b]} <= set(parallel):
        raise InputError(f"The study has no parallel corpora in the languages of {a} and {b}.")
    return {a: 1, parallel[languages[a]]: -1, b: -1, parallel[languages[b]]: 1}


def adjusted_gap(
    results: Measured, a: str, b: str, measure: str, words: int | None = None, unit: str = "block"
) -> Estimate:
    """`gap` less the gap between the two languages' sides of the parallel corpus."""
    weights = adjustment_weights(results, a, b)
    words = words or common_sizes(results, *weights)[-1]
    terms = [(weight, samples(results, name, words, unit)) for name, weight in weights.items()]
    return contrast(terms, measure)
