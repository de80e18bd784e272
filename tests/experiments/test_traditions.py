"""The atlas, on synthetic text whose order of entropies is known."""

import json
import re
import zipfile
from collections import Counter

import numpy as np
import pandas as pd
import pytest
from legal_entropy_utils.experiments.language_models.court_jobs import read_excerpts
from legal_entropy_utils.experiments.traditions.excerpts import excerpts_of
from synthetic import WORDS, cases, documents, write_folder

from legal_entropy_utils import compare, load_results
from legal_entropy_utils.analysis import against_parliament
from legal_entropy_utils.corpora import sources
from legal_entropy_utils.corpora.samples import news
from legal_entropy_utils.errors import InputError
from legal_entropy_utils.experiments import common_form
from legal_entropy_utils.publish import (
    atlas_figure,
    placed_corpora,
    placement_sentences,
    published_atlas,
)
from legal_entropy_utils.study.pipeline import run_study
from legal_entropy_utils.study.results import Results
from legal_entropy_utils.study.settings import load_study

COMMONEST = Counter(re.findall(r"\b[a-z]{3,}\b", news())).most_common(len(WORDS))
ENGLISH = dict(zip(WORDS, dict(COMMONEST), strict=True))
HEAD = """
measures = ["gzip_ratio"]
corpora.debates = { path = "debates", language = "en" }
sources.courts = { url = "http://127.0.0.1/a.zip", mirror_file = "a.zip", members = '.*/.*' }
"""
STUDY = f"""{HEAD}
[traditions.courts]
debates = {{ label = "Debates", tradition = "parliament", corpus = "debates" }}
""" + "".join(
    f'{name} = {{ label = "{name}", tradition = "civil law", source = "courts", '
    f'folder = "{name}", language = "LANGUAGE" }}\n'
    for name in ["free", "loud", "rigid", "like", "few", "copies", "absent"]
)
FORMAT_2 = f"""{HEAD}
[traditions]
words = 8_000

[traditions.courts]
debates = {{ label = "Debates", tradition = "parliament", corpus = "debates" }}
all = {{ label = "All", language = "en", source = "courts", reader = "uksc" }}
free = {{ label = "Free", tradition = "European", corpus = "all", ids = "free" }}
loud = {{ label = "L", tradition = "civil law", country = "X", corpus = "all", mentions = "THE" }}
"""


def decisions(count, seed, branching=12):
    """Long texts, with English words in place of the chain's so that they are taken for English."""
    texts = documents(count, seed, branching, sentences=110)
    return [re.sub(r"\b[a-z]{4}\b", lambda word: ENGLISH[word[0]], text) for text in texts]


def run(folder, study):
    (folder / "study.toml").write_text(study.replace("LANGUAGE", "en"))
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("LEGAL_ENTROPY_CACHE", str(folder / "cache"))
        return run_study(load_study(folder / "study.toml"), folder / "out", folder, workers=1)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("traditions")
    write_folder(folder / "debates", decisions(20, 0, branching=4))
    shared = decisions(1, 9)[0]
    kinds = {
        "free": decisions(12, 1),
        "loud": [text.replace("The", "THE").replace(". ", " 7, 12. ") for text in decisions(12, 1)],
        "rigid": decisions(40, 3, branching=2),
        "like": decisions(12, 4, branching=4),
        "few": [*decisions(8, 5), *documents(20, 6)],
        "copies": [f"{shared} {text}" for text in decisions(12, 7)],
    }
    with zipfile.ZipFile(folder / "a.zip", "w") as archive:
        for kind, texts in kinds.items():
            for number, text in enumerate(texts):
                archive.writestr(f"top/{kind}/{kind}-{number}.txt", text)
    return folder


@pytest.fixture(scope="module")
def results(folder):
    opened, members = [], sources.members
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sources, "members", lambda *given: opened.append(1) or members(*given))
        found = run(folder, STUDY)
    assert len(opened) == 1, "An archive is read once, however many courts it has."
    return Results(found.folder.rename(folder / "atlas"))


