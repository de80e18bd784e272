"""`parallel_map`: the one place for workers, progress and resuming."""

import sys
import time
import warnings
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import nullcontext, suppress
from dataclasses import replace
from functools import partial
from threading import Thread
from typing import Any, TypeVar

import pandas as pd
from joblib import Parallel, delayed, parallel_config
from threadpoolctl import threadpool_limits

from legal_entropy_utils.errors import InputError
from legal_entropy_utils.runner import cache
from legal_entropy_utils.runner.progress import with_progress
from legal_entropy_utils.runner.session import Session, current, session

Value = TypeVar("Value")
# Rows by the name of their table.
Tables = dict[str, pd.DataFrame]
# A call's number, its value, its CPU seconds, and the digests of the corpora that it loaded.
_Done = tuple[int, Any, float, dict[str, str]]
# How often a cluster is asked whether it has workers.
WATCH_SECONDS = 5


def parallel_map(
    function: Callable[..., Value], calls: Iterable[Any], stage: str = "Measuring"
) -> list[Value]:
    """Call a function once for each item, on all cores, and keep each value as it arrives.

    A call that the cache has is not made again, so an interrupted run resumes. The cache notices a
    change in the arguments, in the function, in the functions and values that it names, and in the
    package. It cannot see a file that the function opens, or a generator that has no seed.

    Parameters
    ----------
    function : callable
        Pass it a corpus as an argument. One that it names is sent again with every call.
    calls : iterable
        Each is a tuple of arguments, or else the only argument. They start in this order.
    stage : str
        The name of the progress bar.

    Returns
    -------
    list
        The values, in the order of the calls.

    Examples
    --------
    >>> parallel_map(pow, [(2, 3), (3, 2)])
    [8, 9]
    """
    now = current()
    waiting = {n: call if type(call) is tuple else (call,) for n, call in enumerate(calls)}
    keys, finished = {}, {}
    if now.keep_results:
        code = cache.key(function, cache.own_modules())
        keys = {number: cache.digest(code, call) for number, call in waiting.items()}
        finished = {number: found for number in keys if (found := cache.load(keys[number]))}
        waiting = {number: call for number, call in waiting.items() if number not in finished}
    if waiting:
        running = with_progress(_run(function, waiting, now), stage, len(waiting))
        for number, value, seconds, inputs in running:
            finished[number] = value, seconds
            now.inputs.update(inputs)
            # The key does not cover the text of a corpus that the call loaded for itself.
            if keys and not inputs:
                cache.store(keys[number], finished[number])
    now.seconds.extend(seconds for _, seconds in finished.values())
    return [finished[number][0] for number in sorted(finished)]


def joined(parts: Iterable[Tables]) -> Tables:
    """The rows that several calls gave for each table, as one table."""
    rows = defaultdict(list)
    for part in parts:
        for name, table in part.items():
            rows[name].append(table)
    return {name: pd.concat(own, ignore_index=True) for name, own in rows.items()}


def _run(function: Callable[..., Any], calls: dict[int, tuple], now: Session) -> Iterator[_Done]:
    config: dict[str, Any] = {"backend": "threading", "n_jobs": now.jobs}
    if now.client:
        large = {
            id(it): it for call in calls.values() for it in call if isinstance(it, cache.Large)
        }
        config = {
            "backend": "dask",
            "n_jobs": -1,
            "client": now.client,
            "scatter": [*large.values()],
        }
    elif len(calls) == 1 and not now.threads:
        config["n_jobs"] = 1
    elif not now.threads:
        config |= {"backend": "loky", "inner_max_num_threads": 1}
        # loky replaces a worker that has grown by 300 MB since its first call, and warns of a
        # leak. Importing torch alone takes 400 MB, so we want the new worker but not the alarm.
        # A worker that dies is another matter, and raises an error.
        warnings.filterwarnings("ignore", "A worker stopped while some jobs", UserWarning)
    inner = replace(now, jobs=1, client=None, results=None, corpora={}, tables=None)
    task = delayed(partial(_call, function, inner, config["backend"] != "threading"))
    # Parallelism is across calls. Threads inside them would only fight over the same cores.
    with parallel_config(**config), threadpool_limits(1):
        run = Parallel(return_as="generator_unordered", batch_size=1)
        yield from run(task(number, *call) for number, call in calls.items())


def _call(
    function: Callable[..., Any], base: Session, is_remote: bool, number: int, *arguments: Any
) -> _Done:
    # Setting a limit in one thread while another loads a library can deadlock the two.
    # Threads therefore share the limit that was set before they started.
    limit = threadpool_limits(1) if is_remote else nullcontext()
    with limit, session(base, inputs={}, seconds=[]) as own:
        start = time.thread_time()
        value = function(*arguments)
        return number, value, time.thread_time() - start, own.inputs


def connect(address: str) -> Any:
    """A client of the Dask scheduler at this address."""
    try:
        from distributed import Client
    except ImportError:
        raise InputError("--scheduler needs Dask: install the `dask` extra.") from None
    try:
        client = Client(address, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"No Dask scheduler answers at {address}: {error}") from None
    Thread(target=_watch, args=(client, address), daemon=True).start()
    return client


def _watch(client: Any, address: str) -> None:
    """Say whenever a cluster comes to have no workers. They may be queued, so the run waits."""
    had_workers = True
    with suppress(Exception):  # Closing the client ends the watch, with one of several errors.
        while client.status != "closed":
            if not (has_workers := bool(client.nthreads())) and had_workers:
                advice = f"Start one with `dask worker {address} --nthreads 1`."
                print(f"The Dask cluster has no workers. {advice}", file=sys.stderr)
            had_workers = has_workers
            time.sleep(WATCH_SECONDS)
