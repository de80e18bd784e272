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
from threadpoolctl import threadpool_info

from legal_entropy_utils.errors import InputError
from legal_entropy_utils.runner import dispatch
from legal_entropy_utils.runner.workers import Workers
from legal_entropy_utils.study.pipeline import run_study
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


def test_the_gensim_trainer_gives_the_same_means(study, tmp_path):
    kernel = run_study(load_study(study), tmp_path / "kernel", workers=1).summary
    study.write_text(f'trainer = "gensim"\n{STUDY}')
    gensim = run_study(load_study(study), tmp_path / "gensim", workers=1).summary
    moved = (kernel["mean_entropy_exact"] - gensim["mean_entropy_exact"]).abs()
    assert 0 < moved.max() < 0.05


def test_only_what_changed_runs_again(study, tmp_path, monkeypatch):
    ran = []

    def spy(self, stage, calls, sizes=()):
        if stage == "Measuring":
            ran[:] = [given["corpus"].name if "corpus" in given else "both" for _, given in calls]
        return run(self, stage, calls, sizes)

    run = Workers.run
    monkeypatch.setattr(Workers, "run", spy)
    run_study(load_study(study), tmp_path / "out", workers=1)
    first = tables(tmp_path / "out")
    run_study(load_study(study), tmp_path / "out", workers=1)
    assert not ran
    assert tables(tmp_path / "out") == first
    (tmp_path / "wide" / "case-0.txt").write_text("One document has changed here.")
    run_study(load_study(study), tmp_path / "out", workers=1)
    # Documents are scored by one model of both corpora.
    assert set(ran) == {"wide", "both"}


@pytest.mark.parametrize("damage", ["missing", "empty", "changed"])
@pytest.mark.parametrize("pattern", ["jobs/*/replicates.parquet", "inputs/*/0/ids.npy"])
def test_a_damaged_cache_is_made_again(study, tmp_path, private_cache, pattern, damage):
    run_study(load_study(study), tmp_path / "out", workers=1)
    first, victim = tables(tmp_path / "out"), min(private_cache.glob(pattern))
    whole = victim.read_bytes()
    victim.unlink()
    if damage != "missing":
        victim.write_bytes(b"" if damage == "empty" else whole[:-400] + bytes(400))
    run_study(load_study(study), tmp_path / "out", workers=1)
    assert tables(tmp_path / "out") == first
    assert victim.read_bytes() == whole


def test_a_killed_run_resumes_and_leaves_earlier_results_whole(study, tmp_path, private_cache):
    out = tmp_path / "out"
    run_study(load_study(study), out, workers=1)
    before, finished = tables(out), len(list((private_cache / "jobs").iterdir()))
    study.write_text(STUDY.replace("epochs = 5", "epochs = 60"))
    command = [sys.executable, "-m", "legal_entropy_utils", "run", "--jobs", "1"]
    process = subprocess.Popen([*command, "--study", study, "--out", out])
    while len(list((private_cache / "jobs").glob("[!p]*"))) <= finished and process.poll() is None:
        time.sleep(0.01)
    process.kill()
    assert process.wait() != 0
    assert tables(out) == before
    kept = {path: path.stat().st_mtime_ns for path in (private_cache / "jobs").glob("[!p]*")}
    run_study(load_study(study), out, workers=1)
    assert tables(out) != before
    assert all(path.stat().st_mtime_ns == stamp for path, stamp in kept.items())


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
        store = dispatch.store_tables

        def store_then_kill(*arguments):
            store(*arguments)
            if not killed.is_set():
                killed.set()
                os.kill(victim, signal.SIGKILL)

        monkeypatch.setattr(dispatch, "store_tables", store_then_kill)
        run_study(load_study(study), tmp_path / "cluster", scheduler=cluster.scheduler_address)
    assert killed.is_set()
    assert tables(tmp_path / "cluster") == tables(tmp_path / "local")


@pytest.mark.parametrize("workers", [1, 2])
def test_workers_keep_to_one_thread(workers):
    def threads():
        import scipy.linalg  # noqa: F401

        return [pool["num_threads"] for pool in threadpool_info()]

    for _, counts, _ in Workers(workers).run("Counting", [(threads, {})] * 2):
        assert set(counts) == {1}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[corpora", "not valid TOML"),
        ("seed = 1", "corpora: Field required"),
        (STUDY + "replicats = 3", "sampling.replicats: unknown setting"),
        ("[corpora.a]\nlanguage = 'en'", "either a path or a source"),
        ("[corpora.a]\nsource = 'b'\nreader = 'scotus'", r"no \[sources.b\]"),
        (STUDY + "[robustness]", "no single corpus named 'scotus'"),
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


ROBUSTNESS = """
[robustness]
courts = ["narrow", "wide"]
keyword = "fraud"
periods = [2000, 2002, 2004]
compressor_bytes = [20000]
known_source_words = 20000
calibration_splits = 2
calibration_words = 1500
"""


def test_the_robustness_experiments_draw_from_the_right_documents(tmp_path):
    for name, branching in {"narrow": 2, "wide": 30}.items():
        texts = synthetic.documents(60, seed=0, branching=branching)
        rows = {
            "date": [f"{2000 + number % 4}-01-01" for number in range(60)],
            "text": [text + " It was Fraudulent." * (n < 20) for n, text in enumerate(texts)],
        }
        pd.DataFrame(rows).to_csv(tmp_path / f"{name}.csv", index=False)
    settings = STUDY.replace('"narrow"', '"narrow.csv"').replace('"wide"', '"wide.csv"')
    settings = settings.replace("epochs = 5", "epochs = 1") + "replicates = 3" + ROBUSTNESS
    (tmp_path / "study.toml").write_text(settings)
    results = run_study(load_study(tmp_path / "study.toml"), tmp_path / "out", workers=1)

    rows = results.replicates
    assert (rows["words"] <= rows["population"] / 2).all()
    populations = rows.groupby("variant")["population"].first()
    assert populations["keyword"] == 20 * (40 * 13 + 3)
    assert populations["2000-2001"] + populations["2002-2003"] == results.summary["words"]["narrow"]
    assert 2.5 < populations["0 C"] / populations["0 A"] < 3.5
    seeds = rows[rows["corpus"] == "narrow"].groupby("variant")["seed"].agg(frozenset)
    assert seeds["baseline"] == seeds["masked"] == seeds["window 5"] != seeds["keyword"]
    assert seeds["0 A"].isdisjoint(seeds["0 B"])
    sizes = rows[rows["experiment"].isin(["size", "twin"])]
    counted = results.table("histograms")["counts"].map(lambda text: sum(map(int, text.split())))
    assert (
        counted.sum() == 2 * sizes["vocabulary"].sum() == 2 * results.table("bands")["tokens"].sum()
    )
    compressors = results.table("compressors")
    assert (compressors["joined"] < compressors["separate"]).all()
