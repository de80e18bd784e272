import unicodedata

import pandas as pd
import pytest
import regex
from hypothesis import given, settings
from hypothesis import strategies as st

from legal_entropy_utils import training_sentences
from legal_entropy_utils.corpora.samples import news
from legal_entropy_utils.errors import InputError
from legal_entropy_utils.text.phrases import join_phrases
from legal_entropy_utils.text.tokens import token_sentences, tokenise

seeded = settings(derandomize=True, deadline=None)


def test_tokens_are_letters_in_any_script_with_their_case():
    decomposed = unicodedata.normalize("NFD", "Kläger")
    text = f"{decomposed}, § 12a: суд; न्यायालय x_y 5m²"
    assert tokenise(text) == ["Kläger", "a", "суд", "न्यायालय", "x", "y", "m"]


@seeded
@given(st.text("aZäß\u0308 .1²§-_’ющ中\n"))
def test_the_fast_path_is_the_plain_pattern(text):
    assert tokenise(text) == regex.findall(
        r"\p{L}[\p{L}\p{M}]*", unicodedata.normalize("NFC", text)
    )


def test_semicolons_cut_and_short_sentences_go():
    text = "Der Kläger rügt dies; das bleibt erfolglos. So ist."
    found = list(token_sentences(text, "de"))
    assert [len(tokens) for tokens, _ in found] == [4, 3]
    assert text.encode()[: found[1][1]].decode().endswith("erfolglos.")


def test_text_without_punctuation_loses_nothing():
    assert sum(len(tokens) for tokens, _ in token_sentences("word " * 25_001, "en")) == 25_001


def test_phrases_are_gensims_on_real_text():
    sentences = [tokens for tokens, _ in token_sentences(news(), "en")]
    ours, theirs = (list(join_phrases(sentences, 3, use_gensim=flag)) for flag in (False, True))
    assert ours == theirs
    assert any(token.count("_") == 2 for sentence in ours for token in sentence)


@seeded
@given(
    st.lists(st.lists(st.sampled_from("abcd"), max_size=12), min_size=1, max_size=25),
    st.floats(0.05, 1),
)
def test_phrases_are_gensims_where_pairs_overlap(sentences, threshold):
    ours, theirs = (join_phrases(sentences, 1, [threshold] * 2, flag) for flag in (False, True))
    assert list(ours) == list(theirs)


def test_fitted_phrases_give_new_text_the_same_tokens():
    stories = [*news().splitlines(), *["The High Court of New South Wales sat."] * 60]
    fitted = training_sentences(stories, "en")
    assert all(fitted.phrases)
    assert list(training_sentences(stories, "en", phrases=fitted.phrases)) == list(fitted)
    new = "Nobody left New South Wales today."
    assert list(training_sentences(new, "en")) == [new[:-1].split()]
    (joined,) = training_sentences(new, "en", phrases=fitted.phrases)
    assert len(joined) < 6 and "_".join(joined) == new[:-1].replace(" ", "_")


@pytest.mark.parametrize("texts", [pd.DataFrame({"text": ["A b c."]}), {"a": "A b c."}, [None], 7])
def test_what_is_no_text_is_refused(texts):
    with pytest.raises(InputError, match="`texts`"):
        training_sentences(texts, "en")
