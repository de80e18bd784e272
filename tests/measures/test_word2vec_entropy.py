import tracemalloc

import numpy as np
import pytest
from chapters import definitions
from gensim.models import Word2Vec
from scipy import special, stats

from legal_entropy_utils import local_entropy, news, train_skipgram, training_sentences
from legal_entropy_utils.encoded import Encoded
from legal_entropy_utils.errors import InputError
from legal_entropy_utils.experiments.word2vec import counted_context_entropy
from legal_entropy_utils.measures.word2vec_entropy import context_distribution, relabelled


@pytest.fixture(scope="module")
def model():
    # gensim's own, with more tokens than one block holds.
    text = training_sentences(news(), "en")
    return Word2Vec(text, sg=1, hs=1, negative=0, min_count=8, vector_size=24, workers=1)


def path_products(model):
    logits = model.wv.vectors.astype(float) @ model.syn1.astype(float).T
    columns = []
    for token in model.wv.index_to_key:
        points, code = (model.wv.get_vecattr(token, name) for name in ("point", "code"))
        columns.append(special.expit(logits[:, points] * (1 - 2.0 * code)).prod(axis=1))
    return np.column_stack(columns), logits


@pytest.mark.parametrize("scale", [1, 40])
def test_both_entropies_match_plain_float64(model, scale):
    model = relabelled(relabelled(model))
    model.syn1 *= scale
    exact, logits = path_products(model)
    table = local_entropy(model, allow_small=True)
    np.testing.assert_allclose(exact.sum(axis=1), 1)
    np.testing.assert_allclose(
        table["entropy_exact"], stats.entropy(exact, base=2, axis=1), atol=2e-4
    )
    flat = stats.entropy(special.softmax(logits, axis=1), base=2, axis=1)
    np.testing.assert_allclose(table["entropy_paper"], flat, atol=2e-4)


def test_contexts_are_the_three_likeliest(model):
    exact, _ = path_products(model)
    named = [
        [model.wv.key_to_index[t] for t in row.split()]
        for row in local_entropy(model, allow_small=True)["contexts"]
    ]
    top = -np.sort(-exact, axis=1)[:, :3]
    np.testing.assert_allclose(np.take_along_axis(exact, np.array(named), axis=1), top, rtol=1e-4)
    np.testing.assert_allclose(context_distribution(model, model.wv.index_to_key[5]), exact[5])


def test_zero_weights_give_the_closed_forms():
    model = train_skipgram([["a"] * 8 + ["b"] * 4 + ["c"] * 2 + ["d"]], min_count=1, epochs=1)
    model.syn1[:] = 0
    table = local_entropy(model, allow_small=True)
    assert table["count"].tolist() == [8, 4, 2, 1]
    np.testing.assert_allclose(table["entropy_paper"], 2, atol=1e-5)
    np.testing.assert_allclose(table["entropy_exact"], 1 / 2 + 2 / 4 + 3 / 8 + 3 / 8, atol=1e-5)


def test_relabelling_moves_only_the_papers_formula(model):
    moved = (
        local_entropy(model, allow_small=True).iloc[:, 1:3]
        - local_entropy(relabelled(model), allow_small=True).iloc[:, 1:3]
    ).abs()
    assert moved["entropy_exact"].max() < 1e-4
    assert moved["entropy_paper"].mean() > 1e-3


def test_no_square_matrix_is_held():
    tokens = [f"t{number}" for number in range(6_000)]
    model = train_skipgram([tokens], min_count=1, epochs=1, vector_size=8)
    local_entropy(model, allow_small=True)
    tracemalloc.start()
    local_entropy(model, allow_small=True)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 4 * len(tokens) ** 2 / 10


@pytest.mark.parametrize(
    ("settings", "message"), [({"sg": 0}, "CBOW"), ({"hs": 0, "negative": 5}, "hierarchical")]
)
def test_other_models_are_refused(settings, message):
    with pytest.raises(InputError, match=message):
        local_entropy(
            train_skipgram([["a", "b", "c"]] * 30, epochs=1, **settings), allow_small=True
        )


def test_an_untrained_model_is_refused():
    with pytest.raises(InputError, match="trained"):
        local_entropy(Word2Vec(sg=1, hs=1, negative=0), allow_small=True)


def test_the_exact_measure_and_counting_recover_a_known_source():
    notebook = definitions("notebooks/experiments/robustness.ipynb")
    weights, states = notebook.graded_chain(60), [f"s{state}" for state in range(60)]
    walks = Encoded.of(notebook.sample_walks(weights, sentences=6_000, length=20, seed=0))
    model = train_skipgram(walks, window=1, sample=0, epochs=5, vector_size=60)
    exact = local_entropy(model, allow_small=True)["entropy_exact"][states]
    assert np.abs(exact - notebook.window_entropy(weights, 1)).mean() < 0.15
    counted = counted_context_entropy(walks, window=1)[list(map(walks.types.index, states))]
    assert np.abs(counted - notebook.window_entropy(weights, 1)).mean() < 0.05


def test_counted_contexts_weigh_distances_and_stop_at_sentence_ends():
    counted = counted_context_entropy(Encoded.of([["a", "b", "c"], ["d", "e"]]), window=2)
    thirds = stats.entropy([2, 1], base=2)
    np.testing.assert_allclose(counted, [thirds, 1, thirds, 0, 0])


def test_a_model_of_one_opinion_is_refused_and_a_toy_is_warned_of():
    opinion = list(training_sentences(news()[:40_000], "en"))
    model = train_skipgram(opinion)
    with pytest.raises(InputError, match="needs 75,000"):
        local_entropy(model)
    assert len(local_entropy(model, allow_small=True)) == len(model.wv)
    with pytest.warns(UserWarning, match="needs 75,000"):
        local_entropy(train_skipgram(opinion, vector_size=16, epochs=1))


def test_a_model_with_a_second_output_layer_is_refused():
    model = train_skipgram([["a", "b", "c"]] * 30, negative=5, vector_size=4, epochs=1)
    with pytest.raises(InputError, match="negative=0"):
        local_entropy(model, allow_small=True)
