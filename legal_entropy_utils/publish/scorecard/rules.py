"""A rule for each claim that can be tested. `claims.toml` puts the claim and its rule in words."""

import tomllib
from collections.abc import Callable
from functools import partial
from itertools import chain, product
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy import stats

from legal_entropy_utils import analysis
from legal_entropy_utils.analysis import Estimate, ecdf, paper, select, trend
from legal_entropy_utils.analysis.gaps import COURT_PAIRS
from legal_entropy_utils.catalogue import HEADLINE, LOCAL
from legal_entropy_utils.publish.scorecard import checks
from legal_entropy_utils.publish.scorecard.checks import GZIP, MODELS, condition, gap_rows, within
from legal_entropy_utils.publish.scorecard.verdicts import Check, Claim, Tests, worst
from legal_entropy_utils.study.results import Results

CIVIL, CRIMINAL, SUPREME, GERMAN, ENGLISH = paper.CORPORA
FORMULA, EXACT = LOCAL
# Table 2's gap between EuroParl English and the Supreme Court, which the paper calls slight.
SLIGHT = round(paper.TABLE_2[ENGLISH] - paper.TABLE_2[SUPREME], 3)
# The paper calls two curves very similar that lie about 0.06 apart. We round that up.
SIMILAR = 0.1
# At 4 bits, the paper calls a ratio of 1.3 in its Figure 1 similar, but not one of 2.3.
SIMILAR_RATIO = 1.5
_WHOLE_KS = "robustness/language#ks-whole-corpora"


def _tests(gaps: pd.DataFrame) -> Tests:
    return Tests(*(select(gaps, part=part)["check"].tolist() for part in Tests._fields))


def _higher(results: Results, pairs: checks.Pairs, measures: tuple[str, ...]) -> Tests:
    """Whether each pair's first corpus is above its second, by these measures and by ours."""
    gaps = gap_rows(results, pairs)
    if pairs != COURT_PAIRS:
        gaps = gaps.query("largest and not adjusted and variant == ''")
        gaps = gaps[gaps["per"].isin(["token", "byte", "character"])]
    ours = (gaps["part"] == "held_out") & ((pairs == COURT_PAIRS) | (gaps["unit"] == "stretch"))
    return _tests(gaps[gaps["measure"].isin(measures) | ours])


def _lower_entropy(results: Results) -> Tests:
    gaps = gap_rows(results).query("largest")
    controls = select(gaps, part="controls")
    passes = (controls["side"] == "for").groupby(controls["measure"] == GZIP).transform("all")
    if passes.any():
        # One measure has passed, so the other decides only where it goes against the claim.
        gaps.loc[controls.index[~passes & (controls["side"] != "against")], "part"] = "asides"
    return _tests(gaps)


def _with_bounds(gaps: pd.DataFrame, bounds: checks.Bounds) -> Tests:
    """The tests of these gaps, if they must lie within these bounds instead of above zero."""
    rows = gaps.itertuples()
    judged = [gap.check._replace(outcome=checks.outcome(gap, bounds)) for gap in rows]
    return _tests(gaps.assign(check=judged))


def _gzip_courts(results: Results) -> Tests:
    whole = _with_bounds(select(gap_rows(results), measure=GZIP), (SLIGHT, np.inf)).as_run
    return _higher(results, COURT_PAIRS, (GZIP, "compressors"))._replace(as_run=whole)


def _not_language(results: Results) -> Tests:
    gaps = gap_rows(results).query("largest")
    # Language can explain a gap only where there is one.
    keys = ["measure", "per", "unit", "variant", "corpus_b"]
    adjusted = select(gaps, adjusted=True).merge(select(gaps, adjusted=False, side="for")[keys])
    return _tests(adjusted)._replace(as_run=_translation(results).as_run)


