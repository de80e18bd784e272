"""Our curves and tables beside the paper's, for the chapters that replicate its results."""

from collections.abc import Iterable, Sequence

import pandas as pd
from matplotlib.axes import Axes

from legal_entropy_utils.analysis import paper
from legal_entropy_utils.analysis.distributions import GRID, ecdf
from legal_entropy_utils.publish.figures import GREY, colour, plot_ecdfs
from legal_entropy_utils.publish.scorecard.rules import LEEWAY
from legal_entropy_utils.publish.wording import LOCAL_NAMES
from legal_entropy_utils.study.results import Results

FORMULAS = {measure: name.lower() for measure, name in LOCAL_NAMES.items()}


def against_order(results: Results, values: pd.Series) -> str:
    """How a value for each corpus compares with the paper's order, to follow a plural subject."""
    broken = [
        f"{results.label(a)} is not below {results.label(b)}"
        for a, b in paper.ORDER
        if values[a] >= values[b]
    ]
    if not broken:
        return "follow the paper's order"
    kept = len(paper.ORDER) - len(broken)
    return f"keep {kept} of the {len(paper.ORDER)} steps in the paper's order ({'; '.join(broken)})"


def plot_beside_paper(axes: Axes, results: Results, corpora: Sequence[str]) -> None:
    """Our ECDFs by the paper's formula as lines, and the published ones as circles."""
    plot_ecdfs(axes, results, "entropy_paper", corpora)
    for corpus in corpora:
        axes.plot(paper.ECDF.loc[corpus], "o", color=colour(corpus), markerfacecolor="white")
    axes.plot([], "o", color=GREY, markerfacecolor="white", label="Read off the paper's figure")
    axes.set(xticks=range(0, 17, 2), ylim=(-0.02, 1.02))


def heights_beside_paper(results: Results, corpora: Sequence[str]) -> pd.DataFrame:
    """Each corpus's ECDF at the points read off the paper: as published, and by both measures."""
    bits, rows = paper.ECDF.columns.to_numpy(), {}
    for corpus in corpora:
        label, tokens = results.label(corpus), results.tokens(corpus)
        rows[label, "Published"] = paper.ECDF.loc[corpus].to_numpy()
        for measure, name in FORMULAS.items():
            rows[label, f"Ours, {name}"] = ecdf(tokens[measure], bits)
    return pd.DataFrame(rows, index=[f"{point} bits" for point in bits]).T


def standings(results: Results, pairs: Iterable[tuple[str, str]]) -> pd.DataFrame:
    """Whether the first corpus's ECDF lies above the second's: as published, and in ours."""
    rows = {}
    for a, b in pairs:
        row = {"Published": _standing(paper.ECDF.loc[a] - paper.ECDF.loc[b])}
        first, second = results.tokens(a), results.tokens(b)
        for measure, name in FORMULAS.items():
            lead = pd.Series(ecdf(first[measure]) - ecdf(second[measure]), GRID)
            row[f"Ours, {name}"] = _standing(lead)
        rows[f"{results.label(a)} against {results.label(b)}"] = row
    return pd.DataFrame(rows).T


def _standing(lead: pd.Series) -> str:
    """The largest lead and the largest lag of one curve on another, where they can be seen."""
    sides = {"above": lead.max(), "below": -lead.min()}
    seen = [f"{side} by {gap:.2f}" for side, gap in sides.items() if round(gap, 6) > LEEWAY]
    return ", ".join(seen) or "level"
