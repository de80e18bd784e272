"""The figure of the landing page and the README. Run as a module, it saves it to a path."""

from pathlib import Path

import pandas as pd
import typer
from matplotlib.figure import Figure

from legal_entropy_utils.analysis.comparisons import Estimate
from legal_entropy_utils.experiments.equal_size.gaps import adjusted_gap, common_sizes, gap, samples
from legal_entropy_utils.publish.figures import (
    GREY,
    INK,
    colour,
    legend_below,
    plot_intervals,
    use_style,
)
from legal_entropy_utils.study.results import Results, load_results

_CORPORA = ["scotus", "bgh-criminal", "europarl-en", "europarl-de"]
_MEASURES = {"entropy_exact": "Exact\nmeasure", "entropy_paper": "Paper's\nformula"}


def headline_size(results: Results) -> int:
    """The largest sample that both courts and both sides of EuroParl reach, in words."""
    return common_sizes(results, *_CORPORA)[-1]


def headline_figure(results: Results) -> Figure:
    """Local entropy at equal size, and the gap between the courts before and after adjusting."""
    words = headline_size(results)
    figure = Figure(figsize=(7.2, 2.9), layout="constrained")
    levels, gaps = figure.subplots(1, 2)
    for place, corpus in enumerate(_CORPORA):
        bits = samples(results, corpus, words)["entropy_exact"]
        levels.plot(bits, [place] * len(bits), "o", color=colour(corpus), alpha=0.6, mew=0, ms=8)
    levels.set_yticks(range(len(_CORPORA)), map(results.label, _CORPORA))
    levels.set(
        title=f"Samples of {words:,} words",
        xlabel="Mean local entropy, exact (bits)",
        ylim=(len(_CORPORA) - 0.5, -0.5),
    )
    levels.grid(axis="y", visible=False)
    raw = [gap(results, "scotus", "bgh-criminal", measure, words) for measure in _MEASURES]
    adjusted = [
        adjusted_gap(results, "scotus", "bgh-criminal", measure, words) for measure in _MEASURES
    ]
    series = [(raw, GREY, "As measured", -0.12), (adjusted, INK, "Adjusted for language", 0.12)]
    for estimates, color, label, shift in series:
        rows = pd.DataFrame(estimates, index=list(_MEASURES.values()), columns=Estimate._fields)
        plot_intervals(gaps, rows, "Gap in bits, with 95% interval", color, label, shift)
    gaps.set_title("Supreme Court minus BGH")
    legend_below(figure)
    return figure


def save(path: Path) -> None:
    """Save the headline figure, in the format that the name's ending gives."""
    use_style()
    headline_figure(load_results()).savefig(path, dpi=160, facecolor="white")


if __name__ == "__main__":
    typer.run(save)
