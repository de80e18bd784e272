"""Which corpus is the more predictable: the answer of `measure`, in plain sentences."""

from itertools import combinations
from math import comb

import pandas as pd

from legal_entropy_utils.analysis.comparisons import Estimate, contrast, select
from legal_entropy_utils.analysis.measured import Measured
from legal_entropy_utils.locations import PUBLISHED_RESULTS

_WORDING = {
    "entropy_exact": ("mean exact local entropy", " bits", ".2f"),
    "gzip_ratio": ("inverse gzip ratio", "", ".3f"),
}


def matched_sets(results: Measured, experiment: str = "size") -> dict[str, pd.DataFrame]:
    """Each corpus's replicates at the size that the most corpora reach, the largest such."""
    unit = results.settings["sampling"]["units"][0]
    rows = select(results.replicates, experiment=experiment, unit=unit)
    if rows.empty:
        return {}
    words = rows.groupby("words")["corpus"].nunique().iloc[::-1].idxmax()
    return dict(list(select(rows, words=words).groupby("corpus", sort=False)))


def answer(results: Measured) -> list[str]:
    """The finding first, then what limits it. Names are as the user gave them, unescaped."""
    local, compressed = matched_sets(results), matched_sets(results, "gzip")
    if len(results.corpora) == 1:
        return [_alone(results)]
    sentences = [_verdict(results, local, "entropy_exact")] if local else []
    if compressed:
        left_out = ", ".join(results.label(name) for name in results.corpora if name not in local)
        reason = "Local entropy needs two corpora that are large enough and written in words"
        verdict = _verdict(results, compressed, "gzip_ratio")
        opening = f"Local entropy is not valid for {left_out}" if local else reason
        sentences.append(f"{verdict} {opening}, so this rests on compression alone.")
    if not sentences:
        sentences.append("These corpora are too small to compare at equal size: see the notes.")
    return [*sentences, *_languages(results)]


def _alone(results: Measured) -> str:
    (name,) = results.corpora
    row = results.summary.loc[name]
    local = row["mean_entropy_exact"]
    also = f" and a mean exact local entropy of {local:.2f} bits" if pd.notna(local) else ""
    return (
        f"{results.label(name)} has {row['words']:,} words, an inverse gzip ratio of "
        f"{row['gzip_ratio']:.3f}{also}. Entropy estimates depend on size: to compare it with "
        "another corpus, measure the two in one command."
    )


def _verdict(results: Measured, sets: dict[str, pd.DataFrame], measure: str) -> str:
    """The lowest corpus against the highest that can be told from it, or else the two extremes."""
    order = sorted(sets, key=lambda name: sets[name][measure].mean())
    pairs = comb(len(order), 2)
    gaps = {
        (low, high): contrast([(1, sets[high]), (-1, sets[low])], measure, among=pairs)
        for low, high in combinations(order, 2)
    }
    (low, high), widest = max(gaps.items(), key=lambda item: (item[1].sign, item[1].difference))
    words = sets[low]["words"].iloc[0]
    low, high = results.label(low), results.label(high)
    name, unit, spec = _WORDING[measure]
    amount = format(widest, spec).replace(" (", f"{unit} (")
    size = f"at equal size (samples of {words:,} words)"
    if widest.sign:
        finding = f"{low} writes more predictably than {high}: {size}, its {name} is lower by"
    elif pairs == 1:
        finding = f"{low} and {high} are not distinguishable: {size}, their {name} differs by"
    else:
        finding = (
            f"The {len(order)} corpora are not distinguishable: {size}, the {name} of the "
            f"highest ({high}) and the lowest ({low}) differs by"
        )
    if pairs == 1:
        return f"{finding} {amount}."
    clear = sum(abs(other.sign) for other in gaps.values())
    return (
        f"{finding} {amount}. This interval is widened for {pairs} comparisons; "
        f"by that standard {clear} of them show a difference."
    )


def _languages(results: Measured) -> list[str]:
    languages = sorted(set(results.summary["language"]))
    if len(languages) == 1:
        return []
    warning = (
        f"The corpora are in different languages ({', '.join(languages)}), so language is "
        "confounded with style: part of any difference between them may be the language's."
    )
    if not {"de", "en"} <= set(languages):
        return [warning]
    sets = matched_sets(results) or matched_sets(results, "gzip")
    words, gaps = europarl_gap(next(iter(sets.values()))["words"].iloc[0] if sets else 0)
    return [
        f"{warning} For scale, the same EuroParl debates in English minus German, on samples of "
        f"{words:,} words, differ in bits of exact local entropy by {gaps['entropy_exact']:+.2f} "
        f"and in gzip ratio by {gaps['gzip_ratio']:+.3f}."
    ]


def europarl_gap(words: int) -> tuple[int, dict[str, Estimate]]:
    """English minus German in the published study, at its size nearest to this one."""
    rows = pd.read_csv(PUBLISHED_RESULTS / "comparisons.csv")
    rows = select(rows, corpus_a="europarl-de", corpus_b="europarl-en")
    nearest = min(rows["words"], key=lambda size: abs(size - words))
    found = select(rows, words=nearest).itertuples()
    return nearest, {row.measure: Estimate(-row.difference, -row.high, -row.low) for row in found}
