import numpy as np
import pandas as pd
import pydantic
import pytest

from legal_entropy_utils.corpora.passages import GUESSING_PASSAGES
from legal_entropy_utils.corpora.samples import news
from legal_entropy_utils.encoded import bounds_of
from legal_entropy_utils.errors import InputError
from legal_entropy_utils.experiments.language_models.cloze_jobs import cut_excerpts, sum_excerpts
from legal_entropy_utils.experiments.language_models.guessing_jobs import (
    Design,
    Passage,
    draw_passages,
)
from legal_entropy_utils.experiments.language_models.ngram_jobs import without_passages
from legal_entropy_utils.experiments.language_models.plan import (
    LanguageModelSettings,
    excerpt_places,
    language_model_jobs,
)
from legal_entropy_utils.sampling.prepared import Corpus, Files
from legal_entropy_utils.text.alphabet import to_shannon_alphabet

TINY = LanguageModelSettings(
    causal_models=["distilbert/distilgpt2"],
    masked_model="distilbert/distilbert-base-uncased",
    ngram_orders=[1, 4],
    contexts=[1, 10],
    passages=40,
    long_context=60,
    long_passages=8,
    long_positions=5,
    batches=4,
    excerpts=6,
    excerpt_words=10,
    stride=4,
    parallel=["a", "b"],
)
RANKS = [f"rank_{rank}" for rank in range(1, 28)]


def as_bytes(text):
    return np.frombuffer(text.encode(), np.uint8)


@pytest.fixture
def books(tmp_path):
    texts = [news()[:30_000], news()[30_000:40_000]]
    arrays = {"data": as_bytes("".join(texts)), "bounds": bounds_of(list(map(len, texts)))}
    return {"gutenberg": Files.of(arrays, names=["gutenberg/one.txt", "gutenberg/two.txt"])}


@pytest.fixture
def make_corpus(tmp_path):
    def make(name, texts):
        sizes = [len(text.encode()) for text in texts.values()]
        words = [len(text.split()) for text in texts.values()]
        columns = {
            "id": list(texts),
            "start": bounds_of(sizes)[:-1],
            "bytes": sizes,
            "words": words,
        }
        listed = pd.DataFrame(columns).to_csv(index=False)
        (tmp_path / name).mkdir()
        arrays = {"text": as_bytes("".join(texts.values())), "documents": as_bytes(listed)}
        return Corpus.of(arrays, name, language="en")

    return make


def run(jobs):
    parts = [job.function(**job.arguments) for job in jobs]
    names = {name for part in parts for name in part}
    return {name: pd.concat(part[name] for part in parts if name in part) for name in names}


def test_every_start_is_equally_likely_and_no_passage_leaves_its_book():
    design = Design(passages=4_000, contexts={2: [2]}, batches=2, seed=0)
    drawn = draw_passages({"short": "ab", "one": "abc", "three": "defgh"}, design)
    shares = pd.Series([passage.text for passage in drawn]).value_counts(normalize=True)
    assert shares.to_dict() == pytest.approx(dict.fromkeys(["abc", "def", "efg", "fgh"], 0.25), 0.1)
    with pytest.raises(InputError, match="No book"):
        draw_passages({"short": "ab"}, design)


def test_the_ngram_model_is_not_trained_on_the_passages():
    cut = [Passage("a", 4, "cat s"), Passage("a", 6, "t sa")]
    assert without_passages({"a": "the cat sat", "b": "on it"}, cut) == "the t on it"


def test_the_torch_free_job_counts_every_position(books):
    tables = run(job for job in language_model_jobs(TINY, books, {}, 0) if not job.needs_torch)
    assert all(name.startswith("ngram_") for name in tables)
    guessing = tables["ngram_guessing"]
    assert guessing[RANKS].sum(axis=1).tolist() == guessing["positions"].tolist()
    totals = guessing.groupby(["model", "context"])[["positions", "bits"]].sum()
    assert totals["positions"].tolist() == [40] * 6
    assert totals["bits"]["4-gram", 60] < totals["bits"]["1-gram", 60]
    by_book = tables["ngram_guessing_books"].groupby("model")["bits"].sum()
    assert by_book["4-gram"] == pytest.approx(totals["bits"]["4-gram", 60], abs=0.01)


