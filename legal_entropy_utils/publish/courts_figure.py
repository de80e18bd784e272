"""Every court against the parliament in its language, by tradition."""

import pandas as pd
from matplotlib.axes import Axes

from legal_entropy_utils.publish.figures import INK, colour, literal


def plot_courts(axes: Axes, courts: pd.DataFrame, unit: str = "bits a character") -> pd.DataFrame:
    """Draw the rows of `against_parliament` with their intervals, and return what was drawn."""
    labels: list[tuple[str, str, str]] = []
    drawn = []
    for tradition, rows in courts.groupby("tradition", sort=False):
        rows, color = rows.sort_values("difference", ascending=False), colour(str(tradition))
        places = range(len(labels) + 1, len(labels) + 1 + len(rows))
        axes.hlines(places, rows["low"], rows["high"], color=color, linewidth=2)
        axes.plot(rows["difference"], places, "o", color=color)
        country = f" ({rows['country'].iloc[0]})" if rows["country"].nunique() == 1 else ""
        labels += [(str(tradition).capitalize() + country, color, "bold")]
        labels += [(literal(label), INK, "normal") for label in rows["label"]]
        drawn.append(rows[["label", "tradition", "bits", "difference", "low", "high"]])
    axes.set_yticks(range(len(labels)), [label for label, *_ in labels])
    for text, (_, color, weight) in zip(axes.get_yticklabels(), labels, strict=True):
        text.set(color=color, fontweight=weight)
    axes.axvline(0, color=colour("parliament"), linewidth=1.2)
    for side, words in (("right", "← more predictable  "), ("left", "  less predictable →")):
        axes.text(0, 1.01, words, ha=side, transform=axes.get_xaxis_transform())
    axes.set(xlabel=f"Court minus parliament ({unit})", ylim=(len(labels) - 0.4, -0.6))
    axes.tick_params(axis="y", length=0)
    axes.grid(axis="y", visible=False)
    return pd.concat(drawn)
