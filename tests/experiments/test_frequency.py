import pandas as pd
import pytest

from legal_entropy_utils.experiments.robustness.bands import matched_bands, standardised_gap
from legal_entropy_utils.study.results import Results, write_table


def bands_of(folder, **corpora):
    """Synthetic corpora as {band: (tokens, mean)}; three replicates lie 0.1 apart."""
    rows = [
        (corpus, 10 * number + step, band, tokens, mean + step / 10)
        for number, (corpus, bands) in enumerate(corpora.items())
        for step in (-1, 0, 1)
        for band, (tokens, mean) in bands.items()
    ]
    bands = pd.DataFrame(rows, columns=["corpus", "seed", "band", "tokens", "score"])
    bands = bands.assign(experiment="size", unit="block", words=100)
    twins = bands.assign(experiment="twin", score=99.0)
    write_table(pd.concat([bands, twins]), folder / "bands.csv")
    samples = bands[["corpus", "seed", "experiment", "unit", "words"]].drop_duplicates()
    samples = pd.concat([samples, samples.assign(unit="document")])
    write_table(samples.assign(population=200, design_effect=1), folder / "replicates.csv")
    return matched_bands(Results(folder), "a", "b", "score")


def test_a_gap_that_is_all_mix_vanishes(tmp_path):
    bands = bands_of(tmp_path, a={20: (25, 8), 40: (75, 10)}, b={20: (75, 8), 40: (25, 10)})
    assert standardised_gap(bands, "a", "b", "score").difference == pytest.approx(0)


def test_bands_weigh_by_the_average_share(tmp_path):
    bands = bands_of(tmp_path, a={20: (500, 9), 40: (500, 13)}, b={20: (75, 8), 40: (25, 10)})
    found = standardised_gap(bands, "a", "b", "score")
    assert found.difference == pytest.approx(0.625 * 1 + 0.375 * 3)
    # Two variances of 0.1² (1/3 + 1), and Student's t with four degrees of freedom.
    assert found.high - found.difference == pytest.approx(2.776445 * (0.02 * 4 / 3) ** 0.5)


def test_thin_bands_merge_into_an_open_one(tmp_path):
    bands = bands_of(
        tmp_path,
        a={20: (90, 8), 40: (30, 9), 80: (25, 10), 160: (5, 16)},
        b={20: (90, 7), 40: (30, 8), 80: (10, 12)},
        other={20: (1, 0)},
    )
    means = bands.pivot_table("score", "band", "corpus")
    found = means["a"] - means["b"]
    assert found.to_dict() == pytest.approx({20: 1, 40: 600 / 60 - 360 / 40})
