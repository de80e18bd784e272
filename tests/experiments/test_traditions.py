"""Many courts measured alike, on synthetic text whose order of entropies is known."""

import zipfile

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from synthetic import documents, write_folder

from legal_entropy_utils.errors import InputError
from legal_entropy_utils.experiments import (
    against_parliament,
    common_form,
    court_level,
    tradition_gap,
)
from legal_entropy_utils.study.pipeline import run_study
from legal_entropy_utils.study.settings import load_study

STUDY = """
measures = ["gzip_ratio"]
model = { vector_size = 8, epochs = 1, min_count = 2 }
sampling = { minimum_words = 10_000, replicates = 3 }
corpora.debates = { path = "debates", language = "en" }
sources.courts = { url = "http://127.0.0.1/a.zip", mirror_file = "a.zip", members = '.*' }

[traditions]
words = 8_000

[traditions.courts]
debates = { label = "Debates", tradition = "parliament", corpus = "debates" }
all = { label = "All", language = "en", source = "courts", reader = "uksc" }
free = { label = "Free", tradition = "common law", corpus = "all", ids = "free" }
shouted = { label = "Shouted", tradition = "common law", corpus = "all", mentions = "THE" }
rigid = { label = "Rigid", tradition = "civil law", corpus = "all", ids = "rigid" }
tiny = { label = "Tiny", corpus = "all", ids = "free-1$" }
"""


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    folder = tmp_path_factory.mktemp("traditions")
    write_folder(folder / "debates", documents(70, 0, branching=6))
    kinds = {
        "free": documents(70, 1),
        "loud": [text.upper().replace(" ", " 7, ") for text in documents(70, 2)],
        "rigid": documents(70, 3, branching=2),
    }
    with zipfile.ZipFile(folder / "a.zip", "w") as archive:
        for kind, texts in kinds.items():
            for number, text in enumerate(texts):
                archive.writestr(f"{kind}-{number}.txt", text)
    (folder / "study.toml").write_text(STUDY)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("LEGAL_ENTROPY_CACHE", str(folder / "cache"))
        return run_study(load_study(folder / "study.toml"), folder / "out", folder, workers=1)


def test_the_sources_damage_does_not_reach_the_common_form():
    printed = "The Court’s well-known rule, in § 12(a), binds."
    damaged = [
        "The Courts well known rule in (a) binds",
        "the court 's well-known rule , in a binds",
    ]
    assert {common_form(text) for text in [printed, *damaged]} == {
        "the courts well known rule in a binds"
    }


def test_courts_fall_in_the_order_of_their_sources_whatever_their_form(results):
    courts = against_parliament(results)
    assert list(courts.index) == ["free", "shouted", "rigid"]
    assert courts.loc["rigid", "high"] < 0 < courts.loc[["free", "shouted"], "low"].min()
    folds = results.table("court_folds")
    for variant, sign in [("main", 0), ("as printed", 1)]:
        free, shouted = (court_level(folds, name, variant=variant) for name in ("free", "shouted"))
        assert (free - shouted).estimate().sign == sign
    assert tradition_gap(courts).sign == 1


def test_a_level_is_its_folds_bits_over_their_size(results):
    folds, listed = results.table("court_folds"), results.table("courts").set_index("corpus")
    sums = folds.query("corpus == 'rigid' and variant == 'main'").sum(numeric_only=True)
    assert sums["test_words"] == listed.loc["rigid", "corpus_words"] == 70 * 40 * 13
    assert listed.loc["rigid", "held_out_bits"] == pytest.approx(sums["bits"] / sums["characters"])
    fresh = court_level(folds, "rigid", "word", repeats=False).value
    assert fresh == pytest.approx(sums["fresh_bits"] / sums["fresh_words"])


def test_further_courts_leave_only_numbers_and_small_ones_are_passed_over(results):
    assert results.corpora == ["debates"]
    assert not any("rigid-1" in path.read_text() for path in results.folder.rglob("*.csv"))
    assert "tiny" not in set(results.table("court_folds")["corpus"])
    ratios = results.table("court_samples").groupby("corpus")["gzip_ratio"].mean()
    assert ratios.idxmin() == "rigid"


def test_the_gap_is_students_with_the_court_or_the_country_as_the_unit():
    common, civil = [0.3, 0.1, 0.25, 0.2], [-0.1, 0.05, 0.0]
    courts = pd.DataFrame(
        {
            "difference": common + civil,
            "tradition": ["common law"] * 4 + ["civil law"] * 3,
            "language": list("eeeeddd"),
            "label": list("abcdefg"),
            "country": list("abcdxxx"),
            "parliament_variance": 0.0,
        }
    )
    for by_country, other in [(False, civil), (True, [np.mean(civil)])]:
        expected = stats.ttest_ind(common, other).confidence_interval()
        assert tradition_gap(courts, by_country=by_country)[1:] == pytest.approx(expected)
    doubtful = courts.assign(parliament_variance=0.01)
    assert tradition_gap(doubtful).low < tradition_gap(courts).low
    assert tradition_gap(doubtful.assign(language="e")) == tradition_gap(courts)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('corpus = "debates"', 'corpus = "free"', "no single corpus named 'free'"),
        ('source = "courts"', 'source = "other"', r"no \[sources.other\]"),
        ('reader = "uksc"', 'reader = "other"', "one of the readers"),
        (', corpus = "debates"', "", "either a corpus or a source"),
    ],
)
def test_a_mistake_in_the_table_is_named(tmp_path, old, new, message):
    (tmp_path / "study.toml").write_text(STUDY.replace(old, new))
    with pytest.raises(InputError, match=message):
        load_study(tmp_path / "study.toml")
