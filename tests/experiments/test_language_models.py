import io
import json
import tarfile
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
import synthetic
from chapters import definitions

from legal_entropy_utils import (
    GUESSING_PASSAGES,
    InputError,
    load_study,
    news,
    run_study,
    to_shannon_alphabet,
)
from legal_entropy_utils.locations import CACHE_VARIABLE
from legal_entropy_utils.measures.pretrained import REVISIONS, Pretrained
from legal_entropy_utils.runner import parallel
from legal_entropy_utils.runner.engine import execute
from legal_entropy_utils.runner.session import session
from legal_entropy_utils.study import pipeline
from legal_entropy_utils.study.experiments import notebook_path

notebook = definitions("notebooks/experiments/language_models.ipynb")
TINY = {
    "causal_models": ["distilbert/distilgpt2"],
    "masked_model": "distilbert/distilbert-base-uncased",
    "ngram_orders": [1, 4],
    "contexts": [1, 10],
    "passages": 40,
    "long_context": 60,
    "long_passages": 8,
    "long_positions": 5,
    "batches": 4,
    "excerpts": 6,
    "excerpt_words": 10,
    "stride": 4,
}
RANKS = [f"rank_{rank}" for rank in range(1, 28)]
OWN_LENGTHS = {title: len(to_shannon_alphabet(text)) for title, text in GUESSING_PASSAGES.items()}


def write_study(folder, books, corpora, more=""):
    """A study of these corpora, whose source of books is in `folder` as in a mirror."""
    with tarfile.open(folder / "books.tar", "w") as archive:
        for name, text in books.items():
            member = tarfile.TarInfo(f"gutenberg/{name}.txt")
            member.size = len(text.encode())
            archive.addfile(member, io.BytesIO(text.encode()))
    lines = [
        'measures = ["gzip_ratio"]',
        'sources.gutenberg.url = "https://example.invalid/books.tar"',
        'sources.gutenberg.mirror_file = "books.tar"',
        'sources.gutenberg.members = "gutenberg/.*"',
        *(f"language_models.{key} = {json.dumps(value)}" for key, value in TINY.items()),
    ]
    for name, texts in corpora.items():
        synthetic.write_folder(folder / name, texts)
        lines.append(f'corpora.{name} = {{ path = "{name}", language = "en" }}')
    (folder / "study.toml").write_text("\n".join([*lines, more]), "utf-8")
    return load_study(folder / "study.toml")


def run_notebook(study, mirror, **changes):
    """The notebook's tables, and the names of the inputs that it read."""
    with session(study=study, mirror=mirror, jobs=1, tables={}, inputs={}) as now:
        execute(notebook_path("language_models"), TINY | changes)
    return {name: rows for name, [rows] in now.tables.items()}, set(now.inputs)


def walk(length, seed):
    """Synthetic text: eight equally common letters in a ring, with steps of one or two by a coin.

    A letter thus holds three bits on its own, and one bit after the letter before it.
    """
    steps = np.random.default_rng(seed).integers(1, 3, length)
    return "".join(np.array(list("abcdefgh"))[steps.cumsum() % 8])


def hide_torch(patch):
    patch.setattr(pipeline, "find_spec", lambda module: None)


@pytest.fixture(scope="module")
def without_torch(tmp_path_factory):
    folder = tmp_path_factory.mktemp("models")
    books = {"one": walk(60_000, 0), "two": walk(20_000, 1)}
    study = write_study(folder, books, {"synthetic": synthetic.documents(3, 0)})
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv(CACHE_VARIABLE, str(folder / "cache"))
        hide_torch(patch)
        results = run_study(study, folder / "results", folder, workers=1)
    return SimpleNamespace(folder=folder, study=study, results=results)


def make_corpus(name, texts):
    listed = list(texts.values())
    documents = pd.DataFrame({"id": list(texts), "words": [len(text.split()) for text in listed]})
    return SimpleNamespace(
        name=name, documents=documents, texts=lambda numbers: (listed[n] for n in numbers)
    )


def test_every_start_is_equally_likely_and_no_passage_leaves_its_book():
    drawn = notebook.draw_passages({"short": "ab", "one": "abc", "three": "defgh"}, 4_000, 3, 0)
    shares = pd.Series([text for _, _, text in drawn]).value_counts(normalize=True)
    assert shares.to_dict() == pytest.approx(dict.fromkeys(["abc", "def", "efg", "fgh"], 0.25), 0.1)
    with pytest.raises(InputError, match="No book"):
        notebook.draw_passages({"short": "ab"}, 4_000, 3, 0)


def test_the_ngram_model_is_not_trained_on_the_passages():
    cut = [("a", 4, "cat s"), ("a", 6, "t sa")]
    assert notebook.without_passages({"a": "the cat sat", "b": "on it"}, cut) == "the t on it"


