"""What a command decides for all the code that it runs, so that no notebook has to pass it on."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from joblib import cpu_count

from legal_entropy_utils.locations import MIRROR_VARIABLE


@dataclass(frozen=True)
class Session:
    """The defaults are those of a notebook that is run on its own."""

    jobs: int = field(default_factory=cpu_count)
    # Threads start at once and share this process's memory. Processes also speed up plain Python.
    threads: bool = False
    # The client of a Dask cluster, which then takes the place of both.
    client: Any = None
    # Whether the cache may hold measurements, and whether it may hold the corpora's text too.
    keep_results: bool = True
    keep_text: bool = True
    mirror: Path | None = None
    # The study that is being run, and the results of its other experiments.
    study: Any = None
    results: Any = None
    # The corpora that have been read, which a run's notebooks share.
    corpora: dict[Any, Any] = field(default_factory=dict)
    # What one experiment has saved, the digest of each input that it read, and its calls' CPU time.
    tables: dict[str, list[Any]] | None = None
    inputs: dict[str, str] = field(default_factory=dict)
    seconds: list[float] = field(default_factory=list)


_session: ContextVar[Session] = ContextVar("session")


def current() -> Session:
    """The session that a command has opened, or else a new one with the defaults."""
    mirror = os.environ.get(MIRROR_VARIABLE)
    return _session.get(None) or Session(mirror=Path(mirror).expanduser() if mirror else None)


@contextmanager
def session(base: Session | None = None, **changes: Any) -> Iterator[Session]:
    """Change the current session, or this `base`, for the length of a `with` block."""
    token = _session.set(replace(base or current(), **changes))
    try:
        yield _session.get()
    finally:
        _session.reset(token)
