"""`compare` as a program calls it, on synthetic sources of known order."""

import numpy as np
import pandas as pd
import pytest
import synthetic
from chapters import definitions

from legal_entropy_utils import Document, answer, compare, load_results
from legal_entropy_utils.analysis import level, levels
from legal_entropy_utils.errors import InputError

STOCK = "We see no merit in the remaining arguments and so the appeal must be dismissed with costs."


def held_out(corpora, **options):
    return compare(corpora, **{"measures": "held_out_bits", "language": "en", **options})


@pytest.fixture(scope="module")
def narrow():
    return synthetic.documents(130, seed=0, branching=2)


@pytest.fixture(scope="module")
def wide():
    return synthetic.documents(130, seed=1, branching=4)


@pytest.fixture(scope="module")
def pair(narrow, wide):
    return held_out({"narrow": narrow, "wide": iter(wide)})


def test_the_lower_source_is_found_and_nothing_is_written(pair, private_cache):
    (row,) = pair.comparisons.itertuples()
    assert row.distinguishable and row.high < 0 and row.words == 25_000
    # Twice the successors cost a bit more for each of 11 words, in a sentence of 65 characters.
    assert row.difference == pytest.approx(-11 / 65, rel=0.15)
    assert answer(pair)[0].startswith("narrow writes more predictably than wide")
    assert pair.folder is None and not list(private_cache.iterdir())
    assert "more predictably" in pair._repr_html_()


def test_a_tiny_group_changes_nothing_for_the_others_and_is_declined(pair, narrow, wide):
    three = held_out({"narrow": narrow, "tiny": synthetic.documents(3, 5), "wide": wide})
    assert three.comparisons.equals(pair.comparisons)
    scores = [results.documents("wide")["held_out_bits"].mean() for results in (three, pair)]
    assert scores[0] == pytest.approx(scores[1], abs=0.005)
    assert (
        "tiny cannot be judged: it has 1,560 words, and a verdict needs 30,000" in answer(three)[1]
    )
    assert three.documents("tiny")["held_out_bits"].notna().all()


def test_each_pair_meets_at_its_own_size_and_the_answer_names_the_pairs(narrow, wide):
    small = synthetic.documents(60, seed=2, branching=4)
    results = held_out({"narrow": narrow, "wide": wide, "small": small})
    rows = results.comparisons.set_index(["corpus_a", "corpus_b"])
    assert rows["words"].tolist() == [25_000, 5_000, 5_000]
    assert rows["distinguishable"].tolist() == [True, True, False]
    finding = answer(results)[0]
    assert finding.startswith("2 of the 3") and "“narrow” writes more predictably than " in finding
    assert "wide" in finding and "small" in finding


def test_the_filing_does_not_move_the_level(pair, wide):
    sentences = [f"{sentence}." for text in wide for sentence in text.split(".")[:-1]]
    filed = held_out({"one file": ["\n".join(wide)], "rows": sentences})
    expected = levels(pair, "held_out_bits").set_index("corpus")["value"]["wide"]
    assert levels(filed, "held_out_bits")["value"].tolist() == pytest.approx(
        [expected] * 2, abs=0.01
    )
    assert filed.documents("one file")["held_out_bits"][0] == pytest.approx(expected, abs=0.03)


def test_a_document_is_never_predicted_from_itself(narrow):
    odd = " ".join(synthetic.documents(1, 7, language_seed=9)[0].split()[:100])
    results = held_out({"a": [*narrow[:20], f"{odd} " * 2 + odd]})
    documents = results.documents("a")
    assert documents["held_out_bits"].iloc[-1] > 2 * documents["held_out_bits"].iloc[:-1].max()
    assert documents["repeated_share"].iloc[-1] == 0


def test_stock_paragraphs_are_measured_set_aside_and_quoted_only_on_request():
    texts = synthetic.documents(140, seed=3, branching=200)
    corpora = {"plain": texts[:70], "stock": [f"{text}\n{STOCK}" for text in texts[70:]]}
    results = held_out(corpora, held_out={"passages": True})
    assert results.documents("plain")["repeated_share"].max() == 0
    assert results.documents("stock")["repeated_share"].median() == pytest.approx(
        17 / 537, abs=1e-5
    )
    (gap,) = definitions("notebooks/comparison.ipynb").gaps_without_repeats(results).itertuples()
    assert gap.low > 0 and abs(gap.fresh) < gap.difference / 3
    assert (gap.repeated_a, gap.repeated_b) == pytest.approx((0, 17 / 537), abs=0.003)
    assert results.table("repeated_passages").iloc[0].tolist() == [STOCK[:-1], 70, "stock"]
    shaded = results.table("passages").query("corpus == 'plain' and predictable == 'most'")
    best = results.documents("plain")["held_out_bits"].argmin()
    assert "".join(shaded["token"]).strip() in texts[best]
    assert "no merit" not in "".join(held_out(corpora).texts.values())


