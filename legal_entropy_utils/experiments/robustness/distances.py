"""Distances between the distributions of local entropy in equal-size samples."""

import numpy as np
import pandas as pd

from legal_entropy_utils.analysis.comparisons import select
from legal_entropy_utils.analysis.distributions import BIN_WIDTH, binned_ecdfs
from legal_entropy_utils.analysis.measured import Measured
from legal_entropy_utils.experiments.equal_size.gaps import common_sizes


def _histograms(results: Measured, a: str, b: str, measure: str) -> pd.DataFrame:
    words = common_sizes(results, a, b)[-1]
    return select(results.table("histograms"), measure=measure, words=words)


def curve_lead(results: Measured, a: str, b: str, measure: str) -> pd.Series:
    """The mean ECDF of `a`'s samples minus `b`'s, by bits, at the largest size that both reach."""
    rows = select(_histograms(results, a, b, measure), experiment="size")
    means = pd.DataFrame(binned_ecdfs(rows["counts"])).groupby(rows["corpus"].to_numpy()).mean()
    return (means.loc[a] - means.loc[b]).rename(lambda place: round((place + 1) * BIN_WIDTH, 9))


def sample_distances(
    results: Measured, a: str, b: str, measure: str, disjoint: bool = False
) -> pd.DataFrame:
    """`ks` and `wasserstein` (bits) between equal-size samples of two corpora: a row a pair.

    The size is the largest that both reach. If `a` is `b`, each sample meets its twin, which
    shares no text with it. With `disjoint`, the samples of each corpus meet the other's twins: a
    translation's own samples hold the same passages as its original's. Twins exist only at the
    study's largest size, and the table is empty without them. The order of `a` and `b` is free.
    """
    rows = _histograms(results, a, b, measure)
    orders, other = (sorted({(a, b), (b, a)}), "twin") if disjoint or a == b else ([(a, b)], "size")
    found = []
    for first, second in orders:
        pairs = select(rows, corpus=first, experiment="size").merge(
            select(rows, corpus=second, experiment=other), on="replicate"
        )
        for counts in pairs.sort_values("replicate")[["counts_x", "counts_y"]].to_numpy():
            apart = np.abs(np.subtract(*binned_ecdfs(counts)))
            found.append((apart.max(), apart.sum() * BIN_WIDTH))
    return pd.DataFrame(found, columns=["ks", "wasserstein"])
