import json
import os
import signal
import subprocess
import sys
import threading
import time

import pandas as pd
import pytest
import synthetic

from legal_entropy_utils.errors import InputError
from legal_entropy_utils.experiments import Method
from legal_entropy_utils.runner import cache, parallel
from legal_entropy_utils.sampling.prepared import Corpus
from legal_entropy_utils.study.experiments import defaults, notebook_path
from legal_entropy_utils.study.pipeline import measure_study, run_study
from legal_entropy_utils.study.results import Results, folder_name, write_table
from legal_entropy_utils.study.settings import load_study

STUDY = """
[corpora.narrow]
path = "narrow"
language = "en"
[corpora.wide]
path = "wide"
language = "en"
[model]
vector_size = 32
epochs = 5
sample = 0
min_count = 5
[phrases]
thresholds = []
[sampling]
minimum_words = 2000
block_words = 200
"""


@pytest.fixture
def study(tmp_path):
    synthetic.write_folder(tmp_path / "narrow", synthetic.documents(40, seed=0, branching=2))
    synthetic.write_folder(tmp_path / "wide", synthetic.documents(60, seed=1, branching=30))
    (tmp_path / "study.toml").write_text(STUDY)
    return tmp_path / "study.toml"


def tables(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*.csv")}


def test_a_study_finds_the_source_of_lower_entropy(study, tmp_path):
    # The summary's mean is over every token, and only with passages is every token listed.
    study.write_text(f"{STUDY}[held_out]\npassages = true")
    results = run_study(load_study(study), tmp_path / "out", workers=1)
    assert results.summary["words"].to_dict() == {"narrow": 40 * 40 * 13, "wide": 60 * 40 * 13}
    gaps = results.comparisons.set_index("measure")
    assert gaps["distinguishable"].isna().all()
    assert (gaps["words"] == 40 * 40 * 13 / 2).all()
    assert (gaps.loc[["entropy_exact", "gzip_ratio"], "high"] < 0).all()
    mean = results.tokens("wide")["entropy_exact"].mean()
    assert results.summary.loc["wide", "mean_entropy_exact"] == pytest.approx(mean)
    assert str(tmp_path) not in (tmp_path / "out" / "run.json").read_text()
    with pytest.raises(InputError, match="known ones are: narrow, wide"):
        results.tokens("other")


def test_the_notebooks_and_measure_give_the_same_tables_with_a_users_own_model(tmp_path):
    synthetic.write_dated_tables(tmp_path)
    (tmp_path / "own.py").write_text("def nibbles(training, test):\n    return 4 * len(test)")
    measures = 'measures = ["adaptive_bits", "entropy_exact", "gzip_ratio", "own.py:nibbles"]'
    settings = STUDY.replace('"narrow"', '"narrow.csv"').replace('"wide"', '"wide.csv"')
    (tmp_path / "study.toml").write_text(f"{measures}{settings}replicates = 3")
    study = load_study(tmp_path / "study.toml")
    results = run_study(study, tmp_path / "run", workers=1)
    measured = tables(measure_study(study, tmp_path / "measure", 1, None).folder)
    assert measured.items() < tables(results.folder).items()
    assert {"trends.csv", "courts.csv", "gap_words.csv"} < set(map(str, measured))
    folds = results.table("held_out")
    assert folds["nibbles"].tolist() == (4 * folds["characters"]).tolist()
    assert results.settings["measures"][-1] == "nibbles"

    stored = {path.stem: path.read_text("utf-8") for path in results.folder.glob("notebooks/*")}
    assert set(stored) == {"paper-narrow", "paper-wide", "pairs"}
    notebook = json.loads(stored["paper-wide"])
    assert notebook["metadata"]["papermill"]["parameters"]["corpus"] == "wide"
    assert "78,000 words in en" in stored["paper-wide"]
    opening = pd.read_csv(tmp_path / "wide.csv")["text"][0][:30]
    assert not any(opening in text or str(tmp_path) in text for text in stored.values())


def test_the_notebooks_and_measure_give_the_same_tables_within_a_field(tmp_path):
    synthetic.write_dated_tables(tmp_path)
    lines = ['measures = ["held_out_bits"]', 'within = "subject"']
    for name in ("narrow", "wide"):
        file = tmp_path / f"{name}.csv"
        pd.read_csv(file).assign(subject="tax").to_csv(file, index=False)
        lines += [f"[corpora.{name}]", f'path = "{name}.csv"', 'language = "en"']
    (tmp_path / "study.toml").write_text("\n".join(lines))
    study = load_study(tmp_path / "study.toml")
    measured = tables(measure_study(study, tmp_path / "measure", 1, None).folder)
    assert measured.items() <= tables(run_study(study, tmp_path / "run", workers=1).folder).items()
    assert {"overall.csv", "trends_within.csv"} < set(map(str, measured))


def test_the_papers_notebooks_default_to_the_published_study():
    published = load_study("published")
    for name in ("paper", "pairs"):
        own = {key: value for key, value in defaults(name).items() if key in Method.model_fields}
        assert defaults(name)["corpora"] == list(published.corpora)
        for key, value in own.items():
            expected = getattr(published, key)
            if name == "pairs" and key == "sampling":
                assert tuple(value["units"]) == expected.units
            else:
                assert getattr(Method(**own), key) == expected


def test_plain_papermill_runs_the_papers_notebook_on_a_folder(study, tmp_path):
    command = [sys.executable, "-m", "papermill", notebook_path("paper"), "out.ipynb"]
    subprocess.run([*command, "-p", "corpus", "narrow"], cwd=tmp_path, check=True)
    summary = pd.read_csv(tmp_path / "results" / "paper" / "summary.csv")
    assert summary[["corpus", "words"]].to_numpy().tolist() == [["narrow", 40 * 40 * 13]]


def test_the_gensim_trainer_gives_the_same_means(study, tmp_path):
    kernel = run_study(load_study(study), tmp_path / "kernel", workers=1).summary
    study.write_text(f'trainer = "gensim"\n{STUDY}')
    gensim = run_study(load_study(study), tmp_path / "gensim", workers=1).summary
    moved = (kernel["mean_entropy_exact"] - gensim["mean_entropy_exact"]).abs()
    assert 0 < moved.max() < 0.05


def test_only_what_changed_runs_again(study, tmp_path, monkeypatch, private_cache):
    ran, run = set(), parallel._run

    def spy(function, calls, now):
        ran.update(it.name for call in calls.values() for it in call if isinstance(it, Corpus))
        return run(function, calls, now)

    monkeypatch.setattr(parallel, "_run", spy)
    run_study(load_study(study), tmp_path / "out", workers=1)
    first, entries = tables(tmp_path / "out"), set(private_cache.glob("calls/*"))
    assert ran == {"narrow", "wide"}
    ran.clear()
    run_study(load_study(study), tmp_path / "out", workers=1)
    assert not ran and set(private_cache.glob("calls/*")) == entries
    assert tables(tmp_path / "out") == first
    (tmp_path / "wide" / "case-0.txt").write_text("One document has changed here.")
    run_study(load_study(study), tmp_path / "out", workers=1)
    assert ran == {"wide"}


def test_a_damaged_cache_is_made_again(study, tmp_path, private_cache):
    run_study(load_study(study), tmp_path / "out", workers=1)
    first, entries = tables(tmp_path / "out"), sorted(private_cache.glob("calls/*"))
    for number, victim in enumerate(entries):
        whole = victim.read_bytes()
        victim.unlink()
        if number % 3:
            victim.write_bytes(b"" if number % 3 == 1 else whole[:-400] + bytes(400))
    run_study(load_study(study), tmp_path / "out", workers=1)
    assert tables(tmp_path / "out") == first
    assert all(cache.load(entry.name) for entry in entries)


def test_a_killed_run_resumes_and_leaves_earlier_results_whole(study, tmp_path, private_cache):
    out = tmp_path / "out"
    command = [sys.executable, "-m", "legal_entropy_utils", "run", "--jobs", "1"]
    subprocess.run([*command, "--study", study, "--out", out], check=True)
    before, finished = tables(out), len(list((private_cache / "calls").iterdir()))
    study.write_text(STUDY.replace("epochs = 5", "epochs = 60"))
    process = subprocess.Popen([*command, "--study", study, "--out", out])
    while len(list((private_cache / "calls").glob("[!p]*"))) <= finished and process.poll() is None:
        time.sleep(0.01)
    process.kill()
    assert process.wait() != 0
    assert tables(out) == before
    kept = {path: path.stat().st_mtime_ns for path in (private_cache / "calls").glob("[!p]*")}
    subprocess.run([*command, "--study", study, "--out", out], check=True)
    assert tables(out) != before
    assert all(path.stat().st_mtime_ns == stamp for path, stamp in kept.items())
    # Two whole corpora and five samples of each, with the one or more from before the kill.
    assert len(list((private_cache / "calls").glob("[!p]*"))) == finished + 12


def test_an_interrupted_report_leaves_earlier_results_whole(study, tmp_path):
    def interrupt(results, workers):
        raise KeyboardInterrupt

    run_study(load_study(study), tmp_path / "out", workers=1)
    before = tables(tmp_path)
    with pytest.raises(KeyboardInterrupt):
        run_study(load_study(study), tmp_path / "out", workers=1, finish=interrupt)
    assert tables(tmp_path) == before


def test_a_cluster_gives_the_same_results_when_a_worker_is_killed(study, tmp_path, monkeypatch):
    from distributed import LocalCluster

    study.write_text(STUDY.replace("epochs = 5", "epochs = 30"))
    run_study(load_study(study), tmp_path / "local", workers=2)
    monkeypatch.setenv("LEGAL_ENTROPY_CACHE", str(tmp_path / "other-cache"))
    options = {"n_workers": 2, "threads_per_worker": 1, "dashboard_address": None}
    with LocalCluster(host="127.0.0.1", **options) as cluster:
        victim, killed = cluster.workers[0].pid, threading.Event()
        store = cache.store

        def store_then_kill(key, found):
            store(key, found)
            # Corpora are read on this machine, and only the cluster gives tables.
            if isinstance(found[0], dict) and not killed.is_set():
                killed.set()
                os.kill(victim, signal.SIGKILL)

        monkeypatch.setattr(cache, "store", store_then_kill)
        run_study(load_study(study), tmp_path / "cluster", scheduler=cluster.scheduler_address)
    assert killed.is_set()
    assert tables(tmp_path / "cluster") == tables(tmp_path / "local")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[corpora", "not valid TOML"),
        ("seed = 1", "corpora: Field required"),
        (STUDY + "replicats = 3", "sampling.replicats: unknown setting"),
        ("[corpora.a]\nlanguage = 'en'", "either a path or a source"),
        ("[corpora.a]\nsource = 'b'\nreader = 'scotus'", r"no \[sources.b\]"),
        (STUDY + "[robustness]", "no single corpus named 'scotus'"),
        (STUDY + "[two_courts]\nsize = [5000]", "two_courts.size: unknown setting"),
        (STUDY + "[two_courts]\nsizes = 5000", "two_courts.sizes: .* list"),
        (STUDY + "[two_courts]\ntest_words = -1", "two_courts.test_words: .* greater than 0"),
        (STUDY + "[two_courts]\nby_period = 3", "two_courts.by_period: .* string"),
        (STUDY + "[course]", r"no \[sources.gutenberg\]"),
    ],
)
def test_a_bad_study_file_gets_one_line(tmp_path, text, message):
    (tmp_path / "bad.toml").write_text(text)
    with pytest.raises(InputError, match=message) as error:
        load_study(tmp_path / "bad.toml")
    assert "\n" not in str(error.value)