def test_the_ngram_tables_count_every_position(without_torch):
    results = without_torch.results
    guessing = results.table("ngram_guessing")
    assert guessing[RANKS].sum(axis=1).tolist() == guessing["positions"].tolist()
    totals = guessing.groupby(["model", "context"])[["positions", "bits"]].sum()
    assert totals["positions"].tolist() == [40] * 6
    assert totals["bits"]["4-gram", 60] < totals["bits"]["1-gram", 60]
    by_book = results.table("ngram_guessing_books").groupby("model")["bits"].sum()
    assert by_book["4-gram"] == pytest.approx(totals["bits"]["4-gram", 60], abs=0.01)
    own = results.table("ngram_guessing_passages").query("model == '4-gram'")
    assert own.groupby("passage").size().to_dict() == OWN_LENGTHS


def test_the_ngram_models_find_the_entropy_of_a_known_source(without_torch):
    guessing = without_torch.results.table("ngram_guessing")
    totals = guessing.groupby(["model", "context"]).sum()
    rates = totals["bits"] / totals["positions"]
    assert rates["1-gram"].tolist() == pytest.approx([3] * 3, abs=0.2)
    assert rates["4-gram"][[10, 60]].tolist() == pytest.approx([1] * 2, abs=0.05)
    assert totals.loc["4-gram", ["rank_1", "rank_2"]].sum(axis=1).tolist() == [40] * 3


def test_without_torch_the_notebook_says_what_it_left_out(without_torch):
    results = without_torch.results
    files = results.run["experiments"]["language_models"]["files"]
    tables = ["ngram_guessing.csv", "ngram_guessing_books.csv", "ngram_guessing_passages.csv"]
    assert files == [*tables, "notebooks/language_models.ipynb"]
    cells = json.loads(results.text(files[-1]))["cells"]
    assert "leaving out the pretrained models" in str([cell.get("outputs") for cell in cells])


def test_without_torch_only_the_books_are_read_and_a_second_run_computes_nothing(
    tmp_path, monkeypatch
):
    atlas = 'traditions.courts.a = { label = "A", tradition = "mixed", corpus = "synthetic" }'
    corpora = {"synthetic": synthetic.documents(3, 0)}
    study = write_study(tmp_path, {"one": walk(5_000, 0)}, corpora, atlas)
    hide_torch(monkeypatch)
    first, read = run_notebook(study, tmp_path)
    assert read == {"sources.gutenberg"}
    monkeypatch.setattr(parallel, "_run", lambda *_: pytest.fail("A call was made again."))
    second, _ = run_notebook(study, tmp_path)
    assert second["ngram_guessing"].equals(first["ngram_guessing"])


def test_translations_are_read_at_the_same_places_of_the_documents_they_share():
    def numbered(day, words):
        return " ".join(f"{day}:{word / words}" for word in range(words))

    a = make_corpus("a", {day: numbered(day, 1_000) for day in ["mon", "tue", "wed"]})
    b = make_corpus("b", {day: numbered(day, 1_200) for day in ["tue", "wed", "thu"]})
    places = notebook.excerpt_places([a, b], 6, 14, 0)
    first, second = (
        [words[0].split(":") for words in notebook.cut_excerpts(side, places, 14)]
        for side in (a, b)
    )
    assert [day for day, _ in first] == [day for day, _ in second] == ["tue"] * 3 + ["wed"] * 3
    assert [float(at) for _, at in first] == pytest.approx(
        [float(at) for _, at in second], abs=0.01
    )


def test_a_corpus_of_scraps_is_refused():
    with pytest.raises(InputError, match="14 words in c"):
        notebook.excerpt_places([make_corpus("c", {"1": "too short"})], 6, 14, 0)


def test_subwords_are_summed_by_kind_within_the_margins():
    subwords = pd.DataFrame(
        {
            "text": 0,
            "word": [0, 1, 2, 2, 2, 3, 4, 5],
            "subword": ["a", "b", "(", "un", "just", "7", "e", "f"],
            "bits": [9, 9, 1, np.nan, 2, 4, 9, 9],
        }
    ).assign(entropy=lambda table: table["bits"] / 2)
    row = notebook.sum_excerpts(subwords, [["a", "b", "(unjust", "7", "e", "f"]]).iloc[0]
    assert row[["words", "characters"]].tolist() == [2, 10]
    assert row.filter(like="subwords").tolist() == [1, 1, 2]
    assert row.filter(like="scored").tolist() == [0, 1, 2]
    assert row.filter(like="bits").tolist() == [0, 2, 5]
    assert row.filter(like="entropy").tolist() == [0, 1, 2.5]


@pytest.mark.parametrize(
    ("decisions", "is_parliament", "count"), [(8, False, 0), (12, False, 8), (12, True, 12)]
)
def test_a_court_with_enough_decisions_gives_excerpts_of_different_ones(
    decisions, is_parliament, count
):
    texts = synthetic.documents(decisions, 0, sentences=120)
    excerpts = notebook.court_excerpts(texts, is_parliament, 0)
    assert [len(excerpt.split()) for excerpt in excerpts] == [400] * count
    plain = [text.lower().replace(".", "") for text in texts]
    assert len({text for text in plain for excerpt in excerpts if excerpt in text}) == count


