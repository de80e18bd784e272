"""Exact and near copies go, and decisions that share a form stay. The texts are synthetic."""

import datetime
import itertools
import random

import pytest

from legal_entropy_utils.corpora import duplicates
from legal_entropy_utils.corpora.document import Document, Ledger
from legal_entropy_utils.corpora.duplicates import without_duplicates

FORM = (
    "Die Revision des Angeklagten gegen das Urteil des Landgerichts {} vom {}. Mai {} wird als "
    "unbegründet verworfen, da die Nachprüfung des Urteils auf Grund der Revisionsrechtfertigung "
    "keinen Rechtsfehler zum Nachteil des Angeklagten ergeben hat.\nDer Beschwerdeführer hat die "
    "Kosten des Rechtsmittels und die notwendigen Auslagen der Nebenklägerin zu tragen."
)
ORDERS = [
    FORM.format(*filling)
    for filling in itertools.product(["Kiel", "Ulm", "Trier"], range(1, 29), range(2001, 2011))
]


def prose(words, seed):
    rng = random.Random(seed)
    return " ".join("".join(rng.choices("abcdefghijklmnop", k=6)) for _ in range(words)) + "."


def with_a_word_added(text, seed=0):
    words = text.split(" ")
    words.insert(random.Random(seed).randrange(len(words)), f"added{seed}")
    return " ".join(words)


def sift(texts, dates=()):
    ledger = Ledger()
    pairs = enumerate(itertools.zip_longest(dates, texts))
    kept = without_duplicates((Document(str(n), *pair) for n, pair in pairs), ledger)
    return [document.text for document in kept], ledger.dropped


def test_copies_are_listed_and_the_first_is_kept():
    first, other = prose(500, 1), prose(500, 2)
    kept, dropped = sift([first, other, first, with_a_word_added(other)])
    assert kept == [first, other]
    assert dropped == [("2", "exact duplicate"), ("3 (repeats 1)", "near duplicate")]


@pytest.mark.parametrize("words", [50, 400, 20_000])
def test_a_word_added_or_another_header_makes_no_new_document(words):
    text = prose(words, 3)
    copies = [
        f"Reporter A, page 17\n{text}",
        f"Downloaded for personal use\nCopy 2\n{text}\nEnd of document",
        with_a_word_added(text, 1),
        with_a_word_added(text, 2).upper(),
    ]
    assert sift([text, *copies])[0] == [text]
    for pair in itertools.permutations(copies[:3], 2):
        assert sift(pair)[0] == [pair[0]]


def test_a_second_scan_of_a_long_decision_is_a_copy():
    text = prose(3000, 4)
    misread = " ".join("xx" if n % 100 == 0 else word for n, word in enumerate(text.split()))
    assert sift([text, misread])[0] == [text]


def test_a_decision_that_quotes_half_of_another_stays():
    quoted = prose(1000, 5)
    assert sift([f"{quoted} {prose(1000, 6)}", f"{prose(1000, 7)} {quoted}", quoted])[1] == []


def test_orders_on_one_form_stay_and_their_copies_go():
    copies = [with_a_word_added(order) for order in ORDERS[::40]]
    assert sift(ORDERS + copies)[0] == ORDERS


def test_short_orders_of_different_days_are_different_decisions():
    texts, day = [ORDERS[0], with_a_word_added(ORDERS[0])], datetime.date(2002, 1, 7)
    assert sift(texts, [day, day.replace(day=8)])[0] == texts
    assert sift(texts, [day, day])[0] == sift(texts, [day, None])[0] == texts[:1]


def test_short_texts_go_only_if_equal():
    texts = ["The petition for a writ is denied.", "The petition for writ is denied.", ""]
    assert sift(texts * 2)[0] == texts
    assert sift([]) == ([], [])


def test_orders_on_one_form_are_not_compared_in_pairs(monkeypatch):
    compared = []
    monkeypatch.setattr(duplicates, "_is_copy", lambda *pair: compared.append(pair))
    sift(ORDERS)
    assert 0 < len(compared) <= 3 * len(ORDERS)