def test_the_bundled_studies_measure_the_same_things():
    published, full = (load_study(name) for name in ("published", "full"))
    assert list(published.corpora) == list(full.corpora)
    assert all(source.digest for source in published.sources.values())
    without = {"sources", "corpora"}
    assert published.model_dump(exclude=without) == full.model_dump(exclude=without)


def test_text_is_no_formula_in_a_spreadsheet_and_reads_back_unchanged(tmp_path):
    tokens = ["=1+1", "@SUM(A1)", "-x", "+x", "'=x", "null", "NA", "007", "O'Neil"]
    write_table(pd.DataFrame({"token": tokens, "value": -1.5}), tmp_path / "t.csv")
    lines = (tmp_path / "t.csv").read_text().splitlines()
    assert not any(line[0] in "=+-@" for line in lines)
    assert Results(tmp_path).table("t").to_dict("list") == {"token": tokens, "value": [-1.5] * 9}


@pytest.mark.parametrize("name", ["../up", "/etc", "..", "a\\b", "CON", "summary.csv", "x" * 300])
def test_a_name_is_never_a_path(name, tmp_path):
    (tmp_path / "summary.csv").touch()
    (tmp_path / folder_name(name)).mkdir()
    assert len(list(tmp_path.iterdir())) == 2


def test_a_later_format_is_refused(tmp_path):
    (tmp_path / "run.json").write_text(json.dumps({"format_version": 99}))
    with pytest.raises(InputError, match="upgrade"):
        _ = Results(tmp_path).corpora