def _told_apart(results: Results) -> Tests:
    words, shown = (
        analysis.common_sizes(results, SUPREME, CRIMINAL)[-1],
        "robustness/size#sample-ranges",
    )

    def room(measure: str, unit: str, name: str) -> Check:
        a, b = (analysis.samples(results, c, words, unit)[measure] for c in (SUPREME, CRIMINAL))
        test = f"the Supreme Court's lowest sample of {name} minus the BGH's highest"
        return within(measure, test, Estimate(*[a.min() - b.max()] * 3), shown, spec="+.3f")

    found = [
        [room(m, "block", "passages"), room(m, "document", "documents")] for m in (GZIP, *LOCAL)
    ]
    best, *others = sorted(found, key=lambda both: worst(both).outcome != "yes")
    return Tests(_gzip_courts(results).as_run, best, asides=list(chain(*others)))


def _technical(results: Results) -> Tests:
    shares, shown = analysis.technical_shares(results), "findings/two-courts#technical-part"

    def exceeds(row: Any, least: float) -> Check:
        test = f"share in citations and runs of {row.run_words} words"
        test += ", adjusted for language" * row.adjusted + f", against {least:.0%}"
        share = Estimate(row.share, row.low, row.high)
        return within(row.measure, test, share, shown, (least, np.inf), ".0%")

    longest = select(shares, run_words=shares["run_words"].max())
    a_part = worst([exceeds(row, 0) for row in longest.itertuples()])
    readings = [exceeds(row, 0.5) for row in shares.itertuples()]
    outcomes = {reading.outcome for reading in readings}
    found = f"from {shares['share'].min():.0%} to {shares['share'].max():.0%}"
    outcome = outcomes.pop() if len(outcomes) == 1 else "unclear"
    most = Check("Held-out bits", "share of the gap over all definitions", found, outcome, shown)
    return Tests(controls=[most, a_part], held_out=[most], asides=readings)


def _traditions(results: Results) -> Tests:
    measures = {"gzip": GZIP, "Static model": HEADLINE}
    deciding = {"gzip": "controls", "Static model": "held_out", "Adaptive model": "held_out"}
    rows = []
    for (way, dockets), gap in analysis.tradition_gaps(results).stack().dropna().items():
        detail = "" if way in deciding else f"{way.lower()}, "
        test = f"common law − civil law in percentage points, {detail}{dockets.lower()}"
        measure, shown = measures.get(way, "adaptive_bits"), "findings/atlas#tradition-gaps"
        decides = way in deciding and dockets in ("All dockets", "Equal docket")
        check = within(measure, test, gap, shown, spec="+.1f")
        rows.append({"part": deciding[way] if decides else "asides", "check": check})
    return _tests(pd.DataFrame(rows))


def _low_range(results: Results) -> Tests:
    def similar(name: str, ratio: Estimate) -> list[Check]:
        test = f"the BGH's share under 4 bits over the Supreme Court's, {name}"
        shown, bounds = "robustness/size#low-range", (1 / SIMILAR_RATIO, SIMILAR_RATIO)
        # Small samples may have no token that low, and then no ratio.
        return (
            [within(FORMULA, test, ratio, shown, bounds, ".2f")] if np.isfinite(ratio).all() else []
        )

    criminal, supreme = (ecdf(results.tokens(c)[FORMULA], [4])[0] for c in (CRIMINAL, SUPREME))
    whole = similar("whole corpora", Estimate(*[criminal / supreme] * 3))
    return Tests(
        whole, similar("equal size", analysis.share_ratio(results, CRIMINAL, SUPREME, FORMULA, 4))
    )


def _whole_lead(results: Results, a: str, b: str) -> pd.Series:
    first, second = (ecdf(results.tokens(name)[FORMULA]) for name in (a, b))
    return pd.Series(first - second, analysis.GRID)


