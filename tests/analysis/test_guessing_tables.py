"""The stored tables here are synthetic, with answers known in advance."""

import numpy as np
import pandas as pd
import pytest
from chapters import definitions
from scipy import stats

from legal_entropy_utils.analysis.guessing import RANKS, estimate, guessing_table
from legal_entropy_utils.errors import InputError
from legal_entropy_utils.study.results import Results, write_table

A, B = np.random.default_rng(0).normal(5, [[1], [3]], (2, 12))


def ends(row):
    return row["low"], row["high"]


def batches(model, bits, positions=4):
    ranks = dict.fromkeys(RANKS, 0) | dict.fromkeys(RANKS[:4], positions // 4)
    columns = {"model": model, "batch": range(len(bits)), "positions": positions}
    return pd.DataFrame({**columns, "bits": bits * positions, "entropy": positions, **ranks})


def test_each_measure_of_four_equal_choices():
    expected = {"first_guess": 0.25, "lower": 2, "upper": 2, "forecast_entropy": 1}
    for measure, value in (expected | {"cross_entropy": A.mean()}).items():
        assert estimate(batches("m", A), measure, ["model"])["value"]["m"] == pytest.approx(value)


def test_a_mistyped_measure_is_answered_with_the_known_ones():
    with pytest.raises(InputError, match="cross_entropy"):
        estimate(batches("m", A), "cross-entropy", ["model"])


def test_positions_that_move_together_do_not_narrow_an_interval():
    few, many = (estimate(batches("m", A, n), "cross_entropy", ["model"]) for n in (4, 400))
    assert ends(many.loc["m"]) == pytest.approx(ends(few.loc["m"]))


def test_models_are_compared_batch_by_batch():
    chapter = definitions("notebooks/information/neural-prediction.ipynb")
    difference = chapter.paired_difference(batches("a", A), batches("b", B)[::-1])
    assert ends(difference) == pytest.approx(stats.ttest_rel(A, B).confidence_interval())


@pytest.mark.parametrize(
    ("models", "shown"), [(["x/one", "y/two/"], ["one", "two"]), (["x/m", "y/m"], ["x/m", "y/m"])]
)
def test_names_are_shortened_only_if_they_stay_apart(tmp_path, models, shown):
    write_table(pd.DataFrame({"model": ["3-gram"]}), tmp_path / "ngram_guessing.csv")
    write_table(pd.DataFrame({"model": models}), tmp_path / "lm_guessing.csv")
    assert guessing_table(Results(tmp_path))["model"].tolist() == ["3-gram", *shown]
