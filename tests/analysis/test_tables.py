"""The tables of the checks on local entropy, on synthetic replicates."""

from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from legal_entropy_utils.analysis import corpus_gap, tables
from legal_entropy_utils.publish import chapter
from legal_entropy_utils.study.results import Results, write_table

gap_change = chapter("robustness/explanations").gap_change
size, language = chapter("robustness/size"), chapter("robustness/language")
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
    return SimpleNamespace(
        replicates=pd.DataFrame(rows).assign(**shared),
        settings={"robustness": {"courts": ["high", "low"]}},
    )


@pytest.mark.parametrize(
    ("variant", "share"), [("masked", 0.02), ("shuffled", -0.5), ("keyword", 0.25)]
)
def test_the_change_is_the_part_of_the_gap_that_goes(variant, share):
    assert gap_change(study(), variant, "bits").difference == pytest.approx(-share)
    left = corpus_gap(study(), tables.treated(study(), variant), "high", "low", "bits")
    assert left.difference == pytest.approx(1 - share)


def test_pairing_by_seed_finds_a_change_far_smaller_than_the_samples_differ():
    assert gap_change(study(), "masked", "bits") == pytest.approx([-0.02] * 3)


def test_the_keyword_samples_are_other_passages_and_keep_their_noise():
    change = gap_change(study(), "keyword", "bits")
    assert change.high - change.low > 0.2


def standardised_gap(bands):
    return corpus_gap(None, tables.standardised(bands, "score"), "a", "b", "score")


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
    return tables.matched_bands(Results(folder), "a", "b", "score")


def test_a_gap_that_is_all_mix_vanishes(tmp_path):
    bands = bands_of(tmp_path, a={20: (25, 8), 40: (75, 10)}, b={20: (75, 8), 40: (25, 10)})
    assert standardised_gap(bands).difference == pytest.approx(0)


def test_bands_weigh_by_the_average_share(tmp_path):
    bands = bands_of(tmp_path, a={20: (500, 9), 40: (500, 13)}, b={20: (75, 8), 40: (25, 10)})
    found = standardised_gap(bands)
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


def histograms(folder, *samples):
    columns = ["corpus", "experiment", "words", "replicate", "counts"]
    rows = pd.DataFrame(samples, columns=columns).assign(measure="bits", unit="block")
    write_table(rows, folder / "histograms.csv")
    design = {"seed": range(len(rows)), "population": 100, "design_effect": 0}
    write_table(rows.drop(columns="counts").assign(**design), folder / "replicates.csv")
    return Results(folder)


def test_distances_agree_with_scipy(tmp_path):
    random = np.random.default_rng(0)
    a, b = random.binomial(120, 0.6, 300), random.integers(40, 110, 500)
    counts = [" ".join(map(str, np.bincount(bins))) for bins in (a, b)]
    results = histograms(tmp_path, ("a", "size", 9, 0, counts[0]), ("a", "twin", 9, 0, counts[1]))
    found = language.sample_distances(results, "a", "a", "bits").loc[0]
    assert found["ks"] == pytest.approx(stats.ks_2samp(a, b).statistic)
    assert found["wasserstein"] == pytest.approx(stats.wasserstein_distance(a / 10, b / 10))


def test_samples_meet_the_twins_of_the_other_corpus_at_the_largest_size(tmp_path):
    places = {
        ("a", "size", 5, 0): 30,
        ("b", "size", 5, 0): 50,
        ("a", "size", 9, 0): 1,
        ("b", "size", 9, 0): 3,
        ("a", "twin", 9, 0): 2,
        ("b", "twin", 9, 0): 6,
    }
    results = histograms(tmp_path, *((*key, "0 " * place + "4") for key, place in places.items()))
    for pair, moved in {"ab": [0.5, 0.1], "ba": [0.5, 0.1], "bb": [0.3]}.items():
        found = language.sample_distances(results, *pair, "bits")["wasserstein"]
        assert found.tolist() == pytest.approx(moved)


def test_the_lead_is_between_mean_curves_at_the_upper_edge_of_each_bin(tmp_path):
    results = histograms(
        tmp_path,
        ("a", "size", 9, 0, "4"),
        ("a", "size", 9, 1, "1 1"),
        ("a", "twin", 9, 0, "0 0 7"),
        ("b", "size", 9, 0, "0 1 3"),
    )
    lead = size.curve_lead(results, "a", "b", "bits")
    assert lead.to_dict() == {0.1: 0.75, 0.2: 0.75, 0.3: 0}


def test_a_ratio_of_shares_has_welchs_interval_on_their_logarithms(tmp_path):
    low = {"a": [4, 5, 7], "b": [1, 2, 2]}
    samples = [(c, "size", 9, r, f"{n} {100 - n}") for c in low for r, n in enumerate(low[c])]
    found = size.share_ratio(histograms(tmp_path, *samples), "a", "b", "bits", 0.1)
    expected = stats.ttest_ind(*np.log([*low.values()]), equal_var=False).confidence_interval()
    assert found[1:] == pytest.approx(np.exp(expected))


@pytest.mark.parametrize("own_sizes", [[1], [1, 2]])
def test_the_learning_curves_have_each_fold_once_wherever_it_is_stored(own_sizes):
    def folds(corpora, sizes):
        keys = pd.MultiIndex.from_product([corpora, sizes, [0, 1]])
        return keys.to_frame(index=False, name=["corpus", "words", "fold"])

    stretches, documents = folds(["a"], own_sizes), folds(["a"], [1, 2])
    curves = pd.concat([stretches.assign(unit="stretch"), documents.assign(unit="document")])
    results = SimpleNamespace(
        table={"learning_curves": curves, "held_out": folds(["a", "other"], [2, 3])}.get,
        settings={"two_courts": {"corpora": ["a"], "sizes": [1, 2]}},
    )
    counts = tables.learning_curves(results).value_counts(["corpus", "unit", "words"])
    assert counts.to_dict() == {("a", u, n): 2 for u in ("stretch", "document") for n in (1, 2)}