@pytest.mark.parametrize(
    "wrong",
    [
        {"long_context": 14},
        {"passages": 3},
        {"long_passages": 3},
        {"batches": 1},
        {"excerpts": 1},
        {"ngram_orders": [14]},
        {"precision": "float16"},
    ],
)
def test_bad_settings_are_refused(wrong, without_torch):
    with pytest.raises(InputError, match=f"{min(wrong)} .*must be"):
        run_notebook(without_torch.study, without_torch.folder, **wrong)


def test_an_unknown_setting_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"language_models\.model"):
        write_study(tmp_path, {}, {"a": ["A text."]}, 'language_models.model = "x"')


@pytest.mark.lm
def test_the_pretrained_models_guess_the_same_positions_and_read_equal_samples(tmp_path):
    stories = news().splitlines()
    books = {"one": news()[:30_000], "two": news()[30_000:40_000]}
    corpora = {"news": stories[:2], "backwards": [" ".join(stories[0].split()[::-1])]}
    synthetic.write_folder(tmp_path / "court", synthetic.documents(9, 0, sentences=120))
    atlas = """
        [traditions.courts]
        synthetic = { label = "A", tradition = "mixed", path = "court", language = "en" }
        few = { label = "B", tradition = "mixed", corpus = "news" }
        no-tradition = { label = "C", corpus = "synthetic" }
        german = { label = "D", tradition = "mixed", path = "absent", language = "de" }
    """
    tables, _ = run_notebook(write_study(tmp_path, books, corpora, atlas), tmp_path)

    assert tables["lm_guessing"].groupby("context")["positions"].sum().tolist() == [40] * 3
    places = ["passage", "book", "positions"]
    assert tables["lm_guessing_books"][places].equals(tables["ngram_guessing_books"][places][:8])
    own = tables["lm_guessing_passages"]
    assert own.groupby("passage").size().to_dict() == OWN_LENGTHS
    assert own["bits"].mean() < tables["ngram_guessing_passages"]["bits"].mean()
    assert tables["lm_models"]["vocabulary"].tolist() == [50_257]
    revisions = tables["lm_revisions"].set_index("model")["revision"]
    assert revisions.index.tolist() == [*TINY["causal_models"], TINY["masked_model"]]
    assert revisions.iloc[0] == REVISIONS["distilbert/distilgpt2"]
    assert revisions.str.fullmatch("[0-9a-f]{40}").all()

    masked = tables["masked_documents"].groupby("corpus").sum(numeric_only=True)
    assert masked["words"].tolist() == [60, 60]
    assert masked["bits_first"]["news"] < masked["bits_first"]["backwards"]
    english = tables["masked_example"].query("language == 'en'")
    assert english["token"].tolist()[:3] == ["The", "appeal", "against"]
    assert tables["lm_courts"]["corpus"].tolist() == ["synthetic"] * 8


def test_every_default_model_is_pinned():
    cells = json.loads(notebook_path("language_models").read_text("utf-8"))["cells"]
    [cell] = [one for one in cells if "parameters" in one["metadata"].get("tags", [])]
    exec("".join(cell["source"]), defaults := {})
    assert {*defaults["causal_models"], defaults["masked_model"]} == set(REVISIONS)


@pytest.mark.lm
def test_a_given_revision_goes_before_the_pinned_one_and_a_folder_has_none(tmp_path, monkeypatch):
    name = "distilbert/distilgpt2"
    commit = REVISIONS[name]
    monkeypatch.setitem(REVISIONS, name, "0" * 40)
    with pytest.raises(InputError, match="Cannot load"):
        Pretrained(name, "causal", "float32")
    network = Pretrained(f"{name}@{commit}", "causal", "float32")
    assert network.revision == commit
    for part in (network.model, network.tokeniser):
        part.save_pretrained(tmp_path / "own@home")
    assert Pretrained(str(tmp_path / "own@home"), "causal", "float32").revision == ""


@pytest.mark.lm
def test_a_pretrained_models_bits_are_its_own_loss():
    from transformers import AutoModelForCausalLM, AutoTokenizer

    name, text = "distilbert/distilgpt2", "the only question is whether the tenant was given notice"
    ids = AutoTokenizer.from_pretrained(name)(text, return_tensors="pt")["input_ids"]
    loss = AutoModelForCausalLM.from_pretrained(name)(ids, labels=ids).loss.item()
    [row] = notebook.read_excerpts(name, "float32", [("a", text)])["lm_courts"].itertuples()
    assert row.bits == pytest.approx(loss * (ids.shape[1] - 1) / np.log(2), abs=0.02)
    assert row.characters == len(text) - len("the")
