"""`cross_validate`, and a user's own model, on synthetic text."""

import math
import zlib
from collections import Counter

import numpy as np
import pytest
import synthetic

from legal_entropy_utils import InputError, compare, cross_validate, gap, surprisal
from legal_entropy_utils.analysis import select
from legal_entropy_utils.sampling import Fold, HeldOutCorpus

NARROW, WIDE = synthetic.documents(70, 0, branching=2), synthetic.documents(70, 1, branching=30)


def one_byte_each(training, test):
    return 8 * len(test)


def zlib_bits(training, test):
    return 8 * (
        len(zlib.compress((training + test).encode())) - len(zlib.compress(training.encode()))
    )


def test_the_folds_cover_the_corpus_and_a_model_sees_the_characters_that_are_counted():
    seen = []

    def spy(training, test):
        seen.append((training, test))
        return 0

    texts = [f"{text} § 12,  法院 l'été" for text in NARROW]
    folds = cross_validate(texts, [one_byte_each, spy], 5_000)
    assert folds["test_words"].sum() == 70 * (40 * 13 + 4)
    assert folds["one_byte_each"].tolist() == (8 * folds["characters"]).tolist()
    tested = "".join(test for _, test in seen)
    assert Counter(tested.replace(" ", "")) == Counter("".join(texts).replace(" ", ""))
    for training, test in seen:
        assert test[200:400] not in training
        assert len(training.split()) == pytest.approx(5_000, abs=25)


def test_a_fold_of_ones_own_has_the_bits_of_surprisal():
    corpus = HeldOutCorpus.of(NARROW[:2])
    fold = Fold(test=np.array([[520, 1040]]), pool=np.array([[0, 520]]))
    (row,) = cross_validate(corpus, folds=[fold]).itertuples()
    for found, adaptive in [(row.bits, False), (row.adaptive_bits, True)]:
        expected = surprisal(NARROW[:1], NARROW[1:2], adaptive=adaptive)["bits"].sum()
        assert found == pytest.approx(expected)


def test_compare_takes_a_function_among_its_measures():
    measures = [one_byte_each, zlib_bits]
    results = compare({"narrow": NARROW, "wide": WIDE}, measures=measures, language="en")
    assert results.settings["measures"] == ["held_out_bits", "one_byte_each", "zlib_bits"]
    gaps = results.comparisons.set_index("measure")[["difference", "low", "high"]]
    assert gaps.loc["one_byte_each"].tolist() == pytest.approx([0, 0, 0], abs=1e-9)
    assert gaps.loc["zlib_bits", "high"] < 0
    folds = results.table("held_out")
    expected = gap(folds, {"narrow": 1, "wide": -1}, "zlib_bits")
    assert gaps.loc["zlib_bits"].tolist() == pytest.approx(list(expected), abs=1e-6)
    alone = cross_validate(NARROW, [zlib_bits], folds["words"].max())
    assert alone["zlib_bits"].tolist() == select(folds, corpus="narrow")["zlib_bits"].tolist()


def characters(training, test):
    return 1.0


@pytest.mark.parametrize(
    ("models", "words", "message"),
    [
        (["ppmd"], 5_000, "neither held_out_bits nor adaptive_bits nor a function"),
        ([lambda training, test: math.nan], 5_000, "finite number"),
        ([lambda training, test: None], 5_000, "finite number"),
        ([lambda training, test: 1, lambda training, test: 2], 5_000, "is taken"),
        ([characters], 5_000, "'characters' is taken"),
        (["held_out_bits"], 50_000, "cannot learn from 50,000 words"),
    ],
)
def test_a_model_or_a_size_that_cannot_work_is_refused(models, words, message):
    with pytest.raises(InputError, match=message):
        cross_validate(NARROW, models, words)


@pytest.mark.parametrize("documents", [[], ["Too short."], "one text"])
def test_too_little_text_is_refused(documents):
    with pytest.raises(InputError, match="cannot learn from"):
        cross_validate(documents)
