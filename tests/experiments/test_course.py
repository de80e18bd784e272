"""The notebook `course`, on synthetic sources whose answers are known."""

import io
import tarfile
from math import log2

import numpy as np
import pandas as pd
import pytest
from chapters import definitions
from scipy.io import wavfile

from legal_entropy_utils import InputError, load_study, run_study
from legal_entropy_utils.locations import CACHE_VARIABLE
from legal_entropy_utils.study import prepare_corpora

NOTEBOOK = "notebooks/experiments/course.ipynb"
SETTINGS = {
    "highest_order": 8,
    "block_characters": 100,
    "held_out_blocks": 20,
    "compression_block_characters": 1000,
    "days": ["one", "two"],
    "language_order": 3,
    "samples": 2,
    "dated_corpus": "dated",
    "decade_splits": 2,
}
LANGUAGES = {"dated": "en", "cycle": "en", "foreign": "de"}
SOURCES = ("gutenberg", "europarl-languages", "speech", "debates")


def write_source(path, members):
    with tarfile.open(path, "w") as archive:
        for name, data in members.items():
            entry = tarfile.TarInfo(f"top/{name}")
            entry.size = len(data)
            archive.addfile(entry, io.BytesIO(data))


def write_sources(folder):
    rng, sound = np.random.default_rng(0), io.BytesIO()
    wavfile.write(sound, 4, np.array([30_000, -30_000], np.int16))
    translations = {
        f"raw/{language}/{day}.xx": text.encode() * 200
        for language, text in {"greek": "Α, β! ", "latin": "abab "}.items()
        for day in ("one", "two", "ignored")
    }
    # Long enough to be cross-validated. The English tosses a coin for each word.
    debates = {
        f"raw/{language}/{day}.xx": " ".join(rng.choice(words, 16_000)).encode()
        for language, words in {"english": ["the", "and"], "german": ["nicht"]}.items()
        for day in ("one", "two")
    }
    book = {"book.txt": "".join(rng.choice(list("aBcD"), 12_000)).encode()}
    members = [book, translations, {"0.wav": sound.getvalue()}, debates]
    for name, own in zip(SOURCES, members, strict=True):
        write_source(folder / f"{name}.tar", own)


def write_corpora(folder):
    """Each document is one sentence."""
    rng = np.random.default_rng(0)
    # The 1950s and 1960s use one pair of words, the 1970s another, and the 1880s are too few.
    dates = np.repeat(["1951-01-01", "1969-01-01", "1970-01-01", "1880-01-01"], [25, 25, 25, 2])
    dated = rng.integers(2, size=(77, 100)) + 2 * (dates == "1970-01-01")[:, None]
    made = {
        "dated": ("abcd", dated, dates),
        "cycle": ("aAbB", np.tile(np.arange(4), (1, 1000)), ""),
        "foreign": ("xy", rng.integers(2, size=(50, 100)), ""),
    }
    for name, (types, ids, date) in made.items():
        texts = [" ".join(types[number] for number in row) for row in ids]
        pd.DataFrame({"date": date, "text": texts}).to_csv(folder / f"{name}.csv", index=False)


def run(folder, only="course", **changes):
    lines = ["seed = 0", 'measures = ["gzip_ratio"]']
    for name in SOURCES:
        lines += [f"[sources.{name}]", f'url = "https://example.invalid/{name}.tar"']
        lines += [f'mirror_file = "{name}.tar"', 'members = ".+"']
    for name, language in LANGUAGES.items():
        lines += [f"[corpora.{name}]", f'path = "{name}.csv"', f'language = "{language}"']
    lines += ["[course]", *(f"{key} = {value!r}" for key, value in (SETTINGS | changes).items())]
    (folder / "study.toml").write_text("\n".join(lines))
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv(CACHE_VARIABLE, str(folder / "cache"))
        study = load_study(folder / "study.toml")
        return run_study(study, folder / "out", mirror=folder, workers=1, only=only)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("course")
    write_sources(folder)
    write_corpora(folder)
    run(folder, only=())
    return folder


@pytest.fixture(scope="module")
def tables(folder):
    results = run(folder)
    files = results.run["experiments"]["course"]["files"]
    return {file[:-4]: results.table(file[:-4]) for file in files if file.endswith(".csv")}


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


def test_an_undated_corpus_has_no_decades(folder):
    (corpus,) = prepare_corpora([folder / "foreign.csv"], sentences=True).values()
    assert definitions(NOTEBOOK).compare_decades(corpus, 100, 2, 0.05, 0) == {}


def test_parliaments_are_cross_validated_if_they_are_long_enough(tables, folder):
    assert "parliament_folds" not in tables
    results = run(folder, translations="debates", dated_corpus="absent")
    assert not results.has("decade_divergences")
    folds = results.table("parliament_folds")
    assert set(folds["words"]) == {5_000}
    sums = folds.groupby("language")[["bits", "test_words"]].sum()
    assert sums["test_words"].tolist() == [32_000, 32_000]
    bits = sums["bits"] / sums["test_words"]
    assert bits.to_dict() == pytest.approx({"en": 1, "de": 0}, abs=0.05)


def test_a_second_run_computes_nothing(folder):
    before = set((folder / "cache" / "calls").iterdir())
    run(folder)
    assert set((folder / "cache" / "calls").iterdir()) == before != set()


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"sample": 3}, "sample"),
        ({"samples": 3000}, "cycle is too small"),
        ({"block_characters": 1000, "held_out_blocks": 200}, "too short"),
        ({"days": ["one", "three"]}, "each of the days"),
        ({"highest_order": 14}, "from 3 to 13"),
        ({"language_order": 9}, "from 1 to 8"),
        ({"smoothing": 1.0}, "smoothing"),
        ({"compression_block_characters": 9}, "10 characters"),
        ({"decade_words": 1}, "2 words"),
        ({"days": ["one"]}, "two each"),
    ],
)
def test_bad_settings_are_refused(folder, changes, message):
    with pytest.raises(InputError, match=message):
        run(folder, **changes)
