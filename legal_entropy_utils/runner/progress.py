"""Progress with the time left: a bar in a terminal, and a line now and then in a log."""

import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, ProgressColumn, Task
from rich.text import Text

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


class _TimeLeft(ProgressColumn):
    """Counts down by estimated cost, not by number: jobs differ a thousandfold in length."""

    def __init__(self, costs: Sequence[float], workers: int) -> None:
        super().__init__()
        self.start = time.monotonic()
        self.total, self.done = sum(costs), 0.0
        self.guess = self.expected = max(self.total / workers, *costs) + 3

    def finish(self, cost: float) -> None:
        self.done += cost
        share = self.done / self.total
        elapsed = time.monotonic() - self.start
        self.expected = elapsed + (1 - share) * (elapsed + (1 - share) * self.guess)

    def render(self, task: Task | None = None) -> Text:
        left = max(0, round(self.start + self.expected - time.monotonic()))
        return Text(f"about {left // 60}:{left % 60:02} left")


@contextmanager
def progress(stage: str, costs: Sequence[float], workers: int) -> Iterator[Callable[[int], None]]:
    """Yield a function to call with the number of each piece of work as it ends."""
    clock = _TimeLeft([max(cost, 1e-3) for cost in costs], workers)
    columns = (stage, BarColumn(), MofNCompleteColumn(), clock)
    with Progress(*columns, console=console, disable=not console.is_terminal) as bar:
        task = bar.add_task(stage, total=len(costs))
        # Work that will soon be over needs no line.
        logged = clock.start - _SECONDS_BETWEEN_LINES * (clock.guess > _SECONDS_BETWEEN_LINES)

        def log() -> None:
            nonlocal logged
            if not console.is_terminal and time.monotonic() > logged + _SECONDS_BETWEEN_LINES:
                logged = time.monotonic()
                done = bar.tasks[0].completed
                console.print(f"{stage}: {done:.0f}/{len(costs)}, {clock.render()}")

        def finish(number: int) -> None:
            clock.finish(max(costs[number], 1e-3))
            bar.advance(task)
            log()

        log()
        yield finish
