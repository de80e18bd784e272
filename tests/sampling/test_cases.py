import numpy as np
import pandas as pd
import pytest
import synthetic

from legal_entropy_utils import answer, compare
from legal_entropy_utils.encoded import Encoded
from legal_entropy_utils.sampling.cases import find_cases, is_scattered

CASES = synthetic.cases(30, seed=0)
PARAGRAPHS = [(case, text) for case, texts in enumerate(CASES) for text in texts]


def encoded(texts):
    return Encoded.of(text.replace(".", " .").split() for text in texts)


def found(rows):
    """The cases found, the true ones numbered alike, and whether the filing is scattered."""
    truth, words = pd.factorize(np.array([row[0] for row in rows]))[0], encoded(r[1] for r in rows)
    cases = find_cases(words)
    return cases, truth, is_scattered(words, cases)


def parts(count):
    return [
        (case, " ".join(part), number)
        for case, texts in enumerate(CASES)
        for number, part in enumerate(np.array_split(texts, count))
    ]


@pytest.mark.parametrize("count", [1, 2, 3, 5])
@pytest.mark.parametrize("apart", [False, True])
def test_whole_decisions_stay_apart_and_their_parts_come_together(count, apart):
    cases, truth, scattered = found(sorted(parts(count), key=lambda row: apart and row[2]))
    assert np.array_equal(cases, truth) and not scattered


def test_paragraphs_in_order_are_joined_into_their_cases():
    cases, truth, scattered = found(PARAGRAPHS)
    assert np.array_equal(cases, truth) and not scattered


@pytest.mark.parametrize("order", ["shuffled", "by paragraph number"])
def test_paragraphs_out_of_order_are_reported(order):
    places = np.arange(len(PARAGRAPHS))
    keys = np.random.default_rng(0).permutation(places) if order == "shuffled" else places % 20
    assert found([PARAGRAPHS[place] for place in np.argsort(keys, kind="stable")])[2]


def test_short_documents_that_are_complete_are_neither_linked_nor_reported():
    cases, truth, scattered = found(list(enumerate(t for (t,) in synthetic.cases(400, 1, 1))))
    assert np.array_equal(cases, truth) and not scattered


def test_orders_on_one_form_are_not_one_case():
    form = " ".join(CASES[0][:5])
    orders = [f"{form} {texts[0]}" for texts in CASES[1:11]]
    cases = find_cases(encoded([*orders, *map(" ".join, CASES[11:])]))
    assert len(set(cases)) == len(cases)


@pytest.mark.parametrize("texts", [[], [""], ["", ""], ["a b"], ["a b", "", "a b"], ["a", "b"]])
def test_next_to_no_text_has_no_links(texts):
    cases, truth, scattered = found(list(enumerate(texts)))
    assert np.array_equal(cases, truth) and not scattered


def kept(texts):
    return (
        held_out({"a": texts})
        .documents("a")["id"]
        .str.removeprefix("text ")
        .astype(int)
        .sort_values()
    )


def held_out(corpora, **options):
    return compare(corpora, measures="held_out_bits", language="en", jobs=1, **options)


def test_paragraph_rows_keep_their_stock_paragraphs_but_not_a_second_copy_of_a_case():
    rows = [text for texts in CASES for text in [*texts, "It is so ordered."]]
    assert kept([*rows, *rows[:21]]).tolist() == list(range(1, len(rows)))


def test_a_copy_of_a_short_document_is_still_dropped():
    texts = [text for (text,) in synthetic.cases(100, 1, 1)]
    assert kept([*texts, texts[3]]).tolist() == list(range(1, 101))


FILINGS = {
    "part/case": lambda cases: [" ".join(c[n : n + 7]) for n in (0, 7, 14) for c in cases],
    "paragraph rows": lambda cases: pd.DataFrame({"text": np.ravel(cases)}).assign(
        id=lambda rows: [f"{n:x}" for n in pd.util.hash_pandas_object(rows["text"])]
    ),
}


@pytest.mark.parametrize("filing", FILINGS)
def test_a_filing_makes_no_gap_and_hides_none(filing):
    wider = synthetic.cases(30, seed=2, branching=24)
    whole = {
        name: list(map(" ".join, own)) for name, own in {"same": CASES, "wider": wider}.items()
    }
    rows = held_out({"filed": FILINGS[filing](CASES), **whole}).comparisons
    assert rows["distinguishable"].tolist() == [False, True, True]
    assert rows["difference"][0] == pytest.approx(0, abs=1e-6)


def test_scattered_paragraphs_get_no_verdict_and_the_answer_says_what_to_do():
    rows = np.random.default_rng(0).permutation(np.ravel(CASES)).tolist()
    results = held_out({"rows": rows, "whole": list(map(" ".join, synthetic.cases(30, seed=1)))})
    assert results.comparisons.empty
    assert "paragraphs of longer cases in a mixed order" in answer(results)[0]
    assert "Sort the rows by case" in answer(results)[0]
