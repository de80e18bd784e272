"""The paper in one notebook, on synthetic corpora whose answers are known."""

import ast
import contextlib
import gzip
import io
import math
import re

import pytest
import synthetic
from chapters import cells

from legal_entropy_utils import measures, text
from legal_entropy_utils.publish.outputs import captured

NOTEBOOK = "notebooks/experiments/start-to-finish.ipynb"
# A synthetic decision has 100 sentences of 13 words, and `narrow` has 60 decisions.
WORDS = 60 * 100 * 13
QUICK = {"epochs": 2, "vector_size": 30, "sample": 0}


def run(**parameters):
    """The notebook's variables, and the text that its cells show, by whether they may quote."""
    names, shown = {}, {True: "", False: ""}
    for cell in cells(NOTEBOOK, "code"):
        with captured() as outputs, contextlib.redirect_stdout(io.StringIO()) as printed:
            exec(cell["text"], names)
        if "parameters" in cell["tags"]:
            names |= QUICK | parameters
        plain = "".join(output["data"]["text/plain"] for output in outputs)
        shown["quotes-source" in cell["tags"]] += printed.getvalue() + plain
    return names, shown


@pytest.fixture(scope="module")
def texts():
    return {
        "wide": synthetic.documents(70, seed=1, branching=30, sentences=100),
        "narrow": synthetic.documents(60, seed=0, branching=2, sentences=100),
    }


@pytest.fixture(scope="module")
def finished(texts, tmp_path_factory):
    home = tmp_path_factory.mktemp("start")
    wide, narrow = (
        str(synthetic.write_folder(home / name, [*own, own[0]])) for name, own in texts.items()
    )
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("LEGAL_ENTROPY_CACHE", str(home / "cache"))
        # No pair of words scores this high, so the vocabulary can be counted.
        names, shown = run(corpora=[wide, narrow], window=1, phrase_thresholds=[1e9])
    return names, shown, wide, narrow


def test_the_first_cell_has_the_papers_settings_as_literals():
    first = cells(NOTEBOOK, "code")[0]
    assert "parameters" in first["tags"]
    given = {
        line.targets[0].id: ast.literal_eval(line.value) for line in ast.parse(first["text"]).body
    }
    assert {"sg": 1, "hs": 1, "negative": 0, **given}.items() >= measures.PAPER_SETTINGS.items()
    assert given["phrase_min_count"] == text.MIN_COUNT
    assert given["phrase_thresholds"] == list(text.THRESHOLDS)


def test_table_1_counts_equal_samples_of_the_smaller_corpus_size(finished, texts):
    names, shown, wide, narrow = finished
    assert f"narrow has only {WORDS:,} of the 300,000 words" in shown[False]
    for column, count in {"Decisions": 60, "Sentences": 6_000, "Words": WORDS}.items():
        assert names["table_1"][column] == {wide: count, narrow: count}
    tokens = re.findall(r"\w+", " ".join(texts["narrow"]))
    frequent = sum(tokens.count(token) >= 20 for token in set(tokens))
    assert names["table_1"]["Vocabulary"][narrow] == frequent
    assert "Paper" not in shown[False]


def test_the_source_of_lower_entropy_is_lower_on_every_measure(finished):
    names, _, wide, narrow = finished
    assert names["models"][narrow].window == 1
    lower = names["means"][narrow] < names["means"][wide]
    assert lower[["entropy_paper", "entropy_exact"]].all(axis=None)
    assert names["curves"][narrow].sum() > names["curves"][wide].sum()
    assert names["ratios"][narrow] < names["ratios"][wide]


def test_table_2_is_gzip_on_the_sample_alone(finished):
    names, _, wide, _ = finished
    data = "\n".join(names["texts"][wide][:60]).encode()
    assert names["ratios"][wide] == len(gzip.compress(data, 9)) / len(data)


def test_the_formula_by_hand_agrees_with_local_entropy(finished):
    names, _, wide, _ = finished
    assert 0 < names["by_hand"] < math.log2(len(names["vocabulary"]))
    expected = names["entropies"][wide].loc[names["token"], "entropy_paper"]
    assert names["by_hand"] == pytest.approx(expected, abs=1e-4)


def test_only_the_tagged_cells_quote_a_sentence(finished):
    names, shown, wide, _ = finished
    opening = r"[\W_]+".join(names["sentences"][wide][0][:6])
    assert len(re.findall(opening, shown[True])) == 4
    assert not re.search(opening, shown[False])


def test_one_folder_runs_with_phrases_and_gives_the_same_numbers_twice(texts, tmp_path):
    own = [one.replace("The", "The Supreme Court") for one in texts["wide"][:3]] + texts["narrow"]
    folder = str(synthetic.write_folder(tmp_path / "own", own))
    once, again = (run(corpora=folder, words=76_000, epochs=1)[0] for _ in range(2))
    assert any("Supreme_Court" in token for token in once["vocabulary"])
    assert once["entropies"][folder].equals(again["entropies"][folder])


def test_too_little_text_is_refused_with_the_remedy(texts, tmp_path):
    small = str(synthetic.write_folder(tmp_path / "small", texts["wide"][:2]))
    with pytest.raises(ValueError, match=r"needs 75,000 words.* 2,600\. Add text to .*small"):
        run(corpora=[small])
    with pytest.raises(ValueError, match="Raise `words`"):
        run(corpora=[small], words=1_000)
