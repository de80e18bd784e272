"""Stated cases, and the order that keeps the parts of the others together, on synthetic text."""

import numpy as np
import pandas as pd
import pytest
import synthetic

from legal_entropy_utils import InputError, compare, cross_validate, load_corpus
from legal_entropy_utils.runner.session import session
from legal_entropy_utils.sampling import HeldOutCorpus
from legal_entropy_utils.study import load_courts, prepare_corpora
from legal_entropy_utils.study.loading import _in_order
from legal_entropy_utils.study.settings import CorpusSettings, Study, load_study, study_of_paths
from legal_entropy_utils.text.tokenised import TokenisedText

CASES = synthetic.cases(30, seed=0)
WHOLE = list(map(" ".join, CASES))


def mixed(paragraphs_a_piece, cases=CASES):
    """Pieces of the cases in a random order, with the number of each one's case as its `matter`."""
    rows = [
        (" ".join(texts[start : start + paragraphs_a_piece]), case)
        for case, texts in enumerate(cases)
        for start in range(0, len(texts), paragraphs_a_piece)
    ]
    return pd.DataFrame(rows, columns=["text", "matter"]).sample(frac=1, random_state=0)


def held_out(corpora, **options):
    return compare(corpora, measures="held_out_bits", language="en", jobs=1, **options)


def prepared(folder, rows, **options):
    rows.to_csv(folder / "rows.csv", index=False)
    with session(study=study_of_paths([folder / "rows.csv"], language="en", **options), jobs=1):
        return prepare_corpora()["rows"]


@pytest.mark.parametrize("size", [1, 4, 10])
def test_the_pieces_of_a_case_become_neighbours(size):
    rows = mixed(size)
    corpus = HeldOutCorpus.of(rows["text"])
    places = pd.Series(corpus.text.word_bounds[:-1]).groupby(
        np.array(rows["matter"])[corpus.numbers]
    )
    assert (places.max() - places.min()).max() < 8_000
    assert len(set(corpus.cases)) == len(rows)


@pytest.mark.parametrize("texts", [[], [""], ["", ""], ["a b"], ["a b", "", "a b"], ["a", "b"]])
def test_next_to_no_text_can_be_sorted(texts):
    assert sorted(HeldOutCorpus.of(texts).numbers) == list(range(len(texts)))


@pytest.mark.parametrize("size", [1, 4, 10])
def test_a_filing_makes_no_gap_and_hides_none(size):
    wider = list(map(" ".join, synthetic.cases(30, seed=2, branching=24)))
    rows = held_out({"filed": mixed(size), "same": WHOLE, "wider": wider}).comparisons
    assert rows["distinguishable"].tolist() == [False, True, True]
    assert rows["difference"][0] == pytest.approx(0, abs=0.02)


def test_without_the_sorting_these_pieces_would_be_far_easier_to_predict():
    text = TokenisedText.of_texts(texts := mixed(4)["text"])
    unsorted, found = (
        cross_validate(corpus, ["held_out_bits"], 25_000)["bits"].sum()
        for corpus in (HeldOutCorpus.of_text(text, np.arange(len(text))), texts)
    )
    assert unsorted < 0.9 * found


def test_a_filing_makes_no_gap_within_a_field_or_a_period():
    cases = synthetic.cases(60, seed=1)
    rows = mixed(4, cases).assign(year=lambda own: 2000 + own["matter"] % 2)
    whole = pd.DataFrame({"text": map(" ".join, cases), "year": [2000, 2001] * 30})
    results = held_out({"filed": rows, "whole": whole}, within="year")
    for table in ("stratum_folds", "periods"):
        sums = results.table(table).groupby("corpus")[["bits", "characters"]].sum()
        assert np.ptp(sums["bits"] / sums["characters"]) < 0.01


@pytest.mark.parametrize(
    ("column", "named", "is_believed"),
    [
        ("case_id", None, True),
        ("Docket No.", None, True),
        ("matter", "Matter", True),
        ("id", "id", True),
        ("matter", None, False),
        ("case_id", "none", False),
    ],
)
def test_rows_with_one_value_are_one_case_whatever_their_words(
    tmp_path, column, named, is_believed
):
    values = ["A 1", "B", "a 1", "", "B", ""]
    rows = pd.DataFrame({"text": WHOLE[:6], column: values})
    corpus = prepared(tmp_path, rows, case_column=named)
    members = pd.Series(corpus.tokenised.numbers).groupby(corpus.tokenised.cases).agg(tuple)
    stated = [(0, 2), (1, 4), (3,), (5,)]
    assert sorted(members) == (stated if is_believed else [(n,) for n in range(6)])
    is_told = any("are one case" in note for note in corpus.about["notes"])
    assert is_told == (is_believed and not named)


def test_a_case_column_that_is_named_must_be_in_some_corpus():
    corpora = {"rows": mixed(10)[:9], "whole": WHOLE[:3]}
    with pytest.raises(InputError, match="No corpus has a case column or header field 'mater'"):
        held_out(corpora, case="mater")
    assert held_out(corpora, case="matter").corpora == ["rows", "whole"]


def test_load_corpus_gives_the_folds_that_a_study_measures(tmp_path):
    corpus = prepared(tmp_path, mixed(4).rename(columns={"matter": "case_id"}))
    found = cross_validate(load_corpus(tmp_path / "rows.csv"), ["held_out_bits"], 5_000)
    assert found.equals(cross_validate(corpus.tokenised, ["held_out_bits"], 5_000))


def test_a_source_keeps_its_order_unless_it_may_meet_files_that_are_sorted():
    published = load_study("published")
    corpora = published.corpora | {"mine": CorpusSettings(path="mine")}
    translated = {"europarl-en", "europarl-de"}
    for study, kept in (
        (published, set(published.corpora)),
        (published.model_copy(update={"corpora": corpora}), translated),
    ):
        with session(study=study):
            assert {name for name, own in study.corpora.items() if _in_order(name, own)} == kept


@pytest.mark.parametrize("size", [4, 20])
def test_fifteen_decisions_are_fifteen_on_the_atlas_in_a_study_too(tmp_path, size):
    # Each two of them have the same parties.
    cases = [
        [text + CASES[n // 2][place].partition("It is")[2] for place, text in enumerate(own)]
        for n, own in enumerate(CASES[15:])
    ]
    mixed(size, cases).rename(columns={"matter": "case_id"}).to_csv(path := tmp_path / "a.csv")
    (place,) = held_out({"a": path}).table("courts").to_dict("records")
    assert place["decisions"] == 15

    courts = {"a": {"label": "A", "path": path}}
    with session(study=Study(corpora={"a": {"path": path}}), jobs=1):
        decisions = load_courts(courts)[1]["a"]
    (again,) = held_out({"a": decisions}).table("courts").to_dict("records")
    assert len(decisions) == 15 and again == place
