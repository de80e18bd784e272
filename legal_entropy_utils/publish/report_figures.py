"""Figures of any corpora, with whole names in any script, at a width that reads on a phone."""

from collections.abc import Collection, Iterable, Sequence
from typing import Any, cast

import pandas as pd
import regex
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator
from matplotlib.transforms import Affine2D

from legal_entropy_utils.analysis.answer import in_order, ranked_gaps
from legal_entropy_utils.analysis.comparisons import select
from legal_entropy_utils.analysis.pairs import PAIR, levels
from legal_entropy_utils.catalogue import HEADLINE, MEASURES, measure_named
from legal_entropy_utils.publish.figures import GREY, INK, colour, name_lines
from legal_entropy_utils.publish.outputs import plain, say, show
from legal_entropy_utils.study.results import Results

# In inches.
WIDTH, _LINE = 4.6, 0.18
_MARKERS = "os^Dv<>PXp*h"
_MOST = len(_MARKERS)


def chart(height: float = 2.3, left: float = 0.75, below: float = 0.5, **labels: Any) -> Axes:
    """Axes of this height, with margins in inches, for `show` to draw `as_text`."""
    # Fixed margins, since Matplotlib cannot measure glyphs that it lacks.
    figure = Figure((WIDTH, whole := height + below + 0.1))
    figure.set_layout_engine("none")
    box = (left / WIDTH, below / whole, 1 - (left + 0.3) / WIDTH, height / whole)
    axes = figure.add_axes(box, **labels)
    # Minor ticks and typeset powers of ten would triple the time that a figure takes.
    axes.minorticks_off()
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_formatter("{x:.0f}" if axis.get_label_text() == "Year" else "{x:,.10g}")
    return axes


def _dots(names: Sequence[str], rows: pd.DataFrame, colours: Sequence[str], xlabel: str) -> Axes:
    """A named line for each row of a value and the two ends of its interval."""
    wrapped = list(map(name_lines, names))
    places = pd.Series([len(lines) + 1.3 for lines in wrapped]).cumsum()
    axes = chart(_LINE * places.max(), left=0.2, xlabel=xlabel)
    across = axes.get_yaxis_transform()
    drawn = zip(wrapped, places - 0.6, rows.to_numpy(), colours, strict=True)
    for lines, place, (value, low, high), own in drawn:
        axes.text(0, place - 0.4, "\n".join(lines), va="bottom", transform=across)
        axes.plot([low, high], [place, place], "|-", color=own, markersize=9)
        axes.plot(value, place, "o", color=own, ms=4, mfc=own if pd.notna(low) else "white")
    axes.hlines(places[:-1], 0, 1, "#C8C8C8", linewidth=0.6, transform=across)
    axes.set(yticks=[], ylim=(places.max(), 0))
    axes.spines["left"].set_visible(False)
    axes.locator_params(axis="x", nbins=6)
    return axes


def show_levels(results: Results, measure: str) -> bool:
    """Show a row a corpus, at the largest size that the most reach. False if too few have it."""
    rows = levels(results, measure)
    if rows["corpus"].nunique() < min(2, len(results.corpora)):
        return False
    sound = rows.dropna(subset="low")
    words = (sound if len(sound) > 1 else rows)["words"].mode().max()
    rows = rows[rows["words"] == words].sort_values("value").set_index("corpus")
    every = rows.loc[in_order(rows.index, results.label)].reset_index()
    caption = (
        f"{measure_named(measure).label}, at an equal size of {words:,} words. "
        "Further left is more predictable."
    )
    if len(rows) > 2 * _MOST:
        rows = pd.concat([rows.head(_MOST), rows.tail(_MOST)])
        caption += f" These are the {_MOST} lowest and the {_MOST} highest; the data has all."
    lowest, rows = results.label(rows.index[0]), rows.loc[in_order(rows.index, results.label)]
    names, colours = rows.index.map(results.label), [colour(c, results.corpora) for c in rows.index]
    axes = _dots(names, rows[["value", "low", "high"]], colours, measure_named(measure).axis)
    within = results.settings.get("within")
    remarks = {
        "Bars are 95% confidence intervals.": rows["low"].notna().any(),
        "A hollow dot has too little text for an interval.": rows["low"].isna().any(),
        "This measure gives no verdict.": measure != HEADLINE,
        "A verdict tests the gap, not the overlap.": measure == HEADLINE and len(rows) > 1,
        "Nothing here is adjusted for language, so compare only corpora in one language.": (
            results.summary["language"][rows.index].nunique() > 1
        ),
        f"These are whole corpora, not compared within “{within}”.": within,
        f"Not measured at this size: {len(results.corpora) - len(every)} of the corpora.": (
            len(every) < len(results.corpora)
        ),
    }
    caption = " ".join([caption, *(remark for remark, holds in remarks.items() if holds)])
    alt = f"{measure_named(measure).label}: a dot for each corpus. The lowest is {lowest}."
    # A user's model may be named `<lambda>`, and this name becomes a file's.
    name = regex.sub(r"[\W_]", "-", measure)
    show(cast(Figure, axes.figure), caption, alt, every, name, as_text=True)
    return True


