import numpy as np
import pytest
import synthetic
from chapters import definitions

from legal_entropy_utils.corpora.document import Ledger
from legal_entropy_utils.corpora.user_input import read_records
from legal_entropy_utils.sampling import draws as sampling
from legal_entropy_utils.sampling.draws import Draw
from legal_entropy_utils.sampling.preparation import prepare_records, with_sentences
from legal_entropy_utils.text.tokens import tokenise


@pytest.fixture(scope="module")
def make(tmp_path_factory):
    def prepared(texts):
        root = tmp_path_factory.mktemp("corpus")
        folder = synthetic.write_folder(root / "in", texts)
        (corpus,) = prepare_records(read_records(folder), "synthetic", "en", Ledger())
        return with_sentences(corpus)

    return prepared


@pytest.fixture(scope="module")
def corpus(make):
    return make(synthetic.documents(60, seed=0))


def owners(corpus, sentences):
    return np.searchsorted(corpus.document_bounds, sentences, side="right") - 1


@pytest.mark.parametrize("unit", ["block", "pooled", "document"])
def test_a_sample_has_its_size_no_repeat_and_its_own_text(corpus, unit):
    draw = Draw(words=5_000, seed=1, unit=unit, block_words=200, pool=10_000)
    chosen = sampling.sample_sentences(corpus, draw)
    sample = corpus.sentences.take(chosen)
    assert 5_000 - 13 < len(sample.ids) <= 5_000
    assert len(set(chosen)) == len(chosen)
    text = sampling.sample_text(corpus, chosen).decode()
    assert tokenise(text) == [token for sentence in sample for token in sentence]


def test_a_twin_shares_nothing(corpus):
    first, twin = (
        sampling.sample_sentences(corpus, Draw(words=9_000, seed=1, twin=t)) for t in (False, True)
    )
    assert len(twin) > 600
    assert not set(first) & set(twin)


def test_a_pool_limits_the_spread_however_the_text_is_filed(corpus, make):
    one_file = make(["\n".join(synthetic.documents(60, seed=0))])
    pooled, free = (
        Draw(words=2_000, seed=1, unit=unit, block_words=50, pool=7_000)
        for unit in ("pooled", "block")
    )
    chosen = sampling.sample_sentences(corpus, pooled)
    assert np.array_equal(chosen, sampling.sample_sentences(one_file, pooled))
    spread = len(set(owners(corpus, sampling.sample_sentences(corpus, free))))
    assert len(set(owners(corpus, chosen))) <= 7_000 / 520 + 2 < spread


def test_a_translation_is_read_at_the_same_places(corpus, make):
    longer = make(synthetic.documents(60, seed=1, sentences=80))
    draw = Draw(words=1, seed=3, block_words=130)
    lead = sampling.shuffled_sentences(corpus, draw)[:100]
    follower = sampling.shuffled_sentences(longer, draw, lead=corpus)[:200]
    assert np.array_equal(follower[::2] // 2, lead)


def test_the_design_effect_counts_alike_blocks(corpus, make):
    draw = Draw(words=1, seed=0, block_words=130)
    assert sampling.design_effect(corpus, draw) < 1.5
    # Four blocks a document, and in a third of the documents all four have commoner words.
    plain = [
        text if n % 3 else text.replace("a", "e").replace("i", "e")
        for n, text in enumerate(synthetic.documents(60, seed=0))
    ]
    assert 3 < sampling.design_effect(make(plain), draw) <= 4.01


def test_treatments(make):
    formula = " It is so ordered by the court. See 282 U. S. 410, 412 (1931)."
    corpus = make([text + formula for text in synthetic.documents(60, seed=0, sentences=5)])
    draw = Draw(words=2_000, seed=0, block_words=100)
    plain = list(corpus.sentences.take(sampling.sample_sentences(corpus, draw)))
    designs = definitions("notebooks/experiments/robustness.ipynb").DESIGNS
    treated = {
        name: list(designs[name]["treatment"](corpus, draw))
        for name in ("deduplicated", "masked", "shuffled", "no stop words")
    }
    words = {
        name: [token for sentence in text for token in sentence] for name, text in treated.items()
    }
    assert words["deduplicated"].count("ordered") == 1
    assert len(words["deduplicated"]) > 1_980 < len(words["masked"])
    assert "U" not in words["masked"] and "U" in words["shuffled"]
    assert "The" not in words["no stop words"] and "court" in words["no stop words"]
    assert treated["shuffled"] != plain
    assert list(map(sorted, treated["shuffled"])) == list(map(sorted, plain))
