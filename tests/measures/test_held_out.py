"""The held-out model against a slow plain one, closed forms and a synthetic source."""

from collections import Counter, defaultdict
from itertools import product
from math import log2

import numpy as np
import pandas as pd
import pytest
import regex
import synthetic
from chapters import definitions
from hypothesis import given, settings
from hypothesis import strategies as st

from legal_entropy_utils import Document, news, surprisal
from legal_entropy_utils.errors import InputError
from legal_entropy_utils.measures.kneser_ney import SmoothedCounts
from legal_entropy_utils.measures.repeats import documents_with, inside_runs, number_runs
from legal_entropy_utils.text.tokenised import TokenisedText

CHAPTER = definitions("notebooks/information/compression.ipynb")
markov_entropy_rate, sample_chain = CHAPTER.markov_entropy_rate, CHAPTER.sample_chain

seeded = settings(derandomize=True, deadline=None, max_examples=60)


class Plain:
    """Chen and Goodman's recursion, on dictionaries of tuples."""

    def __init__(self, sequences):
        self.counts = {}
        grams = [
            Counter(tuple(s[i : i + n]) for s in sequences for i in range(len(s) - n + 1))
            for n in range(1, 7)
        ]
        for length in range(5):
            before = Counter(gram[1:] for gram in grams[length + 1])
            continued = {gram: max(before[gram], 1) for gram in grams[length]}
            for longest, counts in [(True, grams[length]), (False, continued)]:
                followers = defaultdict(dict)
                for gram, count in counts.items():
                    followers[gram[:-1]][gram[-1]] = count
                self.counts[length, longest] = followers, self.discounts(Counter(counts.values()))

    @staticmethod
    def discounts(n):
        if all(n[k] for k in range(1, 5)):
            y = n[1] / (n[1] + 2 * n[2])
            found = [k - (k + 1) * y * n[k + 1] / n[k] for k in range(1, 4)]
            if min(found) > 0:
                return [0, *found]
        return [0, 0.5, 1, 1.5]

    def chance(self, context, symbol, base, longest=True):
        lower = self.chance(context[1:], symbol, base, False) if context else base
        followers, discounts = self.counts[len(context), longest]
        if not (own := followers.get(context)):
            return lower
        freed, count = sum(discounts[min(c, 3)] for c in own.values()), own.get(symbol, 0)
        return (count - discounts[min(count, 3)] + freed * lower) / sum(own.values())

    def bits(self, sequence, base):
        return [
            -log2(self.chance(tuple(sequence[max(0, i - 4) : i]), symbol, base(symbol)))
            for i, symbol in enumerate(sequence)
        ]


def tokens(text):
    return regex.findall(r"\p{Han}\p{M}*|\p{L}(?:\p{M}|(?!\p{Han})\p{L})*|\S\p{M}*", text)


def plain_bits(train, test):
    def spelt(word):
        return [255, *word.encode(), 255]

    learnt = [tokens(text) for text in train]
    speller = Plain([spelt(word) for word in {word for text in learnt for word in text}])
    model = Plain(learnt)

    def base(word):
        return 2 ** -sum(speller.bits(spelt(word), lambda _: 1 / 256)[1:])

    return [bits for text in test for bits in model.bits(tokens(text), base)]


@pytest.mark.parametrize("at_once", [97, 10_000])
def test_real_text_costs_what_the_plain_model_says(monkeypatch, at_once):
    monkeypatch.setattr("legal_entropy_utils.measures.held_out._TOKENS_AT_ONCE", at_once)
    stories = news().splitlines()
    train, test = stories[:40], [*stories[40:42], stories[0], "", "Größe § 12 法院"]
    found = surprisal(train, test)
    np.testing.assert_allclose(found["bits"], plain_bits(train, test), rtol=1e-9)
    assert found["token"].tolist() == [token for text in test for token in tokens(text)]
    assert found["document"].unique().tolist() == [0, 1, 2, 4]


@seeded
@given(*[st.lists(st.text("ab c.", max_size=40), min_size=1, max_size=4)] * 2)
def test_any_small_text_costs_what_the_plain_model_says(train, test):
    train = [*train, "a"]
    np.testing.assert_allclose(surprisal(train, test)["bits"], plain_bits(train, test), rtol=1e-9)


@seeded
@given(st.lists(st.integers(0, 3), max_size=200), st.lists(st.integers(0, 5), max_size=6))
def test_probabilities_sum_to_one_over_any_base(learnt, context):
    model = SmoothedCounts(np.array(learnt, np.int32), np.array([0, len(learnt)]), 5)
    base = np.array([1, 2, 3, 4, 5, 6]) / 21
    ids = np.array([[*context, last] for last in range(6)], np.int32).ravel()
    chances = model.probabilities(ids, np.arange(7) * (len(context) + 1), base[ids])
    assert chances.reshape(6, -1)[:, -1].sum() == pytest.approx(1)