def test_the_sources_damage_does_not_reach_the_common_form():
    forms = [
        "The Court’s well-known rule, in § 12(a), binds.",
        "The Courts well known rule in (a) binds",
        "the court 's well-known rule , in a binds",
        "the court ' s well-known rule , in a binds",
    ]
    assert {" ".join(common_form(text)) for text in forms} == {
        "the courts well known rule in a binds"
    }
    assert common_form("l' Union s' est") == common_form("L’Union s’est")


def test_excerpts_avoid_a_decisions_opening_and_closing():
    for length in 1_250, 1_251, 4_000:
        [excerpts] = excerpts_of([[str(place) for place in range(length)]])
        for excerpt in excerpts:
            assert len(excerpt) == 1_000
            assert int(0.15 * length) <= int(excerpt[0]) < int(excerpt[-1]) < 0.95 * length + 1


def test_a_companion_copies_from_one_earlier_decision_and_not_from_many():
    a, b, c = ([f"{letter}{place}" for place in range(2_000)] for letter in "abc")
    from_one, from_two = c[:500] + a[500:1_100] + c[1_100:], c[:500] + a[500:900] + b[900:1_300]
    assert len(excerpts_of([a, b, from_one])) == 2
    assert len(excerpts_of([a, b, from_two + c[1_300:]])) == 3


def test_courts_fall_in_the_order_of_their_sources_whatever_their_form(results):
    for method in "Adaptive model", "Static model", "Per word":
        courts = against_parliament(results, method)
        assert courts.loc["rigid", "relative_high"] < 0 < courts.loc["free", "relative_low"]
        assert courts.loc["like", "relative_low"] < 0 < courts.loc["like", "relative_high"]
        assert courts.loc["loud", "relative"] == pytest.approx(courts.loc["free", "relative"])


def test_relative_is_the_percentage_of_adaptive_bits_above_the_parliament(results):
    sums = results.table("court_folds").groupby("corpus").sum(numeric_only=True)
    rates = sums["adaptive_bits"] / sums["characters"]
    courts = results.table("courts").set_index("corpus")
    expected = 100 * (rates.drop("debates") / rates["debates"] - 1)
    assert courts["relative"].dropna().to_dict() == pytest.approx(expected.to_dict(), abs=1e-4)
    assert courts["decisions"].to_dict() == {
        "debates": 20,
        "free": 12,
        "loud": 12,
        "rigid": 27,
        "like": 12,
    }
    assert (sums["test_words"] == 2_000 * courts["decisions"][sums.index]).all()


def test_only_a_large_corpus_is_checked_in_samples_of_nine(results):
    checks = results.table("court_checks")
    assert set(checks["corpus"]) == {"rigid"}
    assert checks["variant"].value_counts().to_dict() == {"nine": 4, "all": 1, "thirty": 1}
    bits = checks.groupby("variant")["adaptive_bits"].mean()
    assert bits["thirty"] < bits["all"] == pytest.approx(bits["nine"], rel=0.03)


def test_a_court_that_falls_short_is_named_with_the_reason(results):
    reasons = results.table("unplaced").set_index("corpus")["reason"]
    assert list(reasons.index) == ["few", "copies", "absent"]
    assert "it has 8 (of " in reasons["few"]
    assert "11 of the 12" in reasons["copies"]
    assert "no readable decision" in reasons["absent"]


def test_the_courts_leave_only_numbers(results):
    assert results.corpora == ["debates"]
    assert not any("rigid-1" in path.read_text() for path in results.folder.rglob("*.*"))


def test_a_study_file_of_format_2_runs(folder, results):
    courts = against_parliament(run(folder, FORMAT_2))
    assert courts["tradition"].to_dict() == {"free": "international", "loud": "civil law"}
    assert courts["jurisdiction"].to_dict() == {"free": "Free", "loud": "X"}
    assert courts["decisions"].tolist() == [12, 12]


def test_results_of_format_2_open_and_say_what_they_lack():
    texts = {
        "run.json": json.dumps({"format_version": 2, "corpora": {"scotus": {"label": "A"}}}),
        "courts.csv": "corpus,language,tradition,held_out_bits\nscotus,en,common law,1.6\n",
        "court_folds.csv": "corpus,fold\nscotus,0\n",
    }
    assert placement_sentences(Results(None, texts)) == {}
    with pytest.raises(InputError, match="run --only traditions"):
        against_parliament(Results(None, texts))


