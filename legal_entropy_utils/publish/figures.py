"""The book's look, and the figures that more than one notebook draws."""

from collections.abc import Mapping, Sequence

import matplotlib as mpl
import numpy as np
import pandas as pd
from cycler import cycler
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from wordcloud import WordCloud

from legal_entropy_utils.study.results import load_results

# Okabe and Ito's colours, which stay apart under colour blindness.
PALETTE = ["#0072B2", "#D55E00", "#CC79A7", "#009E73", "#E69F00", "#56B4E9", "#000000"]
# For series that are not corpora, so that no corpus's colour gains a second meaning.
INK, GREY, ACCENT = "#222222", "#8A8A8A", "#8856D0"
_BOOK_CORPORA = ["scotus", "bgh-criminal", "bgh-civil", "europarl-en", "europarl-de"]
# Thirteen colours cannot be told apart, so any further court has its tradition's.
_TRADITIONS = {
    "common law": PALETTE[0],
    "civil law": PALETTE[1],
    "European": "#882255",
    "parliament": PALETTE[3],
}


def use_style() -> None:
    """Give Matplotlib the book's look."""
    mpl.rcParams.update(
        {
            "figure.figsize": (7.2, 3.8),
            "figure.constrained_layout.use": True,
            "font.size": 10,
            "axes.titlesize": 11,
            "axes.spines.top": False,
            "axes.spines.right": False,
            "axes.grid": True,
            "axes.axisbelow": True,
            "axes.prop_cycle": cycler(color=[INK, ACCENT, GREY, "#8C510A", "#35978F"]),
            "grid.color": "#E8E8E8",
            "legend.frameon": False,
            "legend.fontsize": 9,
            "axes.formatter.min_exponent": 5,
        }
    )


def colour(corpus: str, among: Sequence[str] = _BOOK_CORPORA) -> str:
    """The book's colour for a corpus, a court or a tradition, or else one by position `among`."""
    if corpus in among:
        order = _BOOK_CORPORA if set(among) <= set(_BOOK_CORPORA) else list(among)
        return PALETTE[order.index(corpus) % len(PALETTE)]
    if corpus in _TRADITIONS:
        return _TRADITIONS[corpus]
    return _TRADITIONS[load_results().table("courts").set_index("corpus")["tradition"][corpus]]


def literal(text: str) -> str:
    """A user's text for a label: dollar signs are not mathematics, and no underscore hides it."""
    return ("\u200b" if text.startswith("_") else "") + text.replace("$", r"\$")


def legend_below(figure: Figure, columns: int = 3) -> None:
    """One legend under all panels, where it covers no data."""
    entries = {
        label: handle
        for axes in figure.axes
        for handle, label in zip(*axes.get_legend_handles_labels(), strict=True)
    }
    figure.legend(entries.values(), entries, loc="outside lower center", ncols=columns)


def plot_intervals(
    axes: Axes, rows: pd.DataFrame, xlabel: str, color: str = INK, label: str = "", shift: float = 0
) -> None:
    """Each row's `difference` with its interval from `low` to `high`, named by the index."""
    places = np.arange(len(rows))
    axes.hlines(places + shift, rows["low"], rows["high"], color=color)
    axes.plot(rows["difference"], places + shift, "o", color=color, label=label)
    axes.axvline(0, color=GREY, linewidth=1)
    axes.set_yticks(places, rows.index)
    axes.set(xlabel=xlabel, ylim=(len(rows) - 0.5, -0.5))
    axes.grid(axis="y", visible=False)


def plot_cloud(axes: Axes, weights: Mapping[str, float], color: str, title: str) -> None:
    """A word cloud with each token sized by its weight."""
    axes.set_title(title)
    axes.axis("off")
    if not len(weights):
        axes.text(0.5, 0.5, "No such token", ha="center", color=GREY, transform=axes.transAxes)
        return
    cloud = WordCloud(
        font_path=mpl.font_manager.findfont("DejaVu Sans"),
        width=560,
        height=340,
        max_words=50,
        max_font_size=36,
        margin=8,
        min_font_size=11,
        prefer_horizontal=1,
        background_color="white",
        color_func=lambda *_, **__: color,
        random_state=0,
    )
    axes.imshow(cloud.generate_from_frequencies(dict(weights)).to_array())
