"""Distances between the distributions of local entropy in equal-size samples."""

import numpy as np
import pandas as pd

from legal_entropy_utils.analysis.comparisons import select
from legal_entropy_utils.analysis.distributions import BIN_WIDTH, binned_ecdfs
from legal_entropy_utils.analysis.measured import Measured
from legal_entropy_utils.experiments.equal_size.gaps import common_sizes


def sample_distances(
    results: Measured, a: str, b: str, measure: str, disjoint: bool = False
) -> pd.DataFrame:
    """`ks` and `wasserstein` (bits) between equal-size samples of two corpora: a row a replicate.

    The size is the largest that both reach. If `a` is `b`, each sample meets its twin, which
    shares no text with it. `disjoint` takes the twins of another `b` too: a translation's own
    samples hold the same passages as its original's. Twins exist only at the study's largest
    size, and the table is empty without them.
    """
    words = common_sizes(results, a, b)[-1]
    rows = select(results.table("histograms"), measure=measure, words=words)
    first = select(rows, corpus=a, experiment="size")
    second = select(rows, corpus=b, experiment="twin" if disjoint or a == b else "size")
    pairs = first.merge(second, on="replicate").set_index("replicate")
    found = {}
    for replicate, pair in pairs.iterrows():
        apart = np.abs(np.subtract(*binned_ecdfs([pair["counts_x"], pair["counts_y"]])))
        found[replicate] = apart.max(), apart.sum() * BIN_WIDTH
    return pd.DataFrame.from_dict(found, orient="index", columns=["ks", "wasserstein"])
