"""Changes in a gap, on synthetic replicates."""

from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

from legal_entropy_utils.errors import InputError
from legal_entropy_utils.experiments.robustness.variants import (
    adjusted_gap_under,
    gap_change,
    gap_under,
)

# Large beside the effects, and the same for every variant of one seed.
SAMPLE_NOISE = np.array([-0.1, -0.05, 0, 0.05, 0.1])


def study():
    levels = {
        ("high", "baseline"): 10,
        ("low", "baseline"): 9,
        ("high", "masked"): 10,
        ("low", "masked"): 9.02,
        ("high", "shuffled"): 10.5,
        ("low", "shuffled"): 9,
        ("high", "keyword"): 9.75,
    }
    rows = [
        {"corpus": corpus, "variant": variant, "bits": level + noise}
        | {"seed": f"{corpus} {variant == 'keyword'} {number}"}
        for (corpus, variant), level in levels.items()
        for number, noise in enumerate(SAMPLE_NOISE)
    ]
    shared = {"experiment": "explanation", "words": 1, "population": 100, "design_effect": 1}
    languages = {"high": "en", "low": "de", "europarl-en": "en", "europarl-de": "de"}
    return SimpleNamespace(
        replicates=pd.DataFrame(rows).assign(**shared),
        settings={
            "robustness": {"courts": ["high", "low"]},
            "corpora": {"europarl-en": {"parallel_to": "europarl-de"}},
        },
        summary=pd.DataFrame({"language": languages}),
        label=str,
    )


@pytest.mark.parametrize(
    ("variant", "share"), [("masked", 0.02), ("shuffled", -0.5), ("keyword", 0.25)]
)
def test_the_change_is_the_part_of_the_gap_that_goes(variant, share):
    assert gap_change(study(), variant, "bits").difference == pytest.approx(-share)
    assert gap_under(study(), variant, "bits").difference == pytest.approx(1 - share)


def test_pairing_by_seed_finds_a_change_far_smaller_than_the_samples_differ():
    assert gap_change(study(), "masked", "bits") == pytest.approx([-0.02] * 3)


def test_the_keyword_samples_are_other_passages_and_keep_their_noise():
    change = gap_change(study(), "keyword", "bits")
    assert change.high - change.low > 0.2


def test_the_adjustment_subtracts_europarl_pair_by_pair_where_it_was_measured():
    results = study()
    with pytest.raises(InputError, match="europarl-en was not measured"):
        adjusted_gap_under(results, "baseline", "bits")
    raw = gap_under(results, "baseline", "bits")
    english = results.replicates.head(5).assign(corpus="europarl-en", seed=range(5))
    german = english.assign(corpus="europarl-de", bits=english["bits"] + 0.3)
    results.replicates = pd.concat([results.replicates, english, german])
    assert gap_under(results, "baseline", "bits") == raw
    assert adjusted_gap_under(results, "baseline", "bits") == pytest.approx(np.add(raw, 0.3))
