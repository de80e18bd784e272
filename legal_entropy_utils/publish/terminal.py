"""What the terminal shows when a study ends: what was skipped, notes, the summary, the answer."""

import pandas as pd
from rich.box import SIMPLE_HEAD
from rich.console import Console
from rich.table import Column, Table

from legal_entropy_utils.analysis.answer import answer
from legal_entropy_utils.study.results import Results

_NAMED = 10
_COLUMNS = {
    "language": ("Lang.", ""),
    "documents": ("Documents", ",.0f"),
    "words": ("Words", ",.0f"),
    "gzip_ratio": ("gzip", ".3f"),
    "mean_entropy_paper": ("Paper", ".2f"),
    "mean_entropy_exact": ("Exact", ".2f"),
}


def printable(text: object) -> str:
    """Text without the control characters that a terminal would obey."""
    return "".join(sign if sign.isprintable() or sign == "\n" else "?" for sign in str(text))


def print_outcome(results: Results) -> None:
    """Print to standard output."""
    console = Console(markup=False, highlight=False, emoji=False)
    lines = []
    for (corpus, reason), ids in results.table("dropped").groupby(["corpus", "reason"])["id"]:
        # A source's many dropped files are routine; a user's own are worth naming.
        own = "source" not in results.settings["corpora"].get(corpus, {})
        names = ", ".join(map(str, ids.head(_NAMED))) + (", ..." if len(ids) > _NAMED else "")
        lines.append(f"{corpus}: skipped {len(ids):,} ({reason})" + (f": {names}" if own else ""))
    lines += [
        f"{name}: {note}" for name in results.corpora for note in results.about(name)["notes"]
    ]
    for line in [*lines, "", *answer(results)]:
        console.print(printable(line), soft_wrap=True)
    table = Table(
        Column("Corpus", overflow="fold"),
        *(Column(heading, justify="right") for heading, _ in _COLUMNS.values()),
        box=SIMPLE_HEAD,
        caption="Whole corpora. Mean entropies (bits) are not comparable across sizes.",
    )
    for name, row in results.summary.iterrows():
        cells = [
            "-" if pd.isna(row[column]) else format(row[column], spec)
            for column, (_, spec) in _COLUMNS.items()
        ]
        table.add_row(printable(name), *cells)
    console.print(table)
