"""The course's jobs, on synthetic sources whose answers are known."""

import io
from math import log2

import numpy as np
import pandas as pd
import pytest
from pydantic import ValidationError
from scipy.io import wavfile

from legal_entropy_utils.encoded import bounds_of
from legal_entropy_utils.errors import InputError
from legal_entropy_utils.experiments.course.corpora import compare_decades
from legal_entropy_utils.experiments.course.english import compare_orders
from legal_entropy_utils.experiments.course.exercises import compare_languages
from legal_entropy_utils.experiments.course.plan import course_jobs
from legal_entropy_utils.experiments.course.settings import CourseSettings
from legal_entropy_utils.sampling.prepared import Corpus, Files

SETTINGS = CourseSettings(
    highest_order=8,
    block_characters=100,
    held_out_blocks=20,
    compression_block_characters=1000,
    days=("one", "two"),
    language_order=3,
    samples=2,
    dated_corpus="dated",
    decade_splits=2,
)


def as_array(text):
    return np.frombuffer(text.encode(), np.uint8)


def files(members):
    arrays = {
        "data": np.frombuffer(b"".join(members.values()), np.uint8),
        "bounds": bounds_of([len(data) for data in members.values()]),
    }
    return Files.of(arrays, names=list(members))


def corpus(name, language, types, ids, dates=""):
    """One sentence a document, from each row of ids."""
    documents = pd.DataFrame({"date": dates, "words": [len(row) for row in ids]})
    carried = {
        "ids": np.concatenate(ids),
        "bounds": bounds_of(documents["words"].to_numpy()),
        "types": as_array(types),
        "document_bounds": np.arange(len(ids) + 1),
        "documents": as_array(documents.to_csv(index=False)),
    }
    return Corpus.of(carried, name, language=language)


@pytest.fixture(scope="module")
def sources():
    rng = np.random.default_rng(0)
    sound = io.BytesIO()
    wavfile.write(sound, 4, np.array([30_000, -30_000], np.int16))
    translations = {
        f"raw/{language}/{day}.xx": text.encode() * 200
        for language, text in {"greek": "Α, β! ", "latin": "abab "}.items()
        for day in ("one", "two", "ignored")
    }
    return {
        "gutenberg": files({"g/book.txt": "".join(rng.choice(list("aBcD"), 12_000)).encode()}),
        "europarl-languages": files(translations),
        "speech": files({"0.wav": sound.getvalue()}),
    }


@pytest.fixture(scope="module")
def corpora():
    rng = np.random.default_rng(0)
    # The 1950s and 1960s use one pair of words, the 1970s another, and the 1880s are too few.
    dates = np.repeat(["1951-01-01", "1969-01-01", "1970-01-01", "1880-01-01"], [20, 20, 20, 2])
    dated = rng.integers(2, size=(62, 100)) + 2 * (dates == "1970-01-01")[:, None]
    made = [
        corpus("dated", "en", "a b c d", dated, dates),
        corpus("cycle", "en", "a A b B", np.tile(np.arange(4), (40, 25))),
        corpus("foreign", "de", "x y", rng.integers(2, size=(50, 100))),
    ]
    return {each.name: each for each in made}


@pytest.fixture(scope="module")
def tables(sources, corpora):
    jobs = course_jobs(SETTINGS, sources, corpora, seed=0)
    return {name: rows for job in jobs for name, rows in job.function(**job.arguments).items()}


def test_english_is_counted_in_shannons_alphabet(tables):
    ngrams = tables["character_ngrams"].groupby("n")["count"]
    assert ngrams.size().tolist() == [4, 16, 64]
    assert ngrams.sum().tolist() == [12_000, 11_999, 11_998]


def test_only_the_plug_in_estimate_collapses_on_noise(tables):
    orders = tables["character_orders"]
    assert set(orders["characters"]) == {1000, 10_000}
    assert orders["held_out"].min() > 1.99
    assert orders.query("n == 1")["held_out"].max() < 2.05
    assert orders.query("n == 8")["plug_in"].max() < 1


def test_compressors_lie_above_the_entropy_and_match_lengths_below(tables):
    rates = tables["english_compression"].set_index("characters").loc[12_000]
    assert rates[["lzw", "gzip", "bz2", "xz"]].between(2, 2.6).all()
    # Among i equally likely strings of four letters, a match length has this mean.
    positions = np.arange(2, 12_001)
    lengths = (np.log(positions) + np.euler_gamma) / np.log(4) + 1 / 2
    expected = 1 / np.mean(lengths / np.log2(positions))
    assert rates["match_lengths"] == pytest.approx(expected, abs=0.01)


def test_languages_keep_their_own_letters(tables):
    rows = tables["language_entropy"].set_index(["language", "day"])
    assert len(rows) == 4
    greek = rows.loc["greek", "one"]
    assert greek[["characters", "words", "word_entropy"]].tolist() == pytest.approx([799, 400, 1])
    assert greek["letter_entropy"] == pytest.approx(1.5, abs=0.01)


def test_speech_differences_do_not_overflow(tables):
    values = tables["speech_counts"].groupby("differences")["value"].agg(list)
    assert values.tolist() == [[-30_000, 30_000], [-60_000, 30_000], [-90_000, 30_000]]
    assert tables["speech_recordings"].to_numpy().tolist() == [[2, 0.5]]


def test_corpora_are_compared_at_the_smallest_size_and_in_lower_case(tables):
    rows = tables["corpus_entropies"]
    assert set(rows["words"]) == {2000}
    means = rows.groupby("corpus").mean()
    assert means["plug_in"]["cycle"] == pytest.approx(1)
    order = means["shuffled_rates"] - means["ordered_rates"]
    assert order["cycle"] > 0.8
    assert order["foreign"] == pytest.approx(0, abs=0.05)


def test_divergences_have_a_baseline_of_other_text(tables):
    bits = tables["corpus_divergences"].groupby(["corpus_a", "corpus_b"])["bits"].mean()
    assert bits["cycle", "foreign"] == pytest.approx(1)
    assert 0 < bits["foreign", "foreign"] < 0.01
    words = tables["corpus_divergence_words"]
    assert set(words["corpus_b"]) == {"cycle"}
    assert set(words["token"][:2]) == {"c", "d"}


def test_decades_diverge_only_where_their_words_change(tables):
    bits = tables["decade_divergences"].groupby(["decade_a", "decade_b"])["bits"].mean().unstack()
    assert bits.index.tolist() == [1950, 1960, 1970]
    assert 0 < bits.loc[1950, 1950] < 0.01
    assert bits.loc[1960, 1950] < 0.01
    assert bits.loc[1970, 1960] == pytest.approx(0.95 * log2(39), abs=0.02)
    words = tables["decade_divergence_words"].query("decade_a == 1970 and decade_b == 1950")
    assert set(words["token"][:2]) == {"c", "d"}


def test_an_undated_corpus_has_no_decades(corpora):
    assert compare_decades(corpora["cycle"], 100, 2, 0.05, 0) == {}


def test_bad_settings_are_refused(sources, corpora):
    with pytest.raises(ValidationError):
        CourseSettings(sample=3)
    with pytest.raises(InputError, match="cycle is too small"):
        course_jobs(CourseSettings(samples=3000), sources, corpora, 0)
    with pytest.raises(InputError, match="too short"):
        compare_orders(sources["gutenberg"], 3, 1000, 200, 0)
    with pytest.raises(InputError, match="each of the days"):
        compare_languages(sources["europarl-languages"], ["one", "three"], 3)
