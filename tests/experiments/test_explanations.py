"""Shares of a gap, on synthetic replicates."""

from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

from legal_entropy_utils.experiments.robustness.variants import (
    adjusted_gap_under,
    gap_change,
    gap_under,
    share_explained,
)

# Large beside the effects, and the same for every variant of one seed.
SAMPLE_NOISE = np.array([-0.1, -0.05, 0, 0.05, 0.1])


def study(gap=1.0):
    levels = {
        ("high", "baseline"): 9 + gap,
        ("low", "baseline"): 9,
        ("high", "masked"): 9 + gap,
        ("low", "masked"): 9.02,
        ("high", "shuffled"): 9.5 + gap,
        ("low", "shuffled"): 9,
        ("high", "keyword"): 8.75 + gap,
    }
    rows = [
        {"corpus": corpus, "variant": variant, "bits": level + noise}
        | {"seed": f"{corpus} {variant == 'keyword'} {number}"}
        for (corpus, variant), level in levels.items()
        for number, noise in enumerate(SAMPLE_NOISE)
    ]
    shared = {"experiment": "explanation", "words": 1, "population": 100, "design_effect": 1}
    settings = {"robustness": {"courts": ["high", "low"]}}
    return SimpleNamespace(replicates=pd.DataFrame(rows).assign(**shared), settings=settings)


@pytest.mark.parametrize(
    ("variant", "share"), [("masked", 0.02), ("shuffled", -0.5), ("keyword", 0.25)]
)
def test_the_share_is_the_part_of_the_gap_that_goes(variant, share):
    assert share_explained(study(), variant, "bits") == pytest.approx(share)
    assert gap_under(study(), variant, "bits").difference == pytest.approx(1 - share)


def test_pairing_by_seed_finds_a_change_far_smaller_than_the_samples_differ():
    assert gap_change(study(), "masked", "bits") == pytest.approx([-0.02] * 3)


def test_the_keyword_samples_are_other_passages_and_keep_their_noise():
    change = gap_change(study(), "keyword", "bits")
    assert change.high - change.low > 0.2


def test_a_gap_can_be_set_against_a_part_of_the_baseline():
    assert gap_change(study(), "keyword", "bits", kept=0.5).difference == pytest.approx(0.25)


def test_no_share_is_given_of_a_gap_that_may_be_zero():
    assert np.isnan(share_explained(study(gap=0.01), "shuffled", "bits"))


def test_the_adjustment_subtracts_europarl_pair_by_pair_where_it_was_measured():
    results = study()
    assert adjusted_gap_under(results, "baseline", "bits") is None
    raw = gap_under(results, "baseline", "bits")
    english = results.replicates.head(5).assign(corpus="europarl-en", seed=range(5))
    german = english.assign(corpus="europarl-de", bits=english["bits"] + 0.3)
    results.replicates = pd.concat([results.replicates, english, german])
    assert gap_under(results, "baseline", "bits") == raw
    assert adjusted_gap_under(results, "baseline", "bits") == pytest.approx(np.add(raw, 0.3))
