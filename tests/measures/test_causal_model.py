import re
from functools import cache
from string import ascii_lowercase

import numpy as np
import pytest
from chapters import definitions

from legal_entropy_utils.errors import InputError
from legal_entropy_utils.measures.causal_model import CausalModel, TokenGuesser, piece_of
from legal_entropy_utils.measures.guessing import play_text
from legal_entropy_utils.text.alphabet import ALPHABET

SMALL = "distilbert/distilgpt2"


class Unigram:
    """Draws the same tokens whatever came before. Every letter keeps a tiny chance."""

    def __init__(self, chances, spaced=True):
        rare = [*ascii_lowercase, *(" " + letter for letter in ascii_lowercase if spaced)]
        self.tokens = [*chances, *rare]
        self.chances = np.array([*chances.values(), *[1e-12] * len(rare)])

    def forecasts(self, texts):
        return (self.chances for _ in texts)


def forecast(model, context):
    row = TokenGuesser(model).predict([context])[0]
    return {symbol: chance for symbol, chance in zip(ALPHABET, row, strict=True) if chance > 1e-6}


@pytest.mark.parametrize(
    ("token", "piece"),
    [(" The", " the"), ("ING", "ing"), ("'s", " s"), (",", " "), ("", " "), ("a.b", "a")],
)
def test_pieces(token, piece):
    assert piece_of(token) == piece


def test_the_alphabet_is_shannons():
    assert TokenGuesser.alphabet == ALPHABET


def test_a_context_that_ends_inside_a_token_counts_every_cut():
    model = Unigram({" cat": 0.2, " Cat": 0.1, " car": 0.1, " ca": 0.4, "b": 0.2})
    # " ca" is the start of a longer token, or a token that a word or a "b" follows.
    expected = {"t": 0.3, "r": 0.1, " ": 0.4 * 0.8, "b": 0.4 * 0.2}
    assert forecast(model, "cat ca") == pytest.approx({k: v / 0.8 for k, v in expected.items()})


def test_punctuation_ends_a_word_and_spaces_never_double():
    model = Unigram({" a": 0.1, " b": 0.3, ",": 0.2, "7": 0.1, "s": 0.3})
    assert forecast(model, "b a") == pytest.approx({" ": 0.7, "s": 0.3})
    assert forecast(model, "b a ") == pytest.approx({"a": 0.25, "b": 0.75})


def test_a_context_may_start_inside_a_token():
    model = Unigram({" the": 0.75, " oh": 0.25})
    assert forecast(model, "h") == pytest.approx({"e": 0.75, " ": 0.25})
    # The shares of the characters in an endless text of these two words.
    shares = {" ": 1, "t": 0.75, "h": 1, "e": 0.75, "o": 0.25}
    assert forecast(model, "") == pytest.approx({k: v / 3.75 for k, v in shares.items()})


def test_a_model_of_characters_is_left_as_it_is():
    model = Unigram({"a": 0.3, "A": 0.2, "b": 0.3, " ": 0.2}, spaced=False)
    assert forecast(model, "b ab") == pytest.approx({"a": 0.5, "b": 0.3, " ": 0.2})
    assert forecast(model, "b ") == pytest.approx({"a": 0.625, "b": 0.375})


@pytest.mark.parametrize("context", ["The", "a  b", "a, b"])
def test_a_context_outside_the_alphabet_is_refused(context):
    with pytest.raises(InputError, match="a-z and single spaces"):
        forecast(Unigram({" a": 1}), context)


@pytest.fixture(scope="module")
def model():
    return CausalModel(SMALL, "float32")


@pytest.fixture(scope="module")
def guesser(model):
    return TokenGuesser(model)


@pytest.fixture(scope="module")
def plain():
    """The model as its makers run it: one text in, the log-probabilities after each token out."""
    import torch
    from transformers import AutoModelForCausalLM, AutoTokenizer

    tokeniser = AutoTokenizer.from_pretrained(SMALL)
    network = AutoModelForCausalLM.from_pretrained(SMALL)

    @cache
    def run(text):
        ids = [tokeniser.bos_token_id, *tokeniser.encode(text)]
        with torch.no_grad():
            return ids, network(torch.tensor([ids])).logits[0].double().log_softmax(-1).numpy()

    return tokeniser, run


