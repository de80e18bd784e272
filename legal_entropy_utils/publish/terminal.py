"""What the terminal shows when a study ends: what was skipped, notes, the summary, the answer."""

import re
from collections import defaultdict

import pandas as pd
from rich.box import SIMPLE_HEAD
from rich.console import Console
from rich.table import Column, Table

from legal_entropy_utils.analysis.answer import answer
from legal_entropy_utils.analysis.pairs import levels
from legal_entropy_utils.catalogue import HEADLINE
from legal_entropy_utils.study.results import Results

_NAMED, _MOST_LINES = 10, 24
_COLUMNS = {"language": "", "documents": ",", "words": ",", HEADLINE: ".2f"}
_HEADINGS = ("Language", "Documents", "Words", "Held-out bits")


def printable(text: object) -> str:
    """Text without the control characters that a terminal would obey."""
    return re.sub("[\0-\t\v-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]", "?", str(text))


def print_outcome(results: Results) -> None:
    """Print to standard output, with the answer last, where it stays in view."""
    console = Console(markup=False, highlight=False, emoji=False)
    skipped = []
    for (corpus, reason), ids in results.table("dropped").groupby(["corpus", "reason"])["id"]:
        # A source's many dropped files are routine; a user's own are worth naming.
        own = "source" not in results.settings["corpora"].get(corpus, {})
        skipped.append(f"{corpus}: skipped {len(ids):,} ({reason})" + f": {_some([*ids])}" * own)
    noted = defaultdict(list)
    for name in results.corpora:
        for note in results.about(name)["notes"]:
            noted[note].append(name)
    notes = [f"{_some(names)}: {note}" for note, names in noted.items()]
    for lines, file in [(skipped, "dropped.csv"), (notes, "run.json")]:
        for line in [*lines[:_MOST_LINES], *_rest(len(lines), file)]:
            console.print(printable(line), soft_wrap=True)
    console.print(_summary(results))
    for line in [*_rest(len(results.corpora), "summary.csv"), *answer(results)]:
        console.print(printable(line), soft_wrap=True)


def _some(names: list[str]) -> str:
    return ", ".join(map(str, names[:_NAMED])) + ", ..." * (len(names) > _NAMED)


def _rest(count: int, file: str) -> list[str]:
    return [f"... and {count - _MOST_LINES:,} more, in {file}."] * (count > _MOST_LINES)


def _summary(results: Results) -> Table:
    measured = levels(results, HEADLINE).set_index("corpus")
    words = measured["words"].min()
    rows = results.summary.assign(**{HEADLINE: measured["value"][measured["words"] == words]})
    table = Table(
        Column("Corpus", overflow="fold"),
        *(Column(heading, justify="right") for heading in _HEADINGS),
        box=SIMPLE_HEAD,
        caption=f"Bits a character, with models of {words:,} words." if len(measured) else None,
    )
    for name, row in rows.sort_values(HEADLINE, kind="stable").head(_MOST_LINES).iterrows():
        cells = ("-" if pd.isna(row[c]) else format(row[c], spec) for c, spec in _COLUMNS.items())
        table.add_row(printable(name), *cells)
    return table
