"""The gap between two corpora among tokens that are equally frequent."""

import pandas as pd

from legal_entropy_utils.analysis.comparisons import Estimate, difference, select
from legal_entropy_utils.analysis.measured import Measured
from legal_entropy_utils.experiments.equal_size.gaps import common_sizes

_SAMPLE = ["corpus", "seed", "words", "population", "design_effect"]


def matched_bands(
    results: Measured, a: str, b: str, measure: str, fewest_tokens: int = 20
) -> pd.DataFrame:
    """Each replicate's `tokens` and mean by band of count, at the largest size that both reach.

    The most frequent tokens are few, so the top bands are merged into one open band. It starts
    as high as leaves `fewest_tokens` in each band of every replicate.
    """
    words = common_sizes(results, a, b)[-1]
    bands = select(results.table("bands"), experiment="size", words=words)
    bands = bands[bands["corpus"].isin([a, b])]
    counts = bands.pivot_table("tokens", ["corpus", "seed"], "band", fill_value=0)
    full = (counts.min() >= fewest_tokens).cummin()
    top = counts.columns[max(0, full.sum() - 1)]
    bands = bands.assign(band=bands["band"].clip(upper=top), total=bands[measure] * bands["tokens"])
    keys = ["corpus", "seed", "unit"]
    merged = bands.groupby([*keys, "band"], as_index=False)[["tokens", "total"]].sum()
    merged[measure] = merged.pop("total") / merged["tokens"]
    return merged.merge(select(results.replicates, experiment="size")[[*_SAMPLE, "unit"]])


def standardised_gap(bands: pd.DataFrame, a: str, b: str, measure: str) -> Estimate:
    """The gap if both vocabularies had one mix of bands: the average of their two mixes."""
    shares = bands["tokens"] / bands.groupby(["corpus", "seed"])["tokens"].transform("sum")
    weighted = bands[measure] * shares.groupby(bands["band"]).transform("mean")
    means = bands.assign(mean=weighted).groupby(_SAMPLE, as_index=False)["mean"].sum()
    return difference(select(means, corpus=a), select(means, corpus=b), "mean")
