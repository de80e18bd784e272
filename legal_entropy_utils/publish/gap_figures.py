"""Rows of the table of gaps, as labelled grids and figures."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from legal_entropy_utils.analysis.comparisons import Estimate, select
from legal_entropy_utils.catalogue import MEASURES, VARIANTS
from legal_entropy_utils.publish.figures import ACCENT, GREY, INK, legend_below, plot_intervals
from legal_entropy_utils.study.results import Results

MEASURE_LABELS = {name: measure.label for name, measure in MEASURES.items()} | {
    "held_out_bits": "Held-out bits, static model",
    "adaptive_bits": "Held-out bits, adaptive model",
    "ppmd_bits": "Held-out bits, PPMd",
    "compressors": "Inverse compression ratio",
    "masked_surprisal": "Masked model, surprisal",
    "masked_entropy": "Masked model, entropy",
}
_LABELS: dict[str, dict[Any, str]] = {
    "measure": MEASURE_LABELS,
    "unit": {
        "stretch": "Passages of 8,000 words",
        "block": "Passages",
        "document": "Whole documents",
        "corpus": "Whole corpora",
        "excerpt": "Excerpts",
        "joined": "Documents joined",
        "separate": "Documents one by one",
    },
    "variant": dict(VARIANTS),
    "adjusted": {False: "Unadjusted", True: "Adjusted for language"},
}
_BEHIND_TEXT = {"facecolor": "white", "edgecolor": "none", "pad": 0}
_SIDES = {"for": (INK, "o"), "unclear": (GREY, "s"), "against": (ACCENT, "X")}


def labelled(results: Results, gaps: pd.DataFrame) -> pd.DataFrame:
    """Rows of `gap_table` with their keys as a reader knows them, and the `pair` of corpora."""
    a, b = (gaps[side].map(results.label) for side in ("corpus_a", "corpus_b"))
    keys = {key: [labels.get(it, it) for it in gaps[key]] for key, labels in _LABELS.items()}
    words = [f"{count:,} words" if count else "" for count in gaps["words"]]
    pair = [f"{first} − {second}" for first, second in zip(a, b, strict=True)]
    return gaps.assign(**keys, words=words, per="per " + gaps["per"], corpus_b=b, pair=pair)


def gap_grid(
    results: Results, gaps: pd.DataFrame, index: str | list[str], columns: str | list[str]
) -> pd.DataFrame:
    """Rows of `gap_table` as a grid of estimates. The `index` and `columns` must name each row."""
    rows = labelled(results, gaps)
    estimates = rows[list(Estimate._fields)].apply(Estimate._make, axis=1)
    rows["gap"] = estimates.where(rows["low"].notna(), rows["difference"])
    grid = rows.pivot(index=index, columns=columns, values="gap")
    down, across = (rows.set_index(keys).index.unique() for keys in (index, columns))
    grid = grid.reindex(index=down, columns=across)
    return grid.rename_axis(index=[None] * down.nlevels, columns=[None] * across.nlevels)


def plot_gaps(results: Results, gaps: pd.DataFrame, y: list[str], hue: str) -> Figure:
    """A panel for each measure, a line for each value of the keys `y`, and a colour by `hue`."""
    rows = labelled(results, gaps)
    names = (
        rows[y].agg(lambda keys: ", ".join(filter(None, keys)), axis=1).str.replace(" − ", " −\n")
    )
    rows.index = pd.Index(names.str.replace(", ", ",\n", n=1))
    lines, measures, hues = rows.index.unique(), gaps["measure"].unique(), rows[hue].unique()
    figure = Figure(figsize=(7.2, 1.5 + 0.5 * len(lines)))
    panels = figure.subplots(1, len(measures), sharey=True, squeeze=False)
    for axes, measure in zip(panels.flat, measures, strict=True):
        xlabel = "Difference (ratio)" if measure == "gzip_ratio" else "Difference (bits)"
        for place, (label, color) in enumerate(zip(hues, (INK, ACCENT, GREY), strict=False)):
            own = select(rows, measure=MEASURE_LABELS[measure], **{hue: label}).reindex(lines)
            plot_intervals(axes, own, xlabel, color, label, 0.28 * (place - (len(hues) - 1) / 2))
        axes.set_title(MEASURE_LABELS[measure].replace(", ", ",\n"))
    legend_below(figure)
    return figure


def gaps_figure(gaps: pd.DataFrame) -> Figure:
    """All rows of `gap_table`, as a `percent` of the Supreme Court's value, in bands by measure."""
    bands = gaps["measure"].map(MEASURE_LABELS)
    per_word = gaps["measure"].str.endswith("_bits") & (gaps["per"] == "word")
    bands[per_word] = "Held-out bits per word, unadjusted"
    bands[per_word & gaps["adjusted"]] = "Held-out bits per word, adjusted for language"
    bands[gaps["unit"] == "excerpt"] = "Masked language model"
    bands[gaps["unit"] == "joined"] = "Four compressors, documents joined"
    bands[gaps["unit"] == "separate"] = "The same, on documents of unequal length"
    order = sorted(bands.unique(), key=lambda name: ("Held-out" not in name, "per word" in name))
    figure = Figure(figsize=(4.6, 9))
    axes, rows = figure.subplots(), gaps.sort_values("percent")
    for place, name in enumerate(order):
        inside = bands == name
        rows.loc[inside, "place"] = place + np.linspace(0.9, 0.45, inside.sum())
        axes.axhline(place, color=GREY, linewidth=0.5)
        axes.text(
            0.01,
            place + 0.08,
            name,
            transform=axes.get_yaxis_transform(),
            va="top",
            bbox=_BEHIND_TEXT,
        )
    for side, (color, marker) in _SIDES.items():
        own = select(rows, side=side)
        axes.hlines(own["place"], own["percent_low"], own["percent_high"], color, lw=0.5, alpha=0.6)
        label = f"{len(own)} {side}" + " the paper" * (side != "unclear")
        axes.plot(own["percent"], own["place"], marker, c=color, ms=4, mew=0, label=label)
    axes.axvline(0, color=INK, linewidth=0.8)
    axes.set_title("Right of zero, the BGH is more predictable")
    xlabel = "Supreme Court minus BGH\n(% of the Supreme Court's value)"
    axes.set(xlabel=xlabel, yticks=[], ylim=(len(order), 0))
    legend_below(figure, columns=2)
    return figure
