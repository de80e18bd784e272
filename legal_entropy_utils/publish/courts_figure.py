"""The atlas as a figure and as a table, and a user's corpora among its courts."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from legal_entropy_utils.analysis.answer import percent
from legal_entropy_utils.analysis.comparisons import Estimate
from legal_entropy_utils.locations import PUBLISHED_RESULTS
from legal_entropy_utils.publish.figures import GREY, INK, colour, literal
from legal_entropy_utils.study.results import Results

_RELATIVE = ["relative", "relative_low", "relative_high"]
_PAPERS_COURTS = {
    "scotus": "U.S. Supreme Court",
    "bgh-civil": "BGH, civil decisions",
    "bgh-criminal": "BGH, criminal decisions",
}
# Each row's title, its tradition and its dockets.
_GROUPS = {
    "Common law, general courts": ("common law", "general"),
    "Civil law, general courts": ("civil law", "general"),
    "Common law, special courts": ("common law", "special"),
    "Civil law, special courts": ("civil law", "special"),
    "Civil law, constitutional and administrative": ("civil law", "constitutional|administrative"),
    "Mixed systems": ("mixed", ""),
    "International courts": ("international", ""),
}
# The heights of a group's row and of a single court's, in inches.
_GROUP_HEIGHT, _COURT_HEIGHT = 0.6, 0.38


def atlas_figure(
    courts: pd.DataFrame, marked: pd.DataFrame | None = None, width: float = 4.4
) -> tuple[Figure, pd.DataFrame]:
    """Draw a dot for each jurisdiction, and some single courts with their intervals.

    Parameters
    ----------
    courts : DataFrame
        The rows of `against_parliament`.
    marked : DataFrame, optional
        The single courts, with `label`, `relative`, `relative_low` and `relative_high`.
        By default they are the paper's.
    width : float
        In inches. The default reads on a phone.

    Returns
    -------
    figure : Figure
    data : DataFrame
        What was drawn.
    """
    if marked is None:
        marked = pd.Series(_PAPERS_COURTS, name="label").to_frame().join(courts[_RELATIVE]).dropna()
    height = _GROUP_HEIGHT * len(_GROUPS) + _COURT_HEIGHT * len(marked)
    # Fixed margins, since Matplotlib cannot measure the glyphs of a name in every script.
    figure = Figure((width, height + 0.85))
    figure.set_layout_engine("none")
    axes = figure.add_axes((0.05, 0.52 / (height + 0.85), 0.9, height / (height + 0.85)))
    drawn = [marked[["label", *_RELATIVE]]]
    for number, (title, (tradition, dockets)) in enumerate(_GROUPS.items()):
        rows = courts[(courts["tradition"] == tradition) & courts["docket"].str.match(dockets)]
        means = rows.groupby("jurisdiction")["relative"].mean().sort_values()
        top, color = number * _GROUP_HEIGHT, colour(tradition)
        _title(axes, top, title, color)
        # Neighbours take turns on three lines, so that none hides another.
        places = top + 0.39 + 0.085 * np.resize([0, -1, 1], len(means))
        axes.plot(means, places, "o", color=color, markersize=5.5, alpha=0.75, markeredgewidth=0)
        axes.vlines(means.mean(), top + 0.24, top + 0.54, INK, linewidth=2, zorder=3)
        drawn.append(means.rename_axis("label").reset_index().assign(group=title))
    for number, row in enumerate(marked.itertuples()):
        top = _GROUP_HEIGHT * len(_GROUPS) + _COURT_HEIGHT * number
        _title(axes, top, literal(f"{row.label:.40}"), INK)
        axes.hlines(top + 0.29, row.relative_low, row.relative_high, INK)
        axes.plot(row.relative, top + 0.29, "D", color=INK, markersize=5)
    axes.axvline(0, color=colour("parliament"), linewidth=1.2, zorder=1)
    for x, side, words in (0, "left", "← more predictable"), (1, "right", "less predictable →"):
        axes.annotate(words, (x, 1), (0, 5), "axes fraction", "offset points", ha=side)
    axes.set(xlabel="Bits per character, compared with the parliament", ylim=(height, 0), yticks=[])
    axes.xaxis.set_major_formatter(lambda x, _: percent(x) if x else "same")
    axes.locator_params(axis="x", nbins=6, steps=[1, 2, 5, 10])
    axes.margins(x=0.1)
    axes.spines["left"].set_visible(False)
    return figure, pd.concat(drawn, ignore_index=True)


def _title(axes: Axes, top: float, title: str, color: str) -> None:
    axes.axhline(top, color=GREY, linewidth=0.5)
    text = axes.text(0.005, top + 0.05, title, transform=axes.get_yaxis_transform())
    text.set(color=color, va="top", bbox={"color": "white", "pad": 0})


def placed_corpora(results: Results) -> pd.DataFrame:
    """The rows of `courts.csv` for the results' own corpora, with their labels."""
    courts = results.table("courts") if results.has("courts") else pd.DataFrame()
    # Results of format 2 have no place on the atlas.
    courts = courts.reindex(columns=["corpus", "decisions", *_RELATIVE]).dropna()
    courts = courts[courts["corpus"].isin(results.corpora)]
    return courts.assign(label=[results.label(name) for name in courts["corpus"]])


def published_atlas() -> pd.DataFrame:
    """The book's courts, whichever results are open."""
    courts = Results(PUBLISHED_RESULTS).table("courts")
    return courts.dropna(subset=["tradition", "relative"]).set_index("corpus")


def placement_sentences(results: Results) -> dict[str, str]:
    """Say where each corpus lies among the book's courts, or what it lacks for that.

    Parameters
    ----------
    results : Results
        From `compare`, `measure` or `run`, with held-out bits.

    Returns
    -------
    dict
        For each corpus, plain text that follows its name.

    Examples
    --------
    >>> from legal_entropy_utils import load_results
    >>> placement_sentences(load_results())["bgh-criminal"].startswith("is ")
    True
    """
    sentences, atlas = {}, published_atlas()["relative"]
    for row in placed_corpora(results).itertuples():
        found = Estimate(row.relative, row.relative_low, row.relative_high)
        finding = ["not clearly different from", "less predictable than", "more predictable than"]
        below, above = (atlas < found.low).sum(), (atlas > found.high).sum()
        value, low, high = map(percent, found)
        sentences[row.corpus] = (
            f"is {finding[found.sign]} the European Parliament's debates in its language. On "
            f"{row.decisions:.0f} long decisions, its bits per character differ from theirs by "
            f"{value} (95% confidence interval {low} to {high}). Of the book's {len(atlas)} "
            f"samples of courts, {below} lie below that interval, "
            f"{len(atlas) - below - above} within it and {above} above it."
        )
    if results.has("unplaced"):
        for name, reason in results.table("unplaced")[["corpus", "reason"]].to_numpy():
            sentences[name] = f"cannot be placed among the book's courts: {reason}."
    return {name: sentences[name] for name in results.corpora if name in sentences}
