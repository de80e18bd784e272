"""The figure of every variant of the main gap. Run as a module, it saves the README's picture."""

from pathlib import Path

import numpy as np
import pandas as pd
import typer
from matplotlib.figure import Figure

from legal_entropy_utils.experiments import against_parliament
from legal_entropy_utils.publish.courts_figure import plot_courts
from legal_entropy_utils.publish.figures import ACCENT, GREY, INK, legend_below
from legal_entropy_utils.publish.outputs import open_book
from legal_entropy_utils.publish.scorecard.gaps import NAMES, main_gaps
from legal_entropy_utils.study.results import Results

_SIDES = {-1: ("against", ACCENT, "X"), 0: ("unclear", GREY, "s"), 1: ("for", INK, "o")}


def gap_table(results: Results) -> pd.DataFrame:
    """A row for each variant: the gap, its 95% interval, and its `side`, for the paper or not."""
    gaps = main_gaps(results)
    rows = pd.DataFrame(gaps)[["measure", "variant", "court", "adjusted", "level"]]
    rows = rows.join(pd.DataFrame(gap.estimate for gap in gaps))
    return rows.assign(side=[_SIDES[gap.estimate.sign][0] for gap in gaps])


def gaps_figure(gaps: pd.DataFrame) -> Figure:
    """A band for each measure of `gap_table`, in per cent of the Supreme Court's value."""
    figure = Figure(figsize=(4.9, 6.8))
    axes = figure.subplots()
    percent = 100 * gaps[["difference", "low", "high"]].div(gaps["level"], axis=0)
    for band, (measure, name) in enumerate(NAMES.items()):
        rows = percent[gaps["measure"] == measure].sort_values("difference")
        rows["place"] = band + np.linspace(0.88, 0.4, len(rows))
        axes.axhline(band, color=GREY, linewidth=0.5)
        axes.text(0.01, band + 0.08, name, transform=axes.get_yaxis_transform(), va="top")
        for side, color, marker in _SIDES.values():
            own = rows[gaps["side"][rows.index] == side]
            axes.hlines(own["place"], own["low"], own["high"], color, linewidth=0.5, alpha=0.6)
            label = f"{(gaps['side'] == side).sum()} {side}" + " the paper" * (side != "unclear")
            axes.plot(own["difference"], own["place"], marker, c=color, ms=4.5, mew=0, label=label)
    axes.axvline(0, color=INK, linewidth=0.8)
    axes.set_title("Right of zero, the BGH is the more predictable")
    xlabel = "Supreme Court minus BGH (% of the Supreme Court's value)"
    axes.set(xlabel=xlabel, yticks=[], ylim=(len(NAMES), 0))
    legend_below(figure)
    return figure


def save(path: Path) -> None:
    """Save the figure of all courts, in the format that the name's ending gives."""
    courts, figure = against_parliament(open_book()), Figure(figsize=(7.2, 4.4))
    plot_courts(figure.subplots(), courts)
    figure.savefig(path, dpi=130, facecolor="white")


if __name__ == "__main__":
    typer.run(save)
