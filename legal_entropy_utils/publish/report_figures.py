"""Figures of any corpora, with whole names in any script, at a width that reads on a phone."""

from itertools import count
from random import Random
from typing import Any, cast

import matplotlib as mpl
import numpy as np
import pandas as pd
import regex
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import findfont
from matplotlib.ticker import LogLocator
from matplotlib.transforms import Affine2D
from wordcloud import WordCloud

from legal_entropy_utils.analysis.answer import answer
from legal_entropy_utils.analysis.pairs import levels
from legal_entropy_utils.catalogue import COMPARED, HEADLINE, MEASURES
from legal_entropy_utils.publish.figures import GREY, colour, literal
from legal_entropy_utils.publish.outputs import plain, say, show
from legal_entropy_utils.study.results import Results

# In inches.
_WIDTH, _LINE = 5.2, 0.18
_MARKERS = "os^Dv<>PXp*h"
_MOST = len(_MARKERS)


def chart(height: float = 2.3, left: float = 0.75, below: float = 0.5, **labels: Any) -> Axes:
    """Axes of this height, with margins in inches. `show` leaves their text to the browser."""
    mpl.rcParams["svg.fonttype"] = "none"
    # Fixed margins, since Matplotlib cannot measure glyphs that it lacks.
    figure = Figure((_WIDTH, whole := height + below + 0.1))
    figure.set_layout_engine("none")
    box = (left / _WIDTH, below / whole, 1 - (left + 0.3) / _WIDTH, height / whole)
    axes = figure.add_axes(box, **labels)
    # Minor ticks and typeset powers of ten would triple the time that a figure takes.
    axes.minorticks_off()
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_formatter("{x:.0f}" if axis.get_label_text() == "Year" else "{x:,.10g}")
    return axes


def _lines(name: str) -> list[str]:
    """A name wrapped to a figure's width, between words if it can be, and never within a letter."""
    most = 28 if regex.search(r"[^\0-\u052f\p{P}]", name) else 46
    text = regex.sub(r"[\s\p{Cc}]+", " ", name)
    return list(map(literal, regex.findall(rf"\X{{1,{most}}}(?: |$)|\X{{1,{most}}}", text)))


def show_levels(results: Results, measure: str) -> bool:
    """Show a row a corpus, at the largest size that the most reach. False if too few have it."""
    rows = levels(results, measure)
    if rows["corpus"].nunique() < min(2, len(results.corpora)):
        return False
    sound = rows.dropna(subset="low")
    words = (sound if len(sound) > 1 else rows)["words"].mode().max()
    every = rows = rows[rows["words"] == words].sort_values("value", ignore_index=True)
    caption = f"Further left is more predictable, at an equal size of {words:,} words."
    if len(rows) > 2 * _MOST:
        rows = pd.concat([rows.head(_MOST), rows.tail(_MOST)])
        caption += f" These are the {_MOST} lowest and the {_MOST} highest; the data has all."
    names = [_lines(results.label(corpus)) for corpus in rows["corpus"]]
    places = pd.Series([len(lines) + 1.3 for lines in names]).cumsum()
    axes = chart(_LINE * places.max(), left=0.2, xlabel=MEASURES[measure].axis)
    across = axes.get_yaxis_transform()
    for lines, place, row in zip(names, places - 0.6, rows.itertuples(), strict=True):
        own = colour(row.corpus, results.corpora)
        axes.text(0, place - 0.4, "\n".join(lines), va="bottom", transform=across)
        axes.plot([row.low, row.high], [place, place], "|-", color=own, markersize=9)
        axes.plot(row.value, place, "o", color=own, ms=4, mfc=own if pd.notna(row.low) else "white")
    axes.hlines(places[:-1], 0, 1, "#C8C8C8", linewidth=0.6, transform=across)
    axes.set(yticks=[], ylim=(places.max(), 0))
    axes.spines["left"].set_visible(False)
    axes.locator_params(axis="x", nbins=6)
    caption += " Bars are 95% intervals." * bool(rows["low"].notna().any())
    caption += " A hollow dot has too little text for an interval." * bool(rows["low"].isna().any())
    caption += " This measure gives no verdict." * (measure != HEADLINE)
    caption += " A verdict tests the gap, not the overlap." * (
        measure == HEADLINE and len(rows) > 1
    )
    if lacking := len(results.corpora) - len(every):
        caption += f" Not measured at this size: {lacking} of the corpora."
    lowest = results.label(rows["corpus"].iloc[0])
    alt = f"{MEASURES[measure].label}: a dot for each corpus, from the lowest, {lowest}."
    show(cast(Figure, axes.figure), caption, alt, every, measure.replace("_", "-"))
    return True


