"""Names, lists and amounts as the answer words them."""

import re
from collections.abc import Callable, Iterable

import numpy as np

from legal_entropy_utils.analysis.comparisons import Estimate
from legal_entropy_utils.catalogue import measure_named

_MOST_NAMES, _MOST_LINES = 6, 12
_YEAR = re.compile(r"(?<!\d)(?:1[5-9]|20)\d\d(?!\d)")


def listed(names: Iterable[str], marks: str = "“{}”") -> str:
    """Names in a sentence, in quotation marks, since a name may hold a comma or an "and"."""
    shown = list(map(marks.format, names))
    if len(shown) > _MOST_NAMES:
        shown[_MOST_NAMES - 1 :] = [f"{len(shown) - _MOST_NAMES + 1:,} more"]
    *most, last = shown
    return f"{', '.join(most)} and {last}" if most else last


def bulleted(lead: str, lines: Iterable[str], file: str) -> str:
    """A sentence with a list under it. The `file` has whatever a long list leaves out."""
    shown = list(lines)
    if len(shown) > _MOST_LINES:
        shown[_MOST_LINES - 1 :] = [f"{len(shown) - _MOST_LINES + 1:,} more are in {file}."]
    return "\n- ".join([lead, *shown])


def amount(value: float, low: float, high: float, measure: str) -> str:
    """A value with its unit, and with its confidence interval if it has one."""
    entry = measure_named(measure)
    number, _, interval = format(Estimate(value, low, high), entry.format).partition(" ")
    return " ".join(filter(None, [number, entry.unit, "" if np.isnan(low) else interval]))


def percent(value: float) -> str:
    """A whole percentage with its sign."""
    return f"{round(value):+d}%".replace("-", "−")


def in_order(names: Iterable[str], label: Callable[[str], str] = str) -> list[str]:
    """Names in order of time if they are years or decades, and otherwise as they came."""
    names = list(names)
    years = {name: found[0] for name in names if (found := _YEAR.search(label(name)))}
    wordings = {re.sub(r"[\d\W]", "", label(name)) for name in names}
    is_time = len(years) == len(names) and len(wordings) == 1
    return sorted(names, key=years.__getitem__) if is_time else names
