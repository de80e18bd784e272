import numpy as np
import pandas as pd
import pytest
from scipy import stats

from legal_entropy_utils.analysis.distributions import (
    binned_ecdfs,
    ecdf,
    ks_as_in_paper,
)
from legal_entropy_utils.experiments.robustness.distances import curve_lead, sample_distances
from legal_entropy_utils.study.results import Results, write_table


def results_of(folder, *samples):
    columns = ["corpus", "experiment", "words", "replicate", "counts"]
    rows = pd.DataFrame(samples, columns=columns).assign(measure="entropy_exact")
    write_table(rows, folder / "histograms.csv")
    write_table(rows.drop(columns="counts"), folder / "replicates.csv")
    return Results(folder)


def test_an_ecdf_counts_values_at_the_point_itself():
    assert ecdf(np.array([3, 1, 2, 2]), [0, 2, 2.5, 3]).tolist() == [0, 0.75, 0.75, 1]


def test_the_test_on_heights_ignores_the_number_of_tokens():
    a, b = np.random.default_rng(0).normal([[8], [9]], 2, (2, 200))
    assert ks_as_in_paper(np.tile(a, 50), np.tile(b, 50)) == ks_as_in_paper(a, b)


def test_the_test_on_heights_misses_a_shift_that_separates_the_samples():
    a = np.linspace(2.01, 4.01, 500)
    assert stats.ks_2samp(a, a + 2.1).statistic == 1
    assert ks_as_in_paper(a, a + 2.1)[0] == pytest.approx(21 / 160, abs=1.01 / 160)


def test_short_histograms_stay_at_one():
    assert binned_ecdfs(["1 1", "0 1 0 3"]).tolist() == [[0.5, 1, 1, 1], [0, 0.25, 0.25, 1]]


def test_distances_agree_with_scipy(tmp_path):
    random = np.random.default_rng(0)
    a, b = random.binomial(120, 0.6, 300), random.integers(40, 110, 500)
    counts = [" ".join(map(str, np.bincount(bins))) for bins in (a, b)]
    results = results_of(tmp_path, ("a", "size", 9, 0, counts[0]), ("b", "size", 9, 0, counts[1]))
    found = sample_distances(results, "a", "b", "entropy_exact").loc[0]
    assert found["ks"] == pytest.approx(stats.ks_2samp(a, b).statistic)
    assert found["wasserstein"] == pytest.approx(stats.wasserstein_distance(a / 10, b / 10))


def test_samples_meet_by_replicate_at_the_largest_common_size(tmp_path):
    def at(place):
        return "0 " * place + "4"

    results = results_of(
        tmp_path,
        ("a", "size", 5, 0, at(30)),
        ("b", "size", 5, 0, at(50)),
        ("small", "size", 5, 0, at(37)),
        ("a", "size", 9, 0, at(1)),
        ("a", "size", 9, 1, at(10)),
        ("b", "size", 9, 1, at(13)),
        ("b", "size", 9, 0, at(3)),
        ("a", "twin", 9, 0, at(2)),
        ("b", "twin", 9, 0, at(6)),
    )

    def moved(*corpora, **options):
        return sample_distances(results, *corpora, "entropy_exact", **options)["wasserstein"]

    assert moved("a", "b").tolist() == pytest.approx([0.2, 0.3])
    assert moved("a", "a").tolist() == pytest.approx([0.1])
    assert moved("a", "b", disjoint=True).tolist() == pytest.approx([0.5, 0.1])
    for disjoint in False, True:
        assert moved("b", "a", disjoint=disjoint).equals(moved("a", "b", disjoint=disjoint))
    assert moved("a", "small").tolist() == pytest.approx([0.7])
    assert moved("small", "small").empty


def test_the_lead_is_between_mean_curves_at_the_upper_edge_of_each_bin(tmp_path):
    results = results_of(
        tmp_path,
        ("a", "size", 9, 0, "4"),
        ("a", "size", 9, 1, "1 1"),
        ("a", "twin", 9, 0, "0 0 7"),
        ("b", "size", 9, 0, "0 1 3"),
    )
    lead = curve_lead(results, "a", "b", "entropy_exact")
    assert lead.to_dict() == {0.1: 0.75, 0.2: 0.75, 0.3: 0}
