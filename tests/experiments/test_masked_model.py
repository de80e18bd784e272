import numpy as np
import pytest
from chapters import definitions

from legal_entropy_utils.errors import InputError

notebook = definitions("notebooks/experiments/language_models.ipynb")
SMALL = "distilbert/distilbert-base-uncased"
TEXTS = ["The petitioner's unenforceable claim fails under section 1983.", "So ordered."]


def test_a_target_hides_the_rest_of_its_word_only():
    words = np.array([-1, 0, 1, 1, 1, 2, -1])
    targets = np.array([0, 0, 0, 1, 0, 0, 0], bool)
    assert np.flatnonzero(notebook.hide(words, targets)).tolist() == [3, 4]


@pytest.fixture(scope="module")
def model():
    return notebook.load_masked(SMALL, "float32")


def plain_scores(text, stride, phase):
    """Mask word by word, run the whole model on one text, and read off each target."""
    import torch
    from transformers import AutoModelForMaskedLM, AutoTokenizer

    tokeniser = AutoTokenizer.from_pretrained(SMALL)
    ids, targets = [tokeniser.cls_token_id], {}
    for word in text.split():
        hiding = False
        for token in tokeniser.encode(word, add_special_tokens=False):
            if (len(ids) - 1) % stride == phase:
                targets[len(ids)], hiding = token, True
            ids.append(tokeniser.mask_token_id if hiding else token)
    network = AutoModelForMaskedLM.from_pretrained(SMALL)
    logits = network(torch.tensor([[*ids, tokeniser.sep_token_id]])).logits[0]
    chances = logits.detach().double().softmax(-1).numpy()
    return [
        (-np.log2(chances[place, token]), -np.sum(chances[place] * np.log2(chances[place])))
        for place, token in targets.items()
    ]


@pytest.mark.lm
def test_batched_scores_equal_plain_ones(model):
    scored = notebook.score_subwords(model, TEXTS, 3, [2, 1])
    for number, phase in enumerate([2, 1]):
        rows = scored[scored["text"] == number]
        assert rows.groupby("word")["subword"].sum().tolist() == TEXTS[number].split()
        got = rows.dropna()[["bits", "entropy"]]
        np.testing.assert_allclose(got, plain_scores(TEXTS[number], 3, phase), atol=1e-3)


@pytest.mark.lm
def test_bfloat16_agrees_with_float32(model):
    arguments = [TEXTS[0]] * 4, 4, range(4)
    fast = notebook.score_subwords(notebook.load_masked(SMALL, "bfloat16"), *arguments)
    errors = fast.bits - notebook.score_subwords(model, *arguments).bits
    assert 0 < errors.abs().max() < 0.3
    assert abs(errors.mean()) < 0.05


@pytest.mark.lm
def test_a_text_without_a_target_has_no_scores(model):
    assert notebook.score_subwords(model, ["So ordered."], 8, [7])["bits"].count() == 0


@pytest.mark.lm
def test_unusable_models_and_texts_are_refused(model):
    with pytest.raises(InputError, match="at most 512 tokens"):
        notebook.score_subwords(model, ["a " * 600], 8, [0])
    with pytest.raises(InputError, match="as a masked language model"):
        notebook.load_masked("distilbert/distilgpt2", "auto")