def _curve_above(results: Results, bgh: str, start: int) -> Tests:
    test = f"the curve of {results.label(bgh)} minus the Supreme Court's"
    lead, shown = _whole_lead(results, bgh, SUPREME), "paper/word-entropy#largest-leads"
    whole = [checks.above(FORMULA, f"{test}, whole corpora", lead.loc[start:], shown)]
    equal, shown = [], "robustness/size#equal-size-leads"
    for measure in LOCAL:
        lead = analysis.curve_lead(results, bgh, SUPREME, measure)
        equal.append(checks.above(measure, f"{test}, equal size", lead.loc[start:], shown))
    return Tests(controls=equal, asides=whole) if bgh == CIVIL else Tests(whole, equal)


def _languages_within(results: Results, measure: str, limit: float, name: str) -> Check:
    apart = analysis.sample_distances(results, GERMAN, ENGLISH, measure)["ks"].mean()
    test = f"German against English at equal size, where {name} is {limit:.3f}"
    shown = "robustness/language#ks-against-twins"
    return condition(measure, test, f"D = {apart:.3f}", apart <= limit, shown)


def _translation(results: Results) -> Tests:
    apart = stats.ks_2samp(*(results.tokens(c)[FORMULA] for c in (GERMAN, ENGLISH))).statistic
    test = "German against English, whole corpora"
    whole = condition(FORMULA, test, f"D = {apart:.3f}", apart <= SIMILAR, _WHOLE_KS)
    return Tests([whole], [_languages_within(results, m, SIMILAR, "the limit") for m in LOCAL])


def _ks_test(results: Results) -> Tests:
    sides, tests = [results.tokens(name)[FORMULA] for name in (GERMAN, ENGLISH)], []
    ways = {"the curves' heights": analysis.ks_as_in_paper, "the tokens": stats.ks_2samp}
    for way, test in ways.items():
        distance, p = test(*sides)
        found = f"D = {distance:.3f}, " + (f"p = {p:.3f}" if p >= 0.001 else "p < 0.001")
        tests.append(condition(FORMULA, f"the test on {way}", found, p >= 0.05, _WHOLE_KS))
    for measure in LOCAL:
        twins = max(
            analysis.sample_distances(results, s, s, measure)["ks"].max() for s in (GERMAN, ENGLISH)
        )
        tests.append(_languages_within(results, measure, twins, "the largest D within a language"))
    return Tests(tests[:1], tests[1:])


def _order(results: Results) -> Tests:
    curves = []
    for a, b in paper.ORDER:
        lead = _whole_lead(results, a, b)
        test = f"the curve of {results.label(a)} against that of {results.label(b)}, whole corpora"
        check = checks.above(FORMULA, test, lead, "paper/language-baseline#strict-order")
        curves.append(check._replace(found=f"behind by up to {max(0, -lead.min()):.2f}"))
    steps = _higher(results, [(b, a) for a, b in paper.ORDER], LOCAL)
    # The first step starts from our small civil corpus.
    return steps._replace(as_run=curves[1:], asides=curves[:1])


def _gzip_translation(results: Results) -> Tests:
    gaps = select(gap_rows(results, [(GERMAN, ENGLISH)]), measure=GZIP, largest=True)
    return _with_bounds(gaps, (-SLIGHT, SLIGHT))


def _trends(results: Results) -> dict[str, Check]:
    documents = results.documents(SUPREME).query("year >= @paper.TREND_START")
    opinions, steps = documents[documents["bytes"] >= analysis.ORDER_BYTES], analysis.LAYOUT_BREAKS
    slopes = {
        "all documents": trend(documents, GZIP),
        "without the short orders": trend(opinions, GZIP),
        "openings of one length": trend(documents, "gzip_ratio_fixed", steps=steps),
        "controlling for length": trend(documents, GZIP, True, steps),
        "controlling for length, without the short orders": trend(opinions, GZIP, True, steps),
    }
    shown = "robustness/time#trend-fits"
    return {
        name: within(GZIP, f"change per decade, {name}", slope, shown, checks.NEGATIVE, "+.4f")
        for name, slope in slopes.items()
    }


def _ratio_falls(results: Results) -> Tests:
    whole, opinions, *_ = _trends(results).values()
    return Tests([whole], [opinions])


