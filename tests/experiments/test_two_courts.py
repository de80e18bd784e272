"""The held-out experiment on the two courts, on synthetic text whose answers are known."""

from collections import Counter

import numpy as np
import pandas as pd
import pytest
import synthetic
from chapters import definitions

from legal_entropy_utils import parallel_map
from legal_entropy_utils.analysis import corpus_gap, learning_curves, level, select
from legal_entropy_utils.errors import InputError
from legal_entropy_utils.experiments import score_folds
from legal_entropy_utils.measures import held_out
from legal_entropy_utils.publish import chapter
from legal_entropy_utils.runner.session import session
from legal_entropy_utils.sampling.folds import Fold
from legal_entropy_utils.sampling.held_out_corpus import HeldOutCorpus
from legal_entropy_utils.study.pipeline import run_study
from legal_entropy_utils.study.settings import load_study
from legal_entropy_utils.text.tokenised import TokenisedText

notebook = definitions("notebooks/experiments/two_courts.ipynb")
two_courts = chapter("findings/two-courts")
folds_without, technical_shares = two_courts.folds_without, two_courts.technical_shares
FORMULA = "The appeal against that judgment is hereby dismissed with costs to the appellant."
GERMAN = "Die Revision des Angeklagten gegen das Urteil wird als unbegründet verworfen. "
BOTH = ["held_out_bits", "adaptive_bits"]
STUDY = """
measures = ["held_out_bits", "adaptive_bits"]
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
sizes = [2000, 25000]
test_words = 2000
by_period = "plain"
periods = [2000, 2001, 2002]
period_words = 2000
"""


def run(folder, study, out, *only):
    (folder / "study.toml").write_text(study)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("LEGAL_ENTROPY_CACHE", str(folder / "cache"))
        return run_study(load_study(folder / "study.toml"), folder / out, workers=1, only=only)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """One source twice. A fifth of `stock` is a formula, and `plain` gets simpler in 2001."""
    folder = tmp_path_factory.mktemp("two-courts")
    early, late = synthetic.documents(120, 0, 12), synthetic.documents(120, 1, 3)
    dates = ["2000-06-01"] * 120 + ["2001-06-01"] * 120
    stock = [text.replace(". ", f". {FORMULA} ", 10) for text in early + late]
    for name, texts in {"plain": early + late, "stock": stock}.items():
        pd.DataFrame({"text": texts, "date": dates}).to_csv(folder / f"{name}.csv", index=False)
    return folder


@pytest.fixture(scope="module")
def computed():
    """How often each pair of a training text and a test text has been scored."""
    counts, token_bits = Counter(), held_out.token_bits

    def counting(train, test, spellings):
        counts[train.ids.tobytes(), test.ids.tobytes()] += 1
        return token_bits(train, test, spellings)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(held_out, "token_bits", counting)
        yield counts


@pytest.fixture(scope="module")
def results(folder, computed):
    computed.clear()
    found = run(folder, STUDY, "out")
    # The tests that follow score more folds.
    found.times_computed = list(computed.values())
    return found


def test_both_models_learn_from_more_text_on_the_same_test(results):
    both = {"bits": learning_curves(results), "ppmd_bits": results.table("ppmd_curves")}
    for column, curves in both.items():
        assert (curves.groupby(["corpus", "fold"])["characters"].nunique() == 1).all()
        means = curves.groupby(["words", "corpus"])[column].mean()
        assert (means[25000] < means[2000]).all()


def test_the_kinds_of_token_add_up_to_the_whole(results):
    kinds = results.table("token_kinds").groupby(["corpus", "fold"])[["bits", "characters"]].sum()
    whole = select(learning_curves(results), unit="stretch", words=25000)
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
    curve = select(learning_curves(results), unit="stretch", words=25000)
    verdicts = select(results.comparisons, measure="held_out_bits")
    (verdict,) = verdicts[["difference", "low", "high"]].to_numpy()
    assert corpus_gap(results, curve, "plain", "stock") == pytest.approx(tuple(verdict), abs=1e-6)


def test_no_fold_is_computed_or_stored_twice(results):
    curves = results.table("learning_curves")
    points = set(zip(curves["unit"], curves["words"], strict=True))
    assert points == {("stretch", 2000), ("document", 2000), ("document", 25000)}
    assert not results.has("period_bits")
    folds = sum(len(results.table(name)) for name in ("held_out", "periods", "learning_curves"))
    assert results.times_computed == [1] * folds