def test_the_words_that_make_a_gap_stand_out_from_the_noise(wide):
    random, other = np.random.default_rng(0), synthetic.documents(130, seed=4, branching=4)
    planted = [
        " ".join(word + " lo" * (random.random() < 0.03) for word in text.split()) for text in other
    ]
    words = held_out({"a": planted, "b": wide}).table("gap_words")
    assert words.loc[0, ["token", "count_b"]].tolist() == ["lo", 0]
    assert abs(words.loc[0, "bits"]) > words.loc[0, "noise"]
    alike = held_out({"a": other, "b": wide}).table("gap_words")
    assert len(alike) == 20 and (alike["bits"].abs() < alike["noise"]).all()


def test_a_table_keeps_its_other_columns_and_reads_back_from_its_folder(tmp_path):
    frame = pd.DataFrame(
        {
            "author": ["A", "B"] * 6,
            "opinion": synthetic.documents(12, 0),
            "words": range(12),
            "=vote": "5-4",
        }
    )
    results = compare(frame, by="author", text="opinion", language="en", out=tmp_path / "out")
    documents = load_results(tmp_path / "out").documents("B")
    assert documents["input_words"].tolist() == [1, 3, 5, 7, 9, 11]
    assert set(documents["=vote"]) == {"5-4"} and set(documents["words"]) == {520}
    assert "'=vote" in (tmp_path / "out" / "B" / "documents.csv").read_text()
    assert (results.folder / "index.html").is_file()
    (row,) = results.comparisons.itertuples()
    assert row.measure == "gzip_ratio" and pd.isna(row.low) and pd.isna(row.distinguishable)
    assert answer(results)[0].startswith("There is no verdict. A cannot be judged")


def test_paths_documents_and_strings_give_the_same(tmp_path):
    texts = synthetic.documents(6, 0)
    given = {
        "folder": synthetic.write_folder(tmp_path / "a", texts),
        "named": str(tmp_path / "a"),
        "documents": [Document(str(n), None, text) for n, text in enumerate(texts)],
        "column": pd.Series(texts),
    }
    results = [held_out({"a": corpus}) for corpus in given.values()]
    assert len({tuple(one.documents("a")["held_out_bits"]) for one in results}) == 1


@pytest.mark.parametrize(
    ("corpora", "options", "message"),
    [
        (["a", "b"], {}, "by name"),
        ({}, {}, "empty"),
        ({"a": "The court held that it was so."}, {}, "Texts go in a list"),
        ({"a": [1, 2]}, {}, "int"),
        ({"a": 7}, {}, "int"),
        ({"a": ["A b c."]}, {"by": "court"}, "name columns"),
        ({"a": ["A b c."]}, {"measures": ["bits"]}, "'bits' is none of"),
        ({"a": ["A b c."]}, {"model": {"windw": 5}}, "model.windw: unknown setting"),
        ({"a": ["A b c."]}, {"jobs": 0}, "jobs"),
        ({"a": ["A b c."], "A": ["D e f."]}, {}, "Two corpora are named"),
    ],
)
def test_wrong_input_names_its_cause(corpora, options, message):
    with pytest.raises(InputError, match=message):
        held_out(corpora, **options)


def test_a_level_has_the_corrected_variance_of_its_folds():
    bits = np.array([10.0, 12, 11, 15, 12])
    folds = pd.DataFrame({"bits": bits, "characters": 10, "test_words": 1, "pool_words": 4})
    found = level(folds.assign(fold=range(5)))
    assert (found.value, found.freedom) == (1.2, 4)
    assert found.variance == pytest.approx(np.var(bits / 10, ddof=1) * (1 / 5 + 1 / 4))


def test_a_small_file_beside_a_large_one_does_not_shrink_the_documents_models(wide):
    documents = held_out({"a": ["\n".join(wide[1:]), wide[0]]}).documents("a")
    assert documents["training_words"].min() >= 25_000