@pytest.mark.lm
@pytest.mark.parametrize("context", ["the court of app", "she said that ", "ng was zyx", "i don"])
def test_the_reduction_equals_a_walk_over_every_token(guesser, plain, context):
    tokeniser, run = plain
    folded = []
    for token in range(len(tokeniser)):
        text = re.sub("[^a-z]+", " ", tokeniser.decode([token], skip_special_tokens=True).lower())
        folded.append(re.match(" ?[a-z]*", text or " ")[0])

    def walk(text, chance):
        chances = {}
        for piece, log in zip(folded, run(text)[1][-1], strict=True):
            chances[piece] = chances.get(piece, 0) + np.exp(log)
        bare = chances.pop(" ")
        words = sum(value for piece, value in chances.items() if piece[0] == " ")
        for piece, value in chances.items():
            longer = text + piece
            onward = chance * value * (1 + bare / words if piece[0] == " " else 1)
            if len(longer) > len(context) and longer.startswith(context):
                expected[ALPHABET.index(longer[len(context)])] += onward
            elif context.startswith(longer):
                walk(longer, onward)

    expected = np.zeros(27)
    walk(context[: context.rindex(" ")], 1)
    assert guesser.predict([context])[0] == pytest.approx(expected / expected.sum(), rel=2e-3)


@pytest.mark.lm
def test_a_forecast_does_not_depend_on_the_other_contexts(guesser):
    text = "it is a truth universally acknowledged that a single man must be in want of a wife"
    contexts = [text[start:end] for start in range(6) for end in range(start, len(text))]
    together = guesser.predict(contexts)
    for number in range(0, len(contexts), 61):
        assert together[number] == pytest.approx(guesser.predict([contexts[number]])[0], rel=2e-3)


@pytest.mark.lm
def test_characters_cost_a_little_less_than_the_tokens_that_spell_them(guesser, plain):
    start, rest = "the judge said that", " the case would be heard again in the spring of next year"
    ids, logs = plain[1](start + rest)
    scored = range(len(plain[1](start)[0]), len(ids))
    token_bits = -sum(logs[place - 1, ids[place]] for place in scored) / np.log(2)
    bits = play_text(guesser, start + rest).bits[len(start) :].sum()
    assert 0.8 * token_bits < bits < token_bits


@pytest.mark.lm
def test_ranks_decode_to_the_text(guesser):
    text_from_ranks = definitions("notebooks/information/guessing.ipynb").text_from_ranks
    assert text_from_ranks(guesser, play_text(guesser, "so ordered").ranks) == "so ordered"


@pytest.mark.lm
def test_bfloat16_agrees_with_float32(guesser):
    text = "the only question before us is whether the tenant was given fair notice"
    fast = play_text(TokenGuesser(CausalModel(SMALL, "bfloat16")), text).bits
    errors = fast - play_text(guesser, text).bits
    assert 0 < np.abs(errors).max() < 0.15
    assert abs(errors.mean()) < 0.01


@pytest.mark.lm
@pytest.mark.parametrize("family", ["llama", "gpt_neox", "bloom"])
def test_other_families_from_a_folder_give_their_own_forecasts(model, family, tmp_path):
    import torch
    from transformers import AutoConfig, AutoModelForCausalLM

    torch.manual_seed(0)
    sizes = {"hidden_size": 16, "num_hidden_layers": 2, "num_attention_heads": 2}
    config = AutoConfig.for_model(family, vocab_size=50_257, initializer_range=0.3, **sizes)
    network = AutoModelForCausalLM.from_config(config).eval()
    network.save_pretrained(tmp_path)
    model.tokeniser.save_pretrained(tmp_path)
    texts = ["a b c", "a b d e", "f"]
    for text, got in zip(
        texts, CausalModel(str(tmp_path), "float32").forecasts(texts), strict=True
    ):
        ids = torch.tensor([[model.tokeniser.bos_token_id, *model.tokeniser.encode(text)]])
        expected = network(ids).logits[0, -1].softmax(0).detach().numpy()
        np.testing.assert_allclose(got, expected, rtol=1e-3)


@pytest.mark.lm
def test_unusable_models_and_texts_are_refused(model, tmp_path):
    import torch

    with pytest.raises(InputError, match="at most 1,024 tokens"):
        list(model.forecasts([" a" * 1_024]))
    with pytest.raises(InputError, match="Cannot load"):
        CausalModel(str(tmp_path))
    model.model.config.save_pretrained(tmp_path)
    model.tokeniser.save_pretrained(tmp_path)
    torch.save({}, tmp_path / "pytorch_model.bin")
    with pytest.raises(InputError, match="safetensors"):
        CausalModel(str(tmp_path))