def test_known_and_spelt_words_share_one_unit_of_probability():
    # Whatever is left over lies with longer strings, other letters and bytes that are no token.
    words = ["".join(letters) for n in range(1, 11) for letters in product("ab", repeat=n)]
    train = " ".join(np.random.default_rng(0).choice(words[:126], 150))
    chances = 2 ** -surprisal([train], words)["bits"]
    unseen = ~pd.Series(words).isin(train.split())
    assert 0.85 < chances.sum() < 1 and chances[unseen].sum() > 0.1


def test_it_reaches_the_entropy_of_a_known_source_from_above():
    random = np.random.default_rng(0)
    transitions = random.dirichlet(np.full(12, 0.2), 12)
    names = np.array([f"w{letter}" for letter in "abcdefghijkl"])
    train, test = (" ".join(names[sample_chain(transitions, n, random)]) for n in (400_000, 80_000))
    truth = markov_entropy_rate(transitions)
    much, little = (surprisal([text], [test])["bits"].mean() for text in (train, train[:6_000]))
    assert truth - 0.01 < much < truth + 0.06 < little


def test_a_word_of_any_length_has_finite_bits_in_proportion():
    bits = surprisal(["the court"], ["q" * 1_000, "q" * 2_000, "q" * 3_000])["bits"]
    assert bits[2] - bits[1] == pytest.approx(bits[1] - bits[0]) and bits[0] > 5_000


@seeded
@given(st.lists(st.text("aZß1. \n\u00a0法́कि😀")))
def test_tokens_hold_the_text_but_for_its_white_space(texts):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("legal_entropy_utils.text.tokenised._CHARACTERS_AT_ONCE", 5)
        found = TokenisedText.of_texts(texts)
    assert list(found) == [tokens(text) for text in texts]
    for text, start, end in zip(texts, found.bounds, found.bounds[1:], strict=False):
        assert found.written(start, end) == "".join(f" {word}" for word in text.split())


@pytest.mark.parametrize(
    ("printed", "respaced", "characters"),
    [
        ("See § 12(b), ibid.", "See  §1 2 ( b ) ,\nibid .", 4 + 1 + 2 + 1 + 2 + 1 + 1 + 5 + 1),
        ("法院认为，上诉无理。", "法院 认为 ， 上诉 无理 。", 10),
    ],
)
def test_spacing_changes_neither_bits_nor_characters(printed, respaced, characters):
    found = surprisal([printed], [printed])
    assert found.equals(surprisal([respaced], [respaced]))
    assert found["characters"].sum() == characters


def test_paths_are_read_and_a_missing_one_is_no_text(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    train, draft = ["The appeal is dismissed.", "Costs follow the event."], "The appeal fails."
    synthetic.write_folder(tmp_path / "court", train)
    (tmp_path / "draft.txt").write_text(draft)
    expected = surprisal(train, [draft])
    assert surprisal("court/", "draft.txt").equals(expected)
    assert surprisal("court", tmp_path / "draft.txt").equals(expected)
    assert surprisal(train, draft).equals(expected)
    for missing in ("cuort/", "draft.docx", "~/no/such"):
        with pytest.raises(InputError):
            surprisal(train, missing)


@seeded
@given(st.lists(st.lists(st.integers(0, 1), max_size=30), min_size=1, max_size=6))
def test_a_word_is_repeated_if_another_document_has_a_run_around_it(documents):
    runs = [{tuple(d[i : i + 8]) for i in range(len(d) - 7)} for d in documents]
    expected = [
        any(
            tuple(document[start : start + 8]) in theirs
            for start in range(max(0, at - 7), at + 1)
            for theirs in runs[:own] + runs[own + 1 :]
        )
        for own, document in enumerate(documents)
        for at in range(len(document))
    ]
    bounds = np.cumsum([0, *map(len, documents)])
    words = np.array([word for document in documents for word in document], int)
    assert inside_runs(documents_with(number_runs(words, bounds), bounds) > 1).tolist() == expected


def test_texts_come_in_any_iterable_and_either_normal_form():
    expected = surprisal(["Größe a"], ["Größe"])
    assert surprisal(iter([Document("1", None, "Gro\u0308ße a")]), "Größe").equals(expected)
    assert surprisal(pd.Series(["Größe a"]), ("Größe",)).equals(expected)


@pytest.mark.parametrize("train", [[], [" "], [None], [1.5], 7, b"a", pd.DataFrame({"t": ["a"]})])
def test_what_is_no_text_is_refused(train):
    with pytest.raises(InputError, match="train"):
        surprisal(train, ["a"])
