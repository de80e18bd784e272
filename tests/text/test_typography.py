"""Quotation marks, apostrophes and dashes cost the same in each of their forms."""

import numpy as np
import pandas as pd
import pytest

from legal_entropy_utils import cross_validate, news, surprisal
from legal_entropy_utils.corpora.document import Ledger
from legal_entropy_utils.corpora.in_memory import text_records
from legal_entropy_utils.experiments.atlas import common_form
from legal_entropy_utils.experiments.compression import measure_text
from legal_entropy_utils.sampling.preparation import prepare_records
from legal_entropy_utils.text.alphabet import to_shannon_alphabet
from legal_entropy_utils.text.tokens import tokenise

SENTENCE = " The court{apostrophe}s {open}plain view{close} rule{dash}if any{dash}fails{dots}"
FORMS = [
    ("'", '"', '"', "-", "..."),
    ("’", "“", "”", "—", "…"),
    ("´", "„", "“", "–", "..."),
    ("ʼ", "«", "»", "‑", "..."),
    ("`", "``", "''", "--", "..."),
    ("＇", "‘‘", "’’", "---", "..."),
]
PLAIN, *OTHERS = (
    SENTENCE.format(**dict(zip(["apostrophe", "open", "close", "dash", "dots"], form, strict=True)))
    for form in FORMS
)


def stories(sentence):
    return [story + sentence * 3 for story in news().splitlines()[:120]]


@pytest.mark.parametrize("typeset", OTHERS)
def test_a_sentence_has_the_same_tokens_and_bits(typeset):
    for adaptive in (False, True):
        expected = surprisal([PLAIN] * 3, [PLAIN], adaptive=adaptive)
        for train, test in [(PLAIN, typeset), (typeset, PLAIN)]:
            found = surprisal([train] * 3, [test], adaptive=adaptive)
            pd.testing.assert_frame_equal(found, expected)
    for words in (common_form, to_shannon_alphabet, tokenise):
        assert words(typeset) == words(PLAIN)


def test_every_model_reads_the_same_text():
    def own_bytes(training, test):
        return 8 * len(test.encode())

    models = ["held_out_bits", "adaptive_bits", own_bytes]
    plain, typeset = (cross_validate(stories(one), models, 2_000) for one in (PLAIN, OTHERS[0]))
    pd.testing.assert_frame_equal(plain, typeset)


def test_gzip_reads_only_the_books_sources_as_they_are_typeset():
    def ratios(sentence, public):
        records = text_records(stories(sentence), Ledger())
        [corpus] = prepare_records(records, "news", "en", Ledger())
        corpus.about["public"] = public
        tables = measure_text(corpus, compress=True)
        return np.append(tables["summary"]["gzip_ratio"], tables["documents"]["gzip_ratio"])

    assert (ratios(PLAIN, False) == ratios(OTHERS[0], False)).all()
    assert (ratios(PLAIN, True) != ratios(OTHERS[0], True)).mean() > 0.9
