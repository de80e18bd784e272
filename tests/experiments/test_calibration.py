import numpy as np
import pandas as pd
import pytest

from legal_entropy_utils.experiments.robustness.calibration import miss_rates, self_comparisons


def synthetic_splits(splits, shift):
    """Parts whose replicates share an error as large as their own, as samples of a half do."""
    random = np.random.default_rng(0)
    rows = [
        (split, part, value)
        for split in range(splits)
        for part, mean in {"A": 0, "B": 0, "C pooled": shift}.items()
        for value in random.normal(random.normal(mean), 1, 5)
    ]
    table = pd.DataFrame(rows, columns=["split", "part", "score"])
    return table.assign(
        experiment="calibration", seed=table.index, words=10, population=20, design_effect=1.0
    )


def test_each_split_compares_its_own_parts():
    rows = synthetic_splits(2, shift=3)
    means = rows.groupby(["split", "part"])["score"].mean()
    found = self_comparisons(rows, ["C pooled"], ["score"])
    expected = [means[split, "A"] - means[split, "C pooled"] for split in range(2)]
    assert found["difference"].tolist() == pytest.approx(expected)


def test_intervals_hold_only_if_they_allow_for_overlap():
    rows = synthetic_splits(100, shift=0)
    fair, naive = (
        miss_rates(self_comparisons(rows.assign(design_effect=d), ["B"], ["score"])).iloc[0]
        for d in (1, 0)
    )
    assert fair["rate_low"] < 0.05 < fair["rate_high"]
    assert naive["rate_low"] > 0.2
    assert fair["width"] / naive["width"] == pytest.approx(np.sqrt((1 / 5 + 1) / (1 / 5)))


def test_rates_bias_and_width_in_closed_form():
    found = pd.DataFrame({"against": "B", "measure": "score", "difference": [-3.0, 1, 5]})
    wide, narrow = (
        miss_rates(found.assign(low=found["difference"] - m, high=found["difference"] + m)).iloc[0]
        for m in (1.96 * 4, 2)
    )
    assert (wide["misses"], narrow["misses"], narrow["rate"]) == (0, 2, 2 / 3)
    assert wide["rate_high"] == pytest.approx(1 - 0.025 ** (1 / 3))
    assert (wide["bias"], wide["width"]) == pytest.approx((1, 1))
    assert wide["bias_high"] == pytest.approx(1 + 4.302653 * 4 / np.sqrt(3))