def show_gaps(results: Results) -> bool:
    """Show the gaps themselves, where they are not the differences of the corpora's own levels."""
    if len(results.corpora) == 1:
        return False
    pairs = select(ranked_gaps(results), measure=HEADLINE).dropna(subset="distinguishable")
    within = results.settings.get("within")
    if pairs.empty or not (within or pairs["adjusted"].any()):
        return False
    rows = pairs.assign(name="“" + pairs["higher"] + "” minus “" + pairs["lower"] + "”", colour=INK)
    caption = "Gaps in held-out bits, with 95% confidence intervals."
    if results.has("overall"):
        overall = select(ranked_gaps(results, "overall"), gap="matched")
        overall = overall.merge(rows[[*PAIR, "name"]]).set_axis(rows.index)
        rows = pd.concat(
            [
                overall.assign(name=overall["name"] + ", overall", colour=GREY),
                rows.assign(name=rows["name"] + f", within “{within}”"),
            ]
        ).sort_index(kind="stable")
        caption += " The overall gap is grey, and has the training size of the gap within."
    if within and len(pairs) == 1:
        own = ranked_gaps(results, "within").merge(pairs[[*PAIR, "measure"]]).set_index("stratum")
        own = own.loc[in_order(own.index)]
        rows = pd.concat([rows, own.assign(name="Only “" + own.index + "”", colour=INK)])
    caption += f" Corpora are compared within each value of “{within}”." * bool(within)
    caption += " Those in two languages are adjusted for language." * bool(pairs["adjusted"].any())
    caption += f" These are the first {_MOST}; the data has all." * (len(rows) > _MOST)
    colours = rows["colour"].head(_MOST)
    rows = rows[["name", "difference", "low", "high"]].reset_index(drop=True)
    first = rows.head(_MOST).set_index("name")
    axes = _dots(first.index, first, colours, "Gap (bits per character)")
    axes.axvline(0, color=GREY, linewidth=1, zorder=1)
    alt = "A dot and an interval for each gap, beside a line at zero."
    show(cast(Figure, axes.figure), caption, alt, rows, "gaps", as_text=True)
    return True


def say_all(paragraphs: Iterable[str], prefix: str = "") -> None:
    """Show paragraphs of plain text, in which a line that starts with "- " is an item of a list."""
    for paragraph in paragraphs:
        lead, *items = map(plain, paragraph.split("\n- "))
        say(prefix + f"\n{prefix}- ".join([lead, *items]))


def own_models(results: Results) -> list[str]:
    """The names of the user's own models among the measures."""
    return [name for name in results.settings.get("measures", []) if name not in MEASURES]


def show_lines(
    results: Results,
    rows: pd.DataFrame,
    caption: str,
    name: str,
    breaks: Collection[int] = (),
    **labels: Any,
) -> None:
    """Show a line for each `corpus`, through the next two columns, with any `low` and `high`.

    `breaks` are the years in which a source changes its layout.
    """
    x, y = rows.columns[1:3]
    corpora = list(rows["corpus"].unique())
    if len(corpora) > _MOST:
        corpora = list(results.summary["words"][corpora].nlargest(_MOST).index)
        caption += f" Only the {len(corpora)} largest corpora are drawn; the data has all."
    corpora = in_order(sorted(corpora, key=results.corpora.index), results.label)
    names = [name_lines(results.label(corpus)) for corpus in corpora]
    axes = chart(below=0.55 + _LINE * sum(0.9 * len(lines) + 0.2 for lines in names), **labels)
    for place, (corpus, lines) in enumerate(zip(corpora, names, strict=True)):
        # A corpus has one colour and one marker in all figures, whichever others they show.
        own, shade = rows[rows["corpus"] == corpus], colour(corpus, results.corpora)
        marker = _MARKERS[results.corpora.index(corpus) % _MOST]
        (line,) = axes.plot(own[x], own[y], color=shade, lw=1, ms=4.5, label="\n".join(lines))
        line.set(marker=marker, markevery=1 + len(own) // 15)
        if "low" in own:
            # A little to one side, so that no interval hides another.
            aside = Affine2D().translate(2.4 * (place - (len(corpora) - 1) / 2), 0)
            for drawn in (line, axes.vlines(own[x], own["low"], own["high"], shade, alpha=0.5)):
                drawn.set_transform(axes.transData + aside)
    for year in breaks:
        axes.axvline(year - 0.5, color=GREY, linestyle=":", gid=f"layout-{year}")
    caption += " A dotted line marks a change in the layout of the source." * bool(breaks)
    axes.margins(x=0.08)
    if labels["xlabel"] == "Year":
        axes.locator_params(axis="x", integer=True, min_n_ticks=1, nbins=6)
    elif axes.get_xscale() == "log" and rows[x].max() < 300 * rows[x].min():
        axes.xaxis.set_major_locator(LogLocator(subs=(1, 3)))
    axes.figure.legend(loc="lower left", labelspacing=0.4, markerscale=1.4)
    alt = f"{labels['ylabel']} against {labels['xlabel'].lower()}, with a line for each corpus."
    show(cast(Figure, axes.figure), caption, alt, rows, name, as_text=True)
