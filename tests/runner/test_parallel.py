import os
import subprocess
import sys
import threading
import time

import pytest
import synthetic
from threadpoolctl import threadpool_info, threadpool_limits

from legal_entropy_utils import load_corpus, parallel_map
from legal_entropy_utils.runner import cache, parallel
from legal_entropy_utils.runner.session import session

# A notebook's cells. Each call that is really made leaves a mark in a file.
CELLS = """
from legal_entropy_utils import parallel_map
OFFSET, NAMES = 100, {"b", "a", "c"}
def helper(number):
    return number + OFFSET + len(NAMES)
def measure(number):
    with open("marks", "a") as marks:
        marks.write("x")
    return [helper(n) for n in [number]][0]
values = parallel_map(measure, [1, 2])
"""


@pytest.fixture
def run_cells(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(cells, title="first"):
        (marks := tmp_path / "marks").write_text("")
        names = {"__name__": "__main__"}
        with session(jobs=1):
            exec(compile(cells, title, "exec"), names)
        return names["values"], len(marks.read_text())

    return run


@pytest.mark.parametrize("threads", [False, True])
def test_values_come_in_the_order_of_the_calls(threads):
    def slow_product(pause, factor=2):
        time.sleep(pause)
        return pause * factor

    with session(jobs=2, threads=threads):
        assert parallel_map(slow_product, [0.25, (0, 3), (0.125, 4)]) == [0.5, 0, 0.5]
        assert parallel_map(slow_product, []) == []
        elsewhere = os.getpid() not in parallel_map(os.getpid, [(), ()])
    assert elsewhere != threads


def test_only_new_calls_are_made_whatever_the_comments_and_the_kernel(run_cells):
    assert run_cells(CELLS) == ([104, 105], 2)
    assert run_cells(f"# A remark.\n\n{CELLS}", "second") == ([104, 105], 0)
    assert run_cells(CELLS.replace("[1, 2]", "[2, 3]")) == ([105, 106], 1)


def test_another_process_finds_the_same_calls(tmp_path):
    for hash_seed in "12":
        environment = os.environ | {"PYTHONHASHSEED": hash_seed, "LOKY_MAX_CPU_COUNT": "1"}
        subprocess.run([sys.executable, "-c", CELLS], cwd=tmp_path, env=environment, check=True)
    assert (tmp_path / "marks").read_text() == "xx"


@pytest.mark.parametrize(
    ("old", "new", "first"),
    [("= 100", "= 200", 204), ("number + OFFSET", "number - OFFSET", -96), ('"c"', '"a"', 103)],
)
def test_a_change_in_whatever_the_function_names_is_noticed(run_cells, old, new, first):
    run_cells(CELLS)
    assert run_cells(CELLS.replace(old, new)) == ([first, first + 1], 2)


def test_a_change_in_the_package_or_a_library_is_noticed(run_cells, tmp_path, monkeypatch):
    (module := tmp_path / "package" / "deep" / "kernel.py").parent.mkdir(parents=True)
    monkeypatch.setattr(cache, "PACKAGE", module.parents[1])
    monkeypatch.setattr(cache, "package_digest", cache.package_digest.__wrapped__)
    for order, calls in [(5, 2), (5, 0), (4, 2)]:
        module.write_text(f"ORDER = {order}")
        assert run_cells(CELLS)[1] == calls
    assert {"numpy", "gensim", "pypdfium2"} <= set(cache.versions())
    later = cache.versions() | {"numpy": "99"}
    monkeypatch.setattr(cache, "versions", lambda: later)
    assert run_cells(CELLS)[1] == 2


def test_a_change_in_a_users_own_module_is_noticed(run_cells, tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    cells = CELLS.replace("def measure", "from own_model import helper\ndef measure")
    for factor in (2, 30):
        (tmp_path / "own_model.py").write_text(f"def helper(number): return {factor} * number")
        assert run_cells(cells) == ([factor, 2 * factor], 2)
        del sys.modules["own_model"]


def test_a_call_that_loads_its_own_corpus_sees_a_change_of_text(tmp_path):
    folder = synthetic.write_folder(tmp_path / "court", synthetic.documents(3, 0))
    with session(jobs=1):
        for count in (3, 2):
            assert parallel_map(lambda path: len(load_corpus(path)), [folder]) == [count]
            (folder / f"case-{count - 1}.txt").unlink()


def test_the_calls_before_an_error_are_kept(run_cells):
    failing = CELLS.replace("number + OFFSET", "number + OFFSET + 0 // (3 - number)")
    with pytest.raises(ZeroDivisionError):
        run_cells(failing.replace("[1, 2]", "[1, 2, 3]"))
    assert run_cells(failing) == ([104, 105], 0)


@pytest.mark.parametrize("jobs", [1, 2])
def test_workers_keep_to_one_thread(jobs):
    import scipy.linalg

    def threads(_):
        scipy.linalg.norm([1.0])
        return [pool["num_threads"] for pool in threadpool_info()]

    with session(jobs=jobs):
        assert {count for own in parallel_map(threads, range(2)) for count in own} == {1}


def test_a_worker_that_grows_is_replaced_without_a_warning(recwarn):
    def grow(megabytes, pause):
        # As an import does. loky looks at a worker's size once a second at most.
        vars(sys).setdefault("ballast", []).append(b"x" * (megabytes << 20))
        time.sleep(pause)
        return os.getpid()

    calls = [(0, 1)] * 4 + [(350, 1.1)] + [(0, 0.5)] * 14
    with session(jobs=2):
        assert len(parallel_map(grow, calls)) == len(calls)
    assert not recwarn.list


def test_threads_never_set_a_limit_since_that_can_deadlock_with_an_import(monkeypatch):
    setters = []

    def recorded(limit):
        setters.append(threading.get_ident())
        return threadpool_limits(limit)

    monkeypatch.setattr(parallel, "threadpool_limits", recorded)
    with session(jobs=2, threads=True):
        assert threading.get_ident() not in parallel_map(threading.get_ident, [()] * 4)
    assert setters == [threading.get_ident()]


def test_a_cluster_says_whenever_it_has_no_workers(monkeypatch, capsys):
    from distributed import LocalCluster

    def wait_for_the_notice():
        deadline = time.monotonic() + 30
        while "has no workers" not in capsys.readouterr().err:
            assert time.monotonic() < deadline
            time.sleep(0.02)

    monkeypatch.setattr(parallel, "WATCH_SECONDS", 0.02)
    options = {"processes": False, "protocol": "tcp://", "dashboard_address": None}
    with (
        LocalCluster(host="127.0.0.1", n_workers=0, threads_per_worker=1, **options) as cluster,
        parallel.connect(cluster.scheduler_address) as client,
    ):
        wait_for_the_notice()
        cluster.scale(1)
        client.wait_for_workers(1)
        with session(client=client, keep_results=False):
            assert parallel_map(pow, [(2, 3), (3, 2)]) == [8, 9]
        time.sleep(0.5)
        assert "has no workers" not in capsys.readouterr().err
        cluster.scale(0)
        wait_for_the_notice()
