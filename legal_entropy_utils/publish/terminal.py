"""What the terminal shows when a study ends: what was skipped, notes, the summary, the answers."""

import re

import pandas as pd
from rich.box import SIMPLE_HEAD
from rich.console import Console
from rich.table import Column, Table

from legal_entropy_utils.analysis.answer import answer, in_order
from legal_entropy_utils.analysis.pairs import levels
from legal_entropy_utils.catalogue import HEADLINE
from legal_entropy_utils.publish.questions import changes, notes, places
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
        names = ", ".join(map(str, ids.head(_NAMED))) + (", ..." if len(ids) > _NAMED else "")
        skipped.append(f"{corpus}: skipped {len(ids):,} ({reason})" + (f": {names}" if own else ""))
    console.print(printable("\n".join(_first(skipped) + _first(notes(results)))), soft_wrap=True)
    console.print(_summary(results))
    main = "Which is the more predictable?" if results.corpora[1:] else "How predictable is it?"
    questions = {"Where does it lie?": places, "Has it changed?": changes, main: answer}
    for question, answered in questions.items():
        if paragraphs := answered(results):
            console.print(question, style="bold")
            console.print(printable("\n".join([*paragraphs, ""])), soft_wrap=True)


def _first(lines: list[str]) -> list[str]:
    rest = len(lines) - _MOST_LINES
    return [*lines[:_MOST_LINES], f"... and {rest:,} more."] if rest > 0 else lines


def _summary(results: Results) -> Table:
    measured = levels(results, HEADLINE).set_index("corpus")
    words = measured["words"].mode().max()
    rows = results.summary.assign(**{HEADLINE: measured["value"][measured["words"] == words]})
    caption = f"Bits per character, with models of {words:,} words"
    caption += ", not adjusted for language" * (rows["language"].nunique() > 1)
    table = Table(
        Column("Corpus", overflow="fold"),
        *(Column(heading, justify="right") for heading in _HEADINGS),
        box=SIMPLE_HEAD,
        caption=f"{caption}." if len(measured) else None,
    )
    order = in_order(rows.sort_values(HEADLINE, kind="stable").index, results.label)
    for name, row in rows.loc[order[:_MOST_LINES]].iterrows():
        cells = ("-" if pd.isna(row[c]) else format(row[c], spec) for c, spec in _COLUMNS.items())
        table.add_row(printable(name), *cells)
    if len(rows) > _MOST_LINES:
        table.add_row(f"{len(rows) - _MOST_LINES:,} more in summary.csv")
    return table