def _more_predictable(results: Results) -> Tests:
    whole, _, *controls, opinions = _trends(results).values()
    first, last = analysis.trend_periods(results)

    def change(rows: dict[str, pd.DataFrame], measure: str, shown: str) -> Check:
        gap = analysis.difference(rows[last], rows[first], measure)
        return within(measure, f"{last} minus {first}", gap, shown, checks.NEGATIVE)

    local = [change(analysis.periods(results), m, "robustness/time#period-changes") for m in LOCAL]
    folds = dict(list(results.table("period_bits").groupby("period")))
    held_out = [change(folds, model, "findings/two-courts#by-period") for model in MODELS]
    return Tests([whole], controls, held_out, [opinions, *local])


def _examples(results: Results) -> Tests:
    tests = []
    for corpus, examples in paper.LOW_ENTROPY_EXAMPLES.items():
        # The paper's BGH cloud is not said to be of one branch.
        names = (CRIMINAL, CIVIL) if corpus == CIVIL else (corpus,)
        lowest = pd.concat(results.tokens(name)[FORMULA] for name in names).groupby("token").min()
        for token, bits in lowest.reindex(examples).dropna().items():
            low, shown = bits <= paper.LOW_ENTROPY, "paper/low-entropy-words#named-tokens"
            tests.append(condition(FORMULA, f"“{token}”", f"{bits:.1f} bits", low, shown))
    return Tests(tests)


def _functional(results: Results) -> Tests:
    tests: dict[str, list[Check]] = {FORMULA: [], EXACT: []}
    for corpus, measure in product(paper.CORPORA, LOCAL):
        if excess := analysis.phrase_excess(results.tokens(corpus), measure):
            test = f"{results.label(corpus)}, excess of phrases among the lowest tokens (points)"
            shown = "paper/low-entropy-words#phrase-shares"
            tests[measure].append(within(measure, test, excess, shown, spec="+.0f"))
    return Tests(tests[FORMULA], tests[EXACT])


_BELOW_PARLIAMENT = [(ENGLISH, SUPREME), (GERMAN, CRIMINAL), (GERMAN, CIVIL)]
_by_gzip, _by_local = partial(_higher, measures=(GZIP,)), partial(_higher, measures=LOCAL)
RULES: dict[str, Callable[[Results], Tests]] = {
    "lower-entropy": _lower_entropy,
    "local-courts": partial(_by_local, pairs=COURT_PAIRS),
    "gzip-courts": _gzip_courts,
    "not-language": _not_language,
    "told-apart": _told_apart,
    "technical": _technical,
    "traditions": _traditions,
    "low-range": _low_range,
    "criminal-curve": partial(_curve_above, bgh=CRIMINAL, start=4),
    "civil-curve": partial(_curve_above, bgh=CIVIL, start=0),
    "translation": _translation,
    "ks-test": _ks_test,
    "courts-below-parliament": partial(_by_local, pairs=_BELOW_PARLIAMENT),
    "order": _order,
    "gzip-translation": _gzip_translation,
    "gzip-parliament": partial(_by_gzip, pairs=[(GERMAN, SUPREME), (ENGLISH, SUPREME)]),
    "gzip-civil": partial(_by_gzip, pairs=[(c, CIVIL) for c in paper.CORPORA if c != CIVIL]),
    "ratio-falls": _ratio_falls,
    "more-predictable": _more_predictable,
    "examples": _examples,
    "functional": _functional,
}


def claims(results: Results) -> dict[str, Claim]:
    """Every claim by its key, with its tests on these results."""
    texts = tomllib.loads(Path(__file__).with_name("claims.toml").read_text("utf-8"))
    return {
        key: Claim(RULES[key](results) if key in RULES else Tests(), **text)
        for key, text in texts.items()
    }


def scorecard(results: Results) -> pd.DataFrame:
    """`claims.csv`: a row for each claim."""
    return pd.DataFrame(claim.row(key) for key, claim in claims(results).items())
