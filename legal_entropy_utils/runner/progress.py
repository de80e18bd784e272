"""Progress: a bar in a terminal, and a line now and then in a log or a notebook."""

import sys
import time
from collections.abc import Iterable, Iterator
from typing import TypeVar

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress

Item = TypeVar("Item")

console = Console(
    stderr=True,
    # A notebook asks for colour, but cannot redraw a bar.
    force_terminal=sys.stderr.isatty(),
    force_jupyter=False,
    markup=False,
    highlight=False,
    emoji=False,
    soft_wrap=True,
)

_SECONDS_BETWEEN_LINES = 20


def with_progress(items: Iterable[Item], stage: str, total: int) -> Iterator[Item]:
    """The same items, counted as they arrive."""
    columns, logged = (stage, BarColumn(), MofNCompleteColumn()), time.monotonic()
    with Progress(
        *columns, console=console, disable=not console.is_terminal, transient=True
    ) as bar:
        task = bar.add_task(stage, total=total)
        for done, item in enumerate(items, 1):
            yield item
            bar.advance(task)
            if not console.is_terminal and time.monotonic() >= logged + _SECONDS_BETWEEN_LINES:
                logged = time.monotonic()
                console.print(f"{stage}: {done}/{total}")
