"""The gap between the courts under each rival explanation and each other setting."""

import pandas as pd

from legal_entropy_utils.analysis.comparisons import Estimate, contrast, select
from legal_entropy_utils.analysis.measured import Measured
from legal_entropy_utils.catalogue import VARIANTS
from legal_entropy_utils.errors import InputError
from legal_entropy_utils.experiments.equal_size.gaps import adjustment_weights


def treated(results: Measured, corpus: str, variant: str) -> pd.DataFrame:
    """A corpus's replicates under a variant. Only the first court is narrowed to the keyword."""
    label = VARIANTS[variant].label
    if variant == "keyword" and corpus != results.settings["robustness"]["courts"][0]:
        variant = "baseline"
    rows = select(results.replicates, experiment="explanation", corpus=corpus, variant=variant)
    if rows.empty:
        raise InputError(f"{results.label(corpus)} was not measured in the variant {label!r}.")
    return rows


def _gap_terms(results: Measured, variant: str, weight: float) -> list[tuple[float, pd.DataFrame]]:
    higher, lower = results.settings["robustness"]["courts"]
    return [
        (weight, treated(results, higher, variant)),
        (-weight, treated(results, lower, variant)),
    ]


def gap_under(results: Measured, variant: str, measure: str) -> Estimate:
    """The first court minus the second, under one variant."""
    return contrast(_gap_terms(results, variant, 1), measure)


def adjusted_gap_under(results: Measured, variant: str, measure: str) -> Estimate:
    """`gap_under`, adjusted for language. EuroParl is measured only with `no subsampling`."""
    weights = adjustment_weights(results, *results.settings["robustness"]["courts"])
    terms = [(weight, treated(results, name, variant)) for name, weight in weights.items()]
    return contrast(terms, measure)


def gap_change(results: Measured, variant: str, measure: str) -> Estimate:
    """The gap under a variant minus the baseline's, paired by seed."""
    terms = [*_gap_terms(results, variant, 1), *_gap_terms(results, "baseline", -1)]
    return contrast(terms, measure)
