"""Which corpus is the more predictable: the answer of `measure`, in plain sentences."""

from collections.abc import Iterable, Iterator

import numpy as np
import pandas as pd

from legal_entropy_utils.analysis.comparisons import Estimate, select
from legal_entropy_utils.analysis.measured import Measured
from legal_entropy_utils.analysis.pairs import levels
from legal_entropy_utils.catalogue import HEADLINE, MEASURES
from legal_entropy_utils.locations import PUBLISHED_RESULTS

_NAMED = 10


def answer(results: Measured) -> list[str]:
    """The finding first, then what limits it. Names are as the user gave them, unescaped."""
    if len(results.corpora) == 1:
        return [_alone(results)]
    rows = _from_higher_to_lower(results)
    tested = select(rows, measure=HEADLINE).sort_values("difference", ascending=False)
    if tested.empty:
        beside = [
            f"{MEASURES[row.measure].label}: {row.higher} minus {row.lower} is {_amount(row)}."
            for row in rows.itertuples()
            if len(results.corpora) == 2
        ]
        why = _declined(results) or ["A verdict needs held-out bits, which these results lack."]
        return [f"There is no verdict. {why[0]}", *beside, *_languages(results)]
    limits = [*_declined(results), *_disagreements(rows), *_languages(results)]
    return [_verdict(tested), *limits]


def _from_higher_to_lower(results: Measured) -> pd.DataFrame:
    """Each pair's largest comparison on each measure, turned so that its first is not negative."""
    pair = ["corpus_a", "corpus_b"]
    rows = results.table("comparisons").drop_duplicates([*pair, "measure"], keep="last")
    turned = rows.groupby(pair)["difference"].transform("first") < 0
    a, b = (rows[side].map(results.label) for side in pair)
    return rows.assign(
        higher=a.mask(turned, b),
        lower=b.mask(turned, a),
        difference=rows["difference"].mask(turned, -rows["difference"]),
        low=rows["low"].mask(turned, -rows["high"]),
        high=rows["high"].mask(turned, -rows["low"]),
    )


def _amount(row: pd.Series) -> str:
    measure = MEASURES[row.measure]
    value, _, interval = format(
        Estimate(row.difference, row.low, row.high), measure.format
    ).partition(" ")
    return " ".join(filter(None, [value, measure.unit, "" if np.isnan(row.low) else interval]))


def _listed(names: Iterable[str]) -> str:
    *most, last = names
    if len(most) >= _NAMED:
        return f"{', '.join(most[: _NAMED - 1])} and {len(most) - _NAMED + 2:,} more"
    return f"{', '.join(most)} and {last}" if most else last


def _verdict(tested: pd.DataFrame) -> str:
    clear = tested[tested["distinguishable"].astype(bool)]
    widest = (clear if len(clear) else tested).iloc[0]
    low, high = widest["lower"], widest["higher"]
    amount = f"{_amount(widest)}, with models of {widest.words:,} words each"
    if len(tested) == 1 and len(clear):
        return (
            f"{low} writes more predictably than {high}: its held-out bits are lower by {amount}."
        )
    if len(tested) == 1:
        return f"{low} and {high} are not distinguishable: their held-out bits differ by {amount}."
    if clear.empty:
        return (
            f"The corpora are not distinguishable, allowing for the {len(tested):,} pairs. The "
            f"widest gap in held-out bits, {high} minus {low}, is {amount}."
        )
    named = [
        f"{lower} {'than' if place else 'writes more predictably than'} {_listed(rows['higher'])}"
        for place, (lower, rows) in enumerate(clear.head(_NAMED).groupby("lower", sort=False))
    ]
    rest = f" These are the {_NAMED} widest gaps; comparisons.csv has all." * (len(clear) > _NAMED)
    return (
        f"{'; '.join(named)}. Allowing for their number, {len(clear):,} of the {len(tested):,} "
        f"pairs {'is' if len(clear) == 1 else 'are'} distinguishable by held-out bits.{rest}"
    )


def _declined(results: Measured) -> list[str]:
    lacks = {results.label(name): results.about(name).get("lacks") for name in results.corpora}
    names = [name for name, lack in lacks.items() if lack]
    if not names:
        return []
    first = f"{names[0]} cannot be judged: {lacks[names[0]]}."
    return [first + (f" Nor can {_listed(names[1:])}." if names[1:] else "")]


def _disagreements(rows: pd.DataFrame) -> Iterator[str]:
    judged = rows[(rows["measure"] != HEADLINE) & rows["distinguishable"].notna()]
    for name, own in judged.groupby("measure", sort=False):
        clear, above, below = own["distinguishable"].astype(bool), own["low"] > 0, own["high"] < 0
        kinds = {
            "points the other way": clear & below,
            "finds no clear difference": clear & ~above & ~below,
            "suggests a difference that held-out bits do not confirm": ~clear & (above | below),
        }
        found = [
            f"{kind} for {_listed(own.loc[at, 'lower'] + ' against ' + own.loc[at, 'higher'])}"
            for kind, at in kinds.items()
            if at.any()
        ]
        if found:
            yield f"The measures disagree: {MEASURES[name].phrase} {'; it '.join(found)}."


def _alone(results: Measured) -> str:
    (name,) = results.corpora
    found = "".join(
        f" A model of {row.words:,} of them needs {Estimate(row.value, row.low, row.high):.2f} "
        "bits a character for the others."
        for row in levels(results, HEADLINE).itertuples()
    )
    return (
        f"{results.label(name)} has {results.summary['words'][name]:,} words.{found} Entropy "
        "estimates depend on size: to compare it with another corpus, measure the two together."
    )


def _languages(results: Measured) -> list[str]:
    languages = sorted(set(results.summary["language"]))
    if len(languages) == 1:
        return []
    warning = (
        f"The corpora are in different languages ({', '.join(languages)}), so language is "
        "confounded with style: part of any difference between them may be the language's."
    )
    if {"de", "en"} <= set(languages):
        published = pd.read_csv(PUBLISHED_RESULTS / "comparisons.csv")
        sides = {"corpus_a": "europarl-de", "corpus_b": "europarl-en"}
        for row in select(published, **sides, measure=HEADLINE).itertuples():
            warning += (
                " For scale, the same EuroParl debates in German minus English differ by "
                f"{_amount(row)}, with models of {row.words:,} words."
            )
    return [warning]
