"""The kinds of test that several claims share."""

from collections.abc import Sequence
from functools import lru_cache
from math import inf
from typing import Any

import pandas as pd

from legal_entropy_utils.analysis import Estimate, paper
from legal_entropy_utils.analysis.gaps import COURT_PAIRS, gap_table
from legal_entropy_utils.catalogue import LOCAL, VARIANTS
from legal_entropy_utils.publish.gap_figures import NAMES, labelled
from legal_entropy_utils.publish.scorecard.verdicts import Check
from legal_entropy_utils.study.results import Results

GZIP = "gzip_ratio"
MODELS = ("held_out_bits", "adaptive_bits")
Pairs = Sequence[tuple[str, str]]
Bounds = tuple[float, float]
POSITIVE, NEGATIVE = (0, inf), (-inf, 0)

# The rows of the table of gaps that play each part. All the others decide nothing.
_PLAIN = "variant == '' and per in ['token', 'byte', 'character']"
_PARTS = {
    # Local entropy depends on size, and our civil corpus has a thirtieth of the paper's sentences.
    "as_run": f"unit == 'corpus' and not adjusted and (measure == '{GZIP}' or "
    "measure == 'entropy_paper' and corpus_a != 'bgh-civil' and corpus_b != 'bgh-civil')",
    # gzip is a measure of continuous text, which scattered passages are not.
    "controls": f"largest and (measure == '{GZIP}' and unit == 'document' or "
    f"measure in {LOCAL} and unit != 'corpus')",
    "held_out": f"largest and measure in {MODELS}",
}


def gap_rows(results: Results, pairs: Pairs = COURT_PAIRS) -> pd.DataFrame:
    """`gap_table`, with the `part` that each row plays on a card and its `check`."""
    return pd.concat((_rows_of(results, pair) for pair in pairs), ignore_index=True)


@lru_cache(maxsize=16)
def _rows_of(results: Results, pair: tuple[str, str]) -> pd.DataFrame:
    gaps = gap_table(results, [pair]).assign(part="asides")
    for part, condition in _PARTS.items():
        gaps.loc[gaps.eval(f"{_PLAIN} and {condition}"), "part"] = part
    rows = zip(gaps.itertuples(), labelled(results, gaps).itertuples(), strict=True)
    return gaps.assign(check=[_of_gap(gap, labels) for gap, labels in rows])


def _of_gap(gap: Any, labels: Any) -> Check:
    details = [labels.per * (gap.per not in ("token", "byte")), labels.words, labels.unit]
    details += [labels.variant, labels.adjusted * gap.adjusted]
    test = ", ".join([labels.pair, *(text[0].lower() + text[1:] for text in details if text)])
    estimate = Estimate(gap.difference, gap.low, gap.high)
    check = within(gap.measure, test, estimate, _evidence(gap))
    if gap.unit != "corpus" or gap.adjusted:
        return check
    # The paper's chapters show the two values, as the paper does.
    digits = 3 if gap.measure == GZIP else 2
    found = f"{gap.level:.{digits}f} against {gap.level - gap.difference:.{digits}f}"
    return check._replace(found=found)


def _evidence(gap: Any) -> str:
    """The figure or table that shows a row of the table of gaps."""
    courts, plain = (gap.corpus_a, gap.corpus_b) in COURT_PAIRS, gap.per != "occurrence"
    match gap.unit, gap.measure, gap.variant, gap.adjusted:
        case "corpus", "gzip_ratio", _, False:
            return "paper/document-entropy#corpus-ratios"
        case "corpus", _, _, False:
            return "paper/language-baseline#typical-entropies"
        case _, "held_out_bits" | "adaptive_bits" | "ppmd_bits", _, _:
            return "findings/" + (
                "two-courts#gaps-by-size" if courts else "scorecard#held-out-steps"
            )
        case _ if gap.corpus_b == "europarl-en":
            return "robustness/language#between-languages"
        case _ if not courts:
            return "robustness/size#order-steps"
        case _, "compressors", _, False:
            return "robustness/time#compressor-gaps"
        case "excerpt", _, _, _:
            return "robustness/masked-model#masked-gaps"
        case "block" | "document", measure, "", adjusted if plain and measure in (*LOCAL, GZIP):
            return "robustness/" + (
                "language#adjusted-by-size" if adjusted else "size#sampling-units"
            )
        case _, measure, variant, _ if measure in LOCAL and variant in VARIANTS:
            return "robustness/explanations#gap-by-setting"
    return "findings/scorecard#every-gap"


def condition(measure: str, test: str, found: str, met: object, evidence: str) -> Check:
    """A test without an interval: its condition is met or it is not."""
    return Check(NAMES[measure], test, found, "yes" if met else "no", evidence)


def outcome(value: Estimate, bounds: Bounds) -> str:
    """Yes if the whole interval lies within these bounds, and no if it lies wholly outside."""
    least, most = bounds
    if least < value.low and value.high < most:
        return "yes"
    return "no" if value.high <= least or most <= value.low else "unclear"


def within(
    measure: str, test: str, value: Estimate, shown: str, bounds: Bounds = POSITIVE, spec: str = ""
) -> Check:
    """A test of whether an estimate lies within bounds, printed in the format `spec`."""
    spec = spec or ("+.3f" if measure in (GZIP, "compressors") else "+.2f")
    middle, low, high = (format(number, spec).replace("-", "−") for number in value)
    found = f"{middle} ({low} to {high})" if value.low < value.high else middle
    return Check(NAMES[measure], test, found, outcome(value, bounds), shown)


def above(measure: str, test: str, lead: pd.Series, evidence: str) -> Check:
    """Whether one curve is above another, with no crossing that the paper's figure would show."""
    # Rounded, or 0.04 - 0.05 would be below -0.01.
    least, most = round(lead.min(), 9), round(lead.max(), 9)
    found = f"from {least:+z.2f} to {most:+z.2f}".replace("-", "−")
    return condition(measure, test, found, least >= -paper.LEEWAY and most > paper.LEEWAY, evidence)