def test_a_users_model_is_a_column_at_every_point_that_a_corpus_can_reach(folder, results):
    (folder / "mine.py").write_text("def eight(training, test):\n    return 8 * len(test)")
    study = STUDY.replace("25000]", "25000, 900000]") + 'models = ["mine.py:eight"]'
    found = run(folder, study.replace(', "adaptive_bits"', ""), "own")
    curves, before = learning_curves(found), learning_curves(results)
    assert (curves["eight"] == 8 * curves["characters"]).all()
    pd.testing.assert_frame_equal(curves[list(before)], before)
    assert not found.has("token_kinds")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("test_words = 2000", "test_words = 20", "at least 1,000"),
        ("2000, 25000", "900000", "large"),
    ],
)
def test_a_size_that_cannot_be_measured_is_refused(folder, results, old, new, message):
    with pytest.raises(InputError, match=message):
        run(folder, STUDY.replace(old, new), "out", "two_courts")


@pytest.mark.parametrize(("keep_text", "times"), [(True, 1), (False, 2)])
def test_a_tokens_bits_are_remembered_only_where_text_may_be(
    computed, private_cache, keep_text, times
):
    texts = synthetic.documents(80, 5)
    # As the paper's notebook has a corpus with a document in another language, and as ours has it.
    forms = HeldOutCorpus.of([*texts, GERMAN], 80).selected(range(80)), HeldOutCorpus.of(texts)
    computed.clear()
    with session(keep_text=keep_text):
        first, second = (
            [fold.bits["held_out_bits"] for fold in score_folds(form, BOTH, 2000, remember=True)]
            for form in forms
        )
    assert np.array_equal(np.concatenate(first), np.concatenate(second))
    assert list(computed.values()) == [times] * len(first)
    assert any(private_cache.iterdir()) == keep_text


def test_no_token_of_the_synthetic_text_is_a_citation_and_its_article_is_a_function_word(results):
    tokens = select(results.table("token_kinds"), corpus="plain")
    shares = tokens[["citation", "function"]].mul(tokens["characters"], axis=0).sum()
    assert shares["citation"] == 0
    # " The", twelve words of four letters with their spaces, and a full stop.
    assert shares["function"] / tokens["characters"].sum() == pytest.approx(4 / 65, abs=0.005)


def test_each_period_is_measured_on_its_own_documents(results):
    periods = select(results.table("periods"), corpus="plain")
    assert set(periods["words"]) == {2000}
    early, late = (level(rows) for _, rows in periods.groupby("period"))
    assert f"{late.value:.3f} (" in results.text("notebooks/two_courts.ipynb")
    assert (early - late).estimate().low > 0


def test_a_corpus_that_the_study_lacks_is_named(tmp_path):
    (tmp_path / "study.toml").write_text(STUDY.replace('by_period = "plain"', 'by_period = "x"'))
    with pytest.raises(InputError, match="no single corpus named 'x'"):
        load_study(tmp_path / "study.toml")


def test_ppmd_needs_about_the_entropy_of_random_letters_and_little_for_a_repeat():
    train, test = map("".join, np.random.default_rng(0).choice(list("abcd"), (2, 40_000)))
    assert 2 < notebook.ppmd_bits(train, test) / len(test) < 2.4
    assert notebook.ppmd_bits(FORMULA * 20, FORMULA * 20) < 100


def test_ppmd_can_be_sent_to_a_worker_process():
    calls = [(FORMULA, FORMULA), (FORMULA, GERMAN)]
    with session(jobs=2, threads=False):
        found = parallel_map(notebook.ppmd_bits, calls)
    assert found == [notebook.ppmd_bits(*call) for call in calls]


def test_a_citation_is_found_where_it_stands_though_its_words_occur_twice():
    test = "We held so in Smith v. Jones, and Jones lost."
    text = TokenisedText.of_texts(["We held so.", test])
    corpus = HeldOutCorpus.of_text(text, np.arange(2))
    fold = Fold(test=np.array([[3, 13]]), pool=np.array([[0, 3]]))
    (scored,) = score_folds(corpus, BOTH, 3, seed=0, folds=[fold])
    kinds = notebook.kinds_in(corpus, "en")(scored)
    assert select(kinds, citation=True)["characters"].sum() == len(" Smith v. Jones")
    assert select(kinds, longest_repeat=3)["characters"].sum() == len(" We held so")