def test_translations_are_read_at_the_same_places_of_the_documents_they_share(make_corpus):
    def numbered(day, words):
        return " ".join(f"{day}:{word / words}" for word in range(words))

    a = make_corpus("a", {day: numbered(day, 1_000) for day in ["mon", "tue", "wed"]})
    b = make_corpus("b", {day: numbered(day, 1_200) for day in ["tue", "wed", "thu"]})
    first, second = (
        [
            words[0].split(":")
            for words in cut_excerpts(side, excerpt_places(side, [a, b], TINY, 0), 14)
        ]
        for side in (a, b)
    )
    assert [day for day, _ in first] == [day for day, _ in second] == ["tue"] * 3 + ["wed"] * 3
    assert [float(at) for _, at in first] == pytest.approx(
        [float(at) for _, at in second], abs=0.01
    )


def test_a_corpus_of_scraps_is_refused(make_corpus, books):
    with pytest.raises(InputError, match="14 words in c"):
        language_model_jobs(TINY, books, {"c": make_corpus("c", {"1": "too short"})}, 0)


def test_subwords_are_summed_by_kind_within_the_margins():
    subwords = pd.DataFrame(
        {
            "text": 0,
            "word": [0, 1, 2, 2, 2, 3, 4, 5],
            "subword": ["a", "b", "(", "un", "just", "7", "e", "f"],
            "bits": [9, 9, 1, np.nan, 2, 4, 9, 9],
        }
    ).assign(entropy=lambda table: table["bits"] / 2)
    row = sum_excerpts(subwords, [["a", "b", "(unjust", "7", "e", "f"]]).iloc[0]
    assert row[["words", "characters"]].tolist() == [2, 10]
    assert row.filter(like="subwords").tolist() == [1, 1, 2]
    assert row.filter(like="scored").tolist() == [0, 1, 2]
    assert row.filter(like="bits").tolist() == [0, 2, 5]
    assert row.filter(like="entropy").tolist() == [0, 1, 2.5]


@pytest.mark.parametrize("wrong", [{"model": "x"}, {"long_context": 110}, {"passages": 3}])
def test_bad_settings_are_refused(wrong):
    with pytest.raises(pydantic.ValidationError):
        LanguageModelSettings(**wrong)


@pytest.mark.lm
def test_the_neural_jobs_guess_the_same_positions_and_read_equal_samples(books, make_corpus):
    stories = news().splitlines()
    corpora = {
        "news": make_corpus("news", {"x": stories[0], "y": stories[1]}),
        "backwards": make_corpus("backwards", {"x": " ".join(stories[0].split()[::-1])}),
    }
    jobs = language_model_jobs(TINY, books, corpora, 0)
    neural = run(job for job in jobs if job.needs_torch)
    counted = run(job for job in jobs if not job.needs_torch)
    assert not set(neural) & set(counted)

    assert neural["lm_guessing"].groupby("context")["positions"].sum().tolist() == [40] * 3
    places = ["passage", "book", "positions"]
    assert neural["lm_guessing_books"][places].equals(counted["ngram_guessing_books"][places][:8])
    own = neural["lm_guessing_passages"]
    lengths = {title: len(to_shannon_alphabet(text)) for title, text in GUESSING_PASSAGES.items()}
    assert own.groupby("passage").size().to_dict() == lengths
    assert own["bits"].mean() < counted["ngram_guessing_passages"]["bits"].mean()

    masked = neural["masked_documents"].groupby("corpus").sum(numeric_only=True)
    assert masked["words"].tolist() == [60, 60]
    assert masked["bits_first"]["news"] < masked["bits_first"]["backwards"]
    english = neural["masked_example"].query("language == 'en'")
    assert english["token"].tolist()[:3] == ["The", "appeal", "against"]