def show_answer(results: Results) -> str | None:
    """Show the finding and the figure of the first measure that was made, and return its name."""
    say(f"> {plain(answer(results)[0])}")
    return next((measure for measure in COMPARED if show_levels(results, measure)), None)


def show_lines(
    results: Results, rows: pd.DataFrame, caption: str, name: str, **labels: Any
) -> None:
    """Show a line for each `corpus`, through the next two columns, with any `low` and `high`."""
    x, y = rows.columns[1:3]
    corpora = sorted(rows["corpus"].unique(), key=results.corpora.index)
    if len(corpora) > _MOST:
        corpora = list(results.summary["words"][corpora].nlargest(_MOST).index)
        caption += f" Only the {len(corpora)} largest corpora are drawn; the data has all."
    names = [_lines(results.label(corpus)) for corpus in corpora]
    axes = chart(below=0.55 + _LINE * sum(0.9 * len(lines) + 0.2 for lines in names), **labels)
    among = results.corpora if len(results.corpora) <= _MOST else corpora
    for corpus, lines in zip(corpora, names, strict=True):
        own, shade = rows[rows["corpus"] == corpus], colour(corpus, among)
        (line,) = axes.plot(own[x], own[y], color=shade, lw=1, ms=4.5, label="\n".join(lines))
        line.set(marker=_MARKERS[among.index(corpus)], markevery=1 + len(own) // 15)
        if "low" in own:
            # A little to one side, so that no interval hides another.
            aside = Affine2D().translate(2.4 * (corpora.index(corpus) - (len(corpora) - 1) / 2), 0)
            for drawn in (line, axes.vlines(own[x], own["low"], own["high"], shade, alpha=0.5)):
                drawn.set_transform(axes.transData + aside)
    axes.margins(x=0.08)
    if axes.get_xscale() == "log" and rows[x].max() < 300 * rows[x].min():
        axes.xaxis.set_major_locator(LogLocator(subs=(1, 3)))
    axes.figure.legend(loc="lower left", labelspacing=0.4, markerscale=1.4)
    show(
        cast(Figure, axes.figure),
        caption,
        f"{labels['ylabel']} against {labels['xlabel']}.",
        rows,
        name,
    )


def plot_words(clouds: dict[str, pd.Series], color: str) -> Figure:
    """A titled cloud of each series' index, earlier words larger, drawn as text in any script."""
    # In points, like the fonts.
    width, height = int(72 * (_WIDTH - 0.4)), 160
    axes = chart(len(clouds) * height / 72, left=0.1, below=0.1)
    axes.set(xlim=(0, width), ylim=(len(clouds) * height, 0))
    axes.axis("off")
    sizes = {"min_font_size": 8, "max_font_size": 16, "relative_scaling": 1}
    cloud = WordCloud(
        str(findfont("DejaVu Sans")), width, height - 20, prefer_horizontal=1, **sizes
    )
    for top, (title, values) in zip(count(0, height), clouds.items()):
        # The layout's font lacks most scripts, so a wide letter keeps their room. A tall one at
        # the end makes each word's box a whole line high.
        shapes = values.index.str.replace("[^\0-\u052f]", "Ŵ", regex=True) + "Ĵ"
        cloud.random_state = Random(0)
        cloud.generate_from_frequencies(pd.Series(16 - np.arange(len(values)) // 4, shapes))
        axes.text(0, top + 14, title, color=GREY, weight="bold")
        for word, (_, size, (y, x), *_) in zip(values.index, cloud.layout_, strict=False):
            axes.text(x, top + 20 + y + 0.93 * size, word, size=size, color=color)
    return cast(Figure, axes.figure)
