"""The held-out experiment on the two courts, on synthetic text whose answers are known."""

import numpy as np
import pandas as pd
import pytest
import synthetic

from legal_entropy_utils.analysis import corpus_gap, level, select
from legal_entropy_utils.errors import InputError
from legal_entropy_utils.experiments import TOKEN_KINDS
from legal_entropy_utils.experiments.held_out.scoring import score_folds
from legal_entropy_utils.experiments.two_courts.kinds import TokenKinds
from legal_entropy_utils.measures.held_out import Split, spell, static_bits
from legal_entropy_utils.measures.ppmd import ppmd_bits
from legal_entropy_utils.publish import chapter
from legal_entropy_utils.sampling.folds import Fold
from legal_entropy_utils.sampling.held_out_corpus import HeldOutCorpus
from legal_entropy_utils.study.pipeline import run_study
from legal_entropy_utils.study.settings import load_study
from legal_entropy_utils.text.tokenised import TokenisedText

two_courts = chapter("findings/two-courts")
folds_without, technical_shares = two_courts.folds_without, two_courts.technical_shares
FORMULA = "The appeal against that judgment is hereby dismissed with costs to the appellant."
STUDY = """
measures = ["held_out_bits"]
[held_out]
largest_size = 25000
[corpora.plain]
path = "plain.csv"
language = "en"
[corpora.stock]
path = "stock.csv"
language = "en"
[two_courts]
corpora = ["plain", "stock"]
sizes = [2000, 25000, 900000]
test_words = 2000
by_period = "plain"
periods = [2000, 2001, 2002]
period_words = 2000
"""


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    """One source twice. A fifth of `stock` is a formula, and `plain` gets simpler in 2001."""
    folder = tmp_path_factory.mktemp("two-courts")
    early, late = synthetic.documents(120, 0, 12), synthetic.documents(120, 1, 3)
    dates = ["2000-06-01"] * 120 + ["2001-06-01"] * 120
    stock = [text.replace(". ", f". {FORMULA} ", 10) for text in early + late]
    for name, texts in {"plain": early + late, "stock": stock}.items():
        pd.DataFrame({"text": texts, "date": dates}).to_csv(folder / f"{name}.csv", index=False)
    (folder / "study.toml").write_text(STUDY.replace(", 900000", ""))
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("LEGAL_ENTROPY_CACHE", str(folder / "cache"))
        return run_study(load_study(folder / "study.toml"), folder / "out", workers=1)


def test_both_models_learn_from_more_text_on_the_same_test(results):
    for table, column in {"learning_curves": "bits", "ppmd_curves": "ppmd_bits"}.items():
        curves = results.table(table)
        assert (curves.groupby(["corpus", "fold"])["characters"].nunique() == 1).all()
        means = curves.groupby(["words", "corpus"])[column].mean()
        assert (means[25000] < means[2000]).all()


def test_the_kinds_of_token_add_up_to_the_whole(results):
    kinds = results.table("token_kinds").groupby(["corpus", "fold"])[["bits", "characters"]].sum()
    whole = select(results.table("learning_curves"), unit="stretch", words=25000)
    assert kinds.to_numpy() == pytest.approx(whole[list(kinds)].to_numpy(), rel=1e-6)
    assert folds_without(results)["bits"].to_numpy() == pytest.approx(whole["bits"], rel=1e-6)


def test_a_planted_formula_is_the_whole_gap(results):
    whole = corpus_gap(results, folds_without(results), "plain", "stock").difference
    rest = corpus_gap(results, folds_without(results, ["repeated"]), "plain", "stock").difference
    assert whole > 0.1
    assert abs(rest) < whole / 3
    shares = technical_shares(results, "plain", "stock")
    (row,) = select(shares, measure="held_out_bits", adjusted=False, run_words=8).itertuples()
    assert row.low < row.share == pytest.approx(1 - rest / whole) and row.share < row.high


def test_a_quantity_has_one_estimate_in_all_tables(results):
    curve = select(results.table("learning_curves"), unit="stretch", words=25000)
    (verdict,) = results.comparisons[["difference", "low", "high"]].to_numpy()
    assert corpus_gap(results, curve, "plain", "stock") == pytest.approx(tuple(verdict), abs=1e-6)
    periods = select(results.table("periods"), corpus="plain")
    assert periods["bits"].tolist() == results.table("period_bits")["bits"].tolist()


def test_no_token_of_the_synthetic_text_is_a_citation_and_its_article_is_a_function_word(results):
    tokens = select(results.table("token_kinds"), corpus="plain")
    shares = tokens[list(TOKEN_KINDS)].mul(tokens["characters"], axis=0).sum()
    assert shares["citation"] == 0
    # " The", twelve words of four letters with their spaces, and a full stop.
    assert shares["function"] / tokens["characters"].sum() == pytest.approx(4 / 65, abs=0.005)


def test_each_period_is_measured_on_its_own_documents(results):
    early, late = (level(rows) for _, rows in results.table("period_bits").groupby("period"))
    assert (early - late).estimate().low > 0


def test_a_corpus_that_the_study_lacks_is_named(tmp_path):
    (tmp_path / "study.toml").write_text(STUDY.replace('by_period = "plain"', 'by_period = "x"'))
    with pytest.raises(InputError, match="no single corpus named 'x'"):
        load_study(tmp_path / "study.toml")


def split_of(train, test):
    text = TokenisedText.of_texts([train, test])
    return Split(*(text.documents(np.array([side])) for side in (0, 1)), spell(text.types))


def test_ppmd_needs_about_the_entropy_of_random_letters_and_little_for_a_repeat():
    train, test = map("".join, np.random.default_rng(0).choice(list("abcd"), (2, 40_000)))
    assert 2 < ppmd_bits(split_of(train, test)) / len(test) < 2.4
    assert ppmd_bits(split_of(FORMULA * 20, FORMULA * 20)) < 100


def test_a_citation_is_found_where_it_stands_though_its_words_occur_twice():
    test = "We held so in Smith v. Jones, and Jones lost."
    text = TokenisedText.of_texts(["We held so.", test])
    corpus = HeldOutCorpus.of_text(text, np.arange(2))
    fold = Fold(test=np.array([[3, 13]]), pool=np.array([[0, 3]]))
    (scored,) = score_folds(corpus, [fold], {"held_out_bits": static_bits}, 3, seed=0)
    kinds = TokenKinds(corpus, "en", [])(scored)["token_kinds"]
    assert select(kinds, citation=True)["characters"].sum() == len(" Smith v. Jones")
    assert select(kinds, longest_repeat=3)["characters"].sum() == len(" We held so")