def test_a_users_corpus_is_placed_as_the_atlas_would_place_it(folder, results):
    found = compare({"free": decisions(12, 1)}, measures="held_out_bits", language="en", jobs=1)
    [row] = found.table("courts").itertuples()
    atlas = results.table("courts").set_index("corpus")
    assert row.adaptive_bits == pytest.approx(atlas.loc["free", "adaptive_bits"])
    parliament = load_results().table("courts").set_index("corpus").loc["parliament-en"]
    expected = 100 * (row.adaptive_bits / parliament["adaptive_bits"] - 1)
    assert row.relative_low < row.relative == pytest.approx(expected, abs=0.01)
    assert "On 12 long decisions" in placement_sentences(found)["free"]
    _, drawn = atlas_figure(published_atlas(), placed_corpora(found))
    assert drawn["label"][0] == "free"


def test_the_parts_of_a_case_count_as_one_decision_on_the_atlas():
    whole = cases(10, 0, paragraphs=45)
    parts = [" ".join(case[start : start + 15]) for case in whole for start in (0, 15, 30)]
    corpora = {
        "whole": [" ".join(case) for case in whole],
        "parts": parts,
        "paragraphs": [paragraph for case in whole for paragraph in case],
        "three cases": parts[:9],
    }
    found = compare(corpora, measures="held_out_bits", language="en", jobs=1)
    placed = found.table("courts").set_index("corpus")
    assert placed["decisions"].to_dict() == {"whole": 10, "parts": 10, "paragraphs": 10}
    assert placed["relative"].to_numpy() == pytest.approx(placed["relative"]["whole"], abs=1)


def test_a_users_corpus_that_cannot_be_placed_says_why():
    polish = "Sąd oddala apelację i zasądza od pozwanego na rzecz powoda koszty postępowania. "
    corpora = {"news": news().splitlines(), "polish": [polish * 200]}
    found = compare(corpora, measures="held_out_bits", jobs=1)
    sentences = placement_sentences(found)
    assert not found.has("courts")
    assert "9 distinct decisions of at least 1,250 words, and it has" in sentences["news"]
    assert "its language is pl" in sentences["polish"]


def test_every_court_of_the_published_study_is_placed_or_named():
    published, courts = load_results(), load_study("published").traditions.courts
    listed = pd.concat([published.table("courts"), published.table("unplaced")])
    assert sorted(listed["corpus"]) == sorted(courts)
    assert load_study("full").traditions.courts == courts


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('corpus = "debates"', 'corpus = "other"', "no single corpus named 'other'"),
        ('source = "courts"', 'source = "other"', r"no \[sources.other\]"),
        ('source = "courts"', 'source = "courts", reader = "other"', "one of the readers"),
        (', corpus = "debates"', "", "either a corpus or a source"),
        ('corpus = "debates"', 'corpus = "debates", folder = "a"', "a folder goes with a source"),
        ("LANGUAGE", "de", "needs one parliament in 'de'"),
    ],
)
def test_a_mistake_in_the_table_is_named(folder, old, new, message):
    with pytest.raises(InputError, match=message):
        run(folder, STUDY.replace(old, new))


@pytest.mark.lm
def test_a_pretrained_models_bits_are_its_own_loss():
    from transformers import AutoModelForCausalLM, AutoTokenizer

    name, text = "distilbert/distilgpt2", "the only question is whether the tenant was given notice"
    ids = AutoTokenizer.from_pretrained(name)(text, return_tensors="pt")["input_ids"]
    loss = AutoModelForCausalLM.from_pretrained(name)(ids, labels=ids).loss.item()
    [row] = read_excerpts("a", [text], name, "float32")["lm_courts"].itertuples()
    assert row.bits == pytest.approx(loss * (ids.shape[1] - 1) / np.log(2), abs=0.02)
    assert row.characters == len(text) - len("the")
