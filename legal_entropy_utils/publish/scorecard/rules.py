"""The scorecard: each empirical claim of the paper's sections 4 and 5, with its rule and checks.

The rules follow the paper's wording. Where it gives no threshold, its own numbers set one.
"""

from collections.abc import Iterator
from functools import cached_property
from itertools import product

import numpy as np
import pandas as pd
from scipy.stats import ks_2samp

from legal_entropy_utils.analysis import paper
from legal_entropy_utils.analysis.comparisons import Estimate, difference, select
from legal_entropy_utils.analysis.distributions import GRID, binned_ecdfs, ecdf, ks_as_in_paper
from legal_entropy_utils.analysis.trends import ORDER_BYTES, TREND_START, trend
from legal_entropy_utils.catalogue import VARIANTS
from legal_entropy_utils.experiments.equal_size.gaps import adjusted_gap, common_sizes, gap, samples
from legal_entropy_utils.experiments.language_models.cloze_tables import masked_gaps
from legal_entropy_utils.experiments.robustness.distances import sample_distances
from legal_entropy_utils.experiments.robustness.period_samples import periods, trend_periods
from legal_entropy_utils.experiments.robustness.variants import (
    adjusted_gap_under,
    gap_change,
    gap_under,
)
from legal_entropy_utils.publish.scorecard.verdicts import (
    Check,
    Claim,
    by_signs,
    condition,
    interval,
    on_side,
    signed,
)
from legal_entropy_utils.publish.wording import PHRASES, civil_note
from legal_entropy_utils.study.results import Results

SUPREME, CRIMINAL, CIVIL = "scotus", "bgh-criminal", "bgh-civil"
ENGLISH, GERMAN = "europarl-en", "europarl-de"
CHAMBERS = (CRIMINAL, CIVIL)
PAPER, EXACT, GZIP = "entropy_paper", "entropy_exact", "gzip_ratio"
LOCAL = (PAPER, EXACT)
NAMES = {measure: phrase.removeprefix("the ") for measure, phrase in PHRASES.items()}

# The paper calls two curves very similar that lie about 0.06 apart. We round that up.
SIMILAR = 0.1
# Its figures can be read to about this share of the vocabulary, so a smaller dip is no crossing.
LEEWAY = 0.01
# Table 2's gap between EuroParl English and the Supreme Court, which the paper calls slight.
SLIGHT = round(paper.TABLE_2[ENGLISH] - paper.TABLE_2[SUPREME], 3)
# Hardly any token is under one bit on the exact measure, so there "lowest" is this share.
LOWEST = 0.05


def scorecard(results: Results) -> pd.DataFrame:
    """A row for each claim: the paper's evidence, ours, and the verdict with its rule."""
    return pd.DataFrame(
        {
            "claim": claim.claim,
            "paper": claim.paper,
            "replicated": claim.replicated,
            "verdict": claim.verdict,
            "section": claim.section,
            "rule": claim.rule,
            "checks": " | ".join(f"{c.test}: {c.found} [{c.outcome}]" for c in claim.checks),
            "note": claim.note,
            "key": claim.key,
        }
        for claim in claims(results)
    )


def claims(results: Results) -> list[Claim]:
    """All claims, in the paper's order."""
    evidence = _Evidence(results)
    sections = (_curves, _baseline, _compression, _time, _low_entropy, _conclusions)
    return [_with_size(claim, results) for section in sections for claim in section(evidence)]


def _with_size(claim: Claim, results: Results) -> Claim:
    """A claim that is checked on the civil corpus says how much of the paper's that is."""
    if not any(results.label(CIVIL) in check.test for check in claim.checks):
        return claim
    return claim._replace(note=f"{claim.note} {civil_note(results)}".strip())


class _Evidence:
    """The kinds of check that several claims share."""

    def __init__(self, results: Results) -> None:
        self.results, self.label = results, results.label
        self.tokens = {name: results.tokens(name) for name in paper.CORPORA}
        self.ratios = results.summary[GZIP]

    @cached_property
    def histograms(self) -> pd.DataFrame:
        return select(self.results.table("histograms"), experiment="size")

    @cached_property
    def masked(self) -> pd.DataFrame:
        return select(masked_gaps(self.results), measure="entropy")

    def lead(self, a: str, b: str, measure: str = PAPER, whole: bool = True) -> pd.Series:
        """The ECDF of `a` minus that of `b`, by bits: whole corpora, or means of equal samples."""
        if whole:
            first, second = (ecdf(self.tokens[name][measure]) for name in (a, b))
            return pd.Series(first - second, GRID)
        words = common_sizes(self.results, a, b)[-1]
        rows = select(self.histograms, measure=measure, words=words)
        curves = pd.DataFrame(binned_ecdfs(rows["counts"])).groupby(rows["corpus"].to_numpy())
        means = curves.mean()
        return (means.loc[a] - means.loc[b]).rename(lambda column: (column + 1) / 10)

    def views(self, a: str, b: str) -> dict[str, pd.Series]:
        """`lead` as the paper draws it, and at equal size on both measures."""
        equal = {f"Equal size, {NAMES[m]}": self.lead(a, b, m, whole=False) for m in LOCAL}
        return {f"Whole corpora, {NAMES[PAPER]}": self.lead(a, b), **equal}

    def higher(self, a: str, b: str, measure: str) -> Check:
        """At equal size."""
        test = f"{self.label(a)} minus {self.label(b)}, equal size, {NAMES[measure]}"
        return on_side(test, gap(self.results, a, b, measure), *_format(measure))

    def higher_whole(self, a: str, b: str, measure: str, by: float = 0) -> Check:
        """On the whole corpora, which give one number each and no interval."""
        values = self.results.summary[measure if measure == GZIP else f"mean_{measure}"]
        apart, (spec, unit) = values[a] - values[b], _format(measure)
        test = f"{self.label(a)} minus {self.label(b)}, whole corpora, {NAMES[measure]}"
        return condition(test, f"{signed(apart, spec)} {unit}".strip(), apart > by)

    def adjusted(self, bgh: str, measure: str) -> Check:
        test = f"Adjusted gap to {self.label(bgh)}, {NAMES[measure]}"
        return on_side(test, adjusted_gap(self.results, SUPREME, bgh, measure), *_format(measure))

    def masked_model(self, bgh: str) -> Check:
        """Adjusted for language, and in every unit, since none is neutral between languages."""
        rows = select(self.masked, corpus_b=bgh, adjusted=True).set_index("per")
        gaps = {per: Estimate(*row) for per, row in rows[list(Estimate._fields)].iterrows()}
        found = "; ".join(interval(one, ".2f", f"bits per {per}") for per, one in gaps.items())
        test = f"Adjusted gap to {self.label(bgh)}, masked model's entropy"
        return Check(test, found, by_signs([one.sign for one in gaps.values()]))


def _format(measure: str) -> tuple[str, str]:
    return (".3f", "") if measure == GZIP else (".2f", "bits")


def _close(test: str, lead: pd.Series) -> Check:
    apart = lead.abs().max()
    return condition(test, f"at most {apart:.3f} apart", apart <= SIMILAR)


def _above(test: str, lead: pd.Series) -> Check:
    # Rounded, or 0.04 - 0.05 would be below -0.01.
    least, most = round(lead.min(), 9), round(lead.max(), 9)
    found = f"from {signed(least, 'z.2f')} to {signed(most, 'z.2f')}"
    return condition(test, found, least >= -LEEWAY and most > LEEWAY)


def _by_corpus(values: pd.Series, evidence: _Evidence, names: tuple[str, ...], spec: str) -> str:
    return ", ".join(f"{evidence.label(name)} {values[name]:{spec}}" for name in names)


def _curves(evidence: _Evidence) -> Iterator[Claim]:
    read = paper.ECDF - paper.ECDF.loc[SUPREME]
    views = evidence.views(CRIMINAL, SUPREME)
    # The exact measure has next to no token in this range, and could not fail.
    checks = [_close(test, lead.loc[:4]) for test, lead in list(views.items())[:2]]
    yield Claim(
        "low-range",
        "4.1",
        "Up to 4 bits, the criminal senates and the Supreme Court are similar.",
        f"Curves about {read.loc[CRIMINAL, :4].abs().max():.2f} apart (read off Figure 1)",
        f"Curves {checks[0].found}",
        f"Up to 4 bits, the two cumulative curves are at most {SIMILAR} apart.",
        checks,
    )
    for key, bgh, start, wording in [
        ("criminal-curve", CRIMINAL, 4, "From 4 bits on, the criminal senates' curve is"),
        ("civil-curve", CIVIL, 0, "At every entropy, the civil senates' curve is"),
    ]:
        views = evidence.views(bgh, SUPREME)
        name = evidence.label(bgh)
        checks = [_above(f"{test}, {name}", lead.loc[start:]) for test, lead in views.items()]
        yield Claim(
            key,
            "4.1",
            f"{wording} above the Supreme Court's.",
            f"BGH minus Supreme Court: {_above('', read.loc[bgh, start:]).found} "
            "(read off Figure 1)",
            f"BGH minus Supreme Court: {checks[0].found}",
            f"From {start} bits on, the BGH's cumulative curve is somewhere more than {LEEWAY} "
            "above the Supreme Court's, and nowhere more than that below it.",
            checks,
        )


def _baseline(evidence: _Evidence) -> Iterator[Claim]:
    results = evidence.results
    checks = [_close(test, lead) for test, lead in evidence.views(GERMAN, ENGLISH).items()]
    yield Claim(
        "translation",
        "4.2",
        "A text and its translation have nearly the same distribution of local entropy.",
        f"EuroParl's two curves about {paper.EUROPARL_APART:.2f} apart (read off Figure 2)",
        f"Curves {checks[0].found}",
        f"The cumulative curves of EuroParl's two sides are at most {SIMILAR} apart.",
        checks,
    )
    sides = [evidence.tokens[name][PAPER] for name in (GERMAN, ENGLISH)]
    distance, p_value = ks_as_in_paper(*sides)
    defined = ks_2samp(*sides, method="asymp")
    checks = [
        condition("On the curves' heights", _ks(distance, p_value), p_value >= 0.05),
        condition("On the vocabularies", _ks(defined[0], defined[1]), defined[1] >= 0.05),
        *(_within_baseline(results, measure) for measure in LOCAL),
    ]
    yield Claim(
        "ks-test",
        "4.2",
        "A Kolmogorov–Smirnov test cannot tell EuroParl's two sides apart.",
        _ks(paper.KS_DISTANCE, paper.KS_P_VALUE),
        f"{checks[0].found} on the curves' heights; {checks[1].found} on the vocabularies",
        "The test gives p ≥ 0.05, both as the paper seems to have run it and as it is defined. At "
        "equal size, the mean distance between the languages is no more than the largest between "
        "two samples of one language.",
        checks,
    )
    means = results.summary[f"mean_{PAPER}"]
    pairs = [(ENGLISH, SUPREME), (GERMAN, CRIMINAL), (GERMAN, CIVIL)]
    yield Claim(
        "courts-below-parliament",
        "4.2",
        "The courts have lower local entropy than the parliament in the same language.",
        "Every court's curve above EuroParl's (Figure 2)",
        f"Mean bits: {_by_corpus(means, evidence, tuple(paper.CORPORA), '.2f')}",
        "EuroParl's mean minus the court's is above zero for each court: on the whole corpora, and "
        "at equal size on both measures.",
        [evidence.higher_whole(*pair, PAPER) for pair in pairs]
        + [evidence.higher(*pair, measure) for measure, pair in product(LOCAL, pairs)],
    )
    checks = [
        _above(f"Curve of {evidence.label(a)} minus {evidence.label(b)}", evidence.lead(a, b))
        for a, b in paper.ORDER
    ]
    drawn = [_above("", paper.ECDF.loc[a] - paper.ECDF.loc[b]) for a, b in paper.ORDER]
    yield Claim(
        "order",
        "4.2",
        "The order is strict: civil senates, criminal senates, Supreme Court, EuroParl.",
        f"{_passed(drawn)} steps without a crossing (read off Figure 2)",
        f"{_passed(checks)} steps without a crossing",
        "At each step, the lower corpus's curve lies above the next one's on the whole corpora "
        f"(with {LEEWAY} of leeway), and its exact mean is lower at equal size.",
        checks + [evidence.higher(b, a, EXACT) for a, b in paper.ORDER],
    )


def _passed(checks: list[Check]) -> str:
    tested = [check.outcome for check in checks if check.outcome != "no data"]
    return f"{tested.count('passes')} of {len(tested)}"


def _ks(distance: float, p_value: float) -> str:
    return f"D = {distance:.3f}, " + (f"p = {p_value:.3f}" if p_value >= 0.001 else "p < 0.001")


def _within_baseline(results: Results, measure: str) -> Check:
    test = f"Against two samples of one language, {NAMES[measure]}"
    within = pd.concat(sample_distances(results, s, s, measure)["ks"] for s in (GERMAN, ENGLISH))
    if within.empty:
        return Check(test, "no disjoint samples at this size", "no data")
    between = sample_distances(results, GERMAN, ENGLISH, measure, disjoint=True)["ks"].mean()
    found = f"D = {between:.3f}, against at most {within.max():.3f}"
    return condition(test, found, between <= within.max())


def _compression(evidence: _Evidence) -> Iterator[Claim]:
    def ratios(*names: str) -> tuple[str, str]:
        theirs, ours = (
            _by_corpus(t, evidence, names, ".3f") for t in (paper.TABLE_2, evidence.ratios)
        )
        return theirs, ours

    def both_ways(*pairs: tuple[str, str], by: float = 0) -> list[Check]:
        whole = [evidence.higher_whole(*pair, GZIP, by) for pair in pairs]
        return whole + [evidence.higher(*pair, GZIP) for pair in pairs]

    whole = evidence.ratios[GERMAN] - evidence.ratios[ENGLISH]
    equal = gap(evidence.results, GERMAN, ENGLISH, GZIP)
    inside = max(-equal.low, equal.high) < SLIGHT
    outside = max(equal.low, -equal.high) >= SLIGHT
    yield Claim(
        "gzip-translation",
        "4.3",
        "EuroParl's two sides compress almost identically.",
        *ratios(GERMAN, ENGLISH),
        f"German minus English is within ±{SLIGHT}, a difference that the paper calls slight.",
        [
            condition("Whole corpora", signed(whole, ".3f"), abs(whole) < SLIGHT),
            Check("Equal size", interval(equal, ".3f"), by_signs([int(inside) - int(outside)])),
        ],
    )
    yield Claim(
        "gzip-parliament",
        "4.3",
        "EuroParl compresses least, and the Supreme Court comes next.",
        *ratios(GERMAN, ENGLISH, SUPREME),
        "Each side of EuroParl has a higher ratio than the Supreme Court, whole and at equal size.",
        both_ways((GERMAN, SUPREME), (ENGLISH, SUPREME)),
        "An equal-size sample is made of scattered blocks, so gzip finds less of what a long "
        "document repeats.",
    )
    yield Claim(
        "diversity",
        "4.3",
        "EuroParl's higher ratio probably reflects its wider range of issues.",
        "An interpretation",
        "Not measured",
        "A test needs debates and decisions that are matched by topic.",
    )
    yield Claim(
        "gzip-courts",
        "4.3, 5",
        "The BGH's texts compress substantially better than the Supreme Court's.",
        *ratios(SUPREME, *CHAMBERS),
        f"The Supreme Court's ratio is more than {SLIGHT} above each BGH corpus's. The gap stays "
        "above zero at equal size, and after the adjustment for language.",
        both_ways((SUPREME, CRIMINAL), (SUPREME, CIVIL), by=SLIGHT)
        + [evidence.adjusted(bgh, GZIP) for bgh in CHAMBERS],
    )
    yield Claim(
        "gzip-civil",
        "4.3",
        "The civil senates compress best of all.",
        *ratios(CIVIL, CRIMINAL),
        "The lowest ratio among the other corpora is above the civil senates', whole and at equal "
        "size.",
        both_ways((str(evidence.ratios[paper.TABLE_2.index].drop(CIVIL).idxmin()), CIVIL)),
    )


def _time(evidence: _Evidence) -> Iterator[Claim]:
    documents = evidence.results.documents(SUPREME)
    decades = documents.groupby(documents["year"] // 10 * 10)[GZIP].mean()

    def falls(test: str, column: str, **held: bool) -> Check:
        return on_side(test, trend(documents, column, **held), ".4f", "a decade", side=-1)

    def by_decade(ratios: dict[int, float] | pd.Series) -> str:
        return ", ".join(f"{ratios.get(d, np.nan):.2f} in the {d}s" for d in paper.FIGURE_3)

    raw = falls("Whole documents", GZIP)
    opinions = documents[documents["bytes"] >= ORDER_BYTES]

    def without_orders(**held: bool) -> str:
        found = interval(trend(opinions, GZIP, **held), ".4f", "a decade")
        return f"Without the short orders, under {ORDER_BYTES:,} bytes, this trend is {found}."

    yield Claim(
        "ratio-falls",
        "4.3",
        "The gzip ratio of Supreme Court documents has fallen since the 1950s.",
        f"About {by_decade(paper.FIGURE_3)} (read off Figure 3)",
        f"Trend since {TREND_START}: {raw.found}; {by_decade(decades)}",
        f"The trend of the documents' ratios from {TREND_START} on is below zero.",
        [raw],
        f"Our source's mix of documents changes over the years. {without_orders()}",
    )
    rows, (first, last) = periods(evidence.results), trend_periods(evidence.results)
    checks = [
        falls("Prefixes of one length", "gzip_ratio_fixed", layouts=True),
        falls("Regression on log length", GZIP, length=True, layouts=True),
    ]
    for measure in LOCAL:
        change = difference(rows[last], rows[first], measure)
        test = f"{last} minus {first}, {NAMES[measure]}"
        checks.append(on_side(test, change, *_format(measure), side=-1))
    yield Claim(
        "more-predictable",
        "4.3",
        "The Supreme Court's writing has become more predictable and standardised.",
        "Inferred from Figure 3",
        f"Trend on prefixes of one length: {checks[0].found}; by regression: {checks[1].found}",
        f"The trend from {TREND_START} on is still below zero with length held fixed, and with a "
        "step allowed at each change of the source's layout. Local entropy falls too, at equal "
        "size.",
        checks,
        "The regression depends on which documents it is given. "
        + without_orders(length=True, layouts=True),
    )
    yield Claim(
        "statutes",
        "4.3",
        "The growth of statute law may have brought a code-like style, as used in Germany and "
        "France before.",
        "An interpretation",
        "Not measured",
        "A test needs opinions labelled by their kind of law, and older German and French ones.",
    )


def _low_entropy(evidence: _Evidence) -> Iterator[Claim]:
    checks = []
    for corpus, examples in paper.LOW_ENTROPY_EXAMPLES.items():
        # The paper's BGH cloud is not said to be of one branch.
        names = CHAMBERS if corpus in CHAMBERS else (corpus,)
        entropies = pd.concat(evidence.tokens[name][PAPER] for name in names)
        for token in examples:
            bits = entropies[entropies.index == token].min()
            if np.isnan(bits):
                checks.append(Check(f"“{token}”", "not a token of our vocabulary", "no data"))
            else:
                checks.append(
                    condition(f"“{token}”", f"{bits:.2f} bits", bits <= paper.LOW_ENTROPY)
                )
    yield Claim(
        "examples",
        "4.4",
        "Technical terms such as “qualified immunity” have an entropy of 1 bit or less.",
        f"{len(checks)} tokens named",
        f"Of those that our vocabularies have, {_passed(checks)} are that low",
        "Each named token that our vocabulary has is at or under 1 bit on the paper's formula.",
        checks,
        "One token's value depends on the corpus, the seed and the labels of the model's tree.",
    )
    checks = []
    for measure, (corpus, tokens) in product(LOCAL, evidence.tokens.items()):
        test = f"{evidence.label(corpus)}, {NAMES[measure]}"
        cut = paper.LOW_ENTROPY if measure == PAPER else tokens[measure].quantile(LOWEST)
        low, phrase = tokens[measure] <= cut, tokens.index.str.contains("_")
        if low.any():
            among, overall = phrase[low].mean(), phrase.mean()
            found = f"{among:.0%} of {low.sum():,}, against {overall:.0%} of all"
            checks.append(condition(test, found, among > overall))
        else:
            checks.append(Check(test, "no token is that low", "no data"))
    yield Claim(
        "functional",
        "4.4",
        "The tokens of lowest entropy are recurring, functional phrases.",
        "Word clouds (Figure 4)",
        f"More phrases among the lowest tokens in {_passed(checks)} checks",
        "Joined phrases are commoner among the lowest tokens than in the whole vocabulary. Lowest "
        f"means at most 1 bit on the paper's formula, and the lowest {LOWEST:.0%} on the exact "
        "measure. Whether a phrase is functional is left to the reader.",
        checks,
    )


def _conclusions(evidence: _Evidence) -> Iterator[Claim]:
    results = evidence.results

    def by_measure(gaps: dict[str, Estimate]) -> str:
        return "; ".join(f"{NAMES[m]} {interval(one, *_format(m))}" for m, one in gaps.items())

    unthinned = {m: adjusted_gap_under(results, "no subsampling", m) for m in LOCAL}
    measured = {m: one for m, one in unthinned.items() if one}
    adjusted = f" Adjusted for language, that becomes: {by_measure(measured)}." if measured else ""
    yield Claim(
        "local-courts",
        "5",
        "The BGH's writing has lower local entropy than the Supreme Court's.",
        "Both BGH curves above the Supreme Court's (Figure 1)",
        f"Gap to {evidence.label(CRIMINAL)} at equal size: "
        + by_measure({m: gap(results, SUPREME, CRIMINAL, m) for m in LOCAL}),
        "The Supreme Court's mean minus each BGH corpus's is above zero: on the whole corpora, and "
        "at equal size on both measures.",
        [evidence.higher_whole(SUPREME, bgh, PAPER) for bgh in CHAMBERS]
        + [evidence.higher(SUPREME, bgh, measure) for bgh, measure in product(CHAMBERS, LOCAL)],
        f"Samples are of blocks of text. With whole documents, the gap to "
        f"{evidence.label(CRIMINAL)} is: "
        f"{by_measure({m: gap(results, SUPREME, CRIMINAL, m, unit='document') for m in LOCAL})}. "
        "Without subsampling of frequent words, it is: "
        f"{by_measure({m: gap_under(results, 'no subsampling', m) for m in LOCAL})}." + adjusted,
    )
    yield Claim(
        "not-language",
        "4.2, 5",
        "The gap in local entropy is not an effect of German against English.",
        "Inferred from EuroParl's similar curves",
        f"Adjusted gap to {evidence.label(CRIMINAL)}: "
        + by_measure({m: adjusted_gap(results, SUPREME, CRIMINAL, m) for m in LOCAL}),
        "(Supreme Court − EuroParl English) − (BGH − EuroParl German) is above zero for each BGH "
        "corpus: on both measures at equal size, and for a masked language model in every unit.",
        [evidence.adjusted(bgh, measure) for bgh, measure in product(CHAMBERS, LOCAL)]
        + [evidence.masked_model(bgh) for bgh in CHAMBERS],
    )
    checks = [_separated(evidence, *case) for case in product(CHAMBERS, NAMES)]
    yield Claim(
        "told-apart",
        "5",
        "Information measures alone can tell the two courts' writing apart.",
        "Figure 1 and Table 2",
        f"No overlap between the courts' samples in {_passed(checks)} checks",
        "At equal size, all samples of the Supreme Court lie to one side of all samples of the "
        "BGH, on each measure.",
        checks,
        "This tells large samples apart, not single decisions, and they also differ in language.",
    )
    checks = [check for measure in LOCAL for check in _technical(results, measure)]
    change = gap_change(results, "masked", EXACT)
    yield Claim(
        "technical",
        "4.4, abstract",
        "The BGH's more frequent use of technical language drives the gap.",
        "Inferred from Figure 4",
        f"Masking citations changes the exact gap by {interval(change, *_format(EXACT))}",
        "Masking citations and abbreviations, the paper's example of a technical style, narrows "
        "the gap. More than half of the gap outlasts each rival: repeated sentences, and a narrow "
        "topic. These are consequences of the claim, and cannot prove it.",
        checks,
        "Citations are only one kind of technical language. No check removes technical terms.",
    )
    yield Claim(
        "traditions",
        "abstract",
        "The two courts are representative of civil law and common law.",
        "One court of each tradition",
        "The same two courts",
        "A test needs several courts of each tradition, and both traditions in one language.",
    )


def _separated(evidence: _Evidence, bgh: str, measure: str) -> Check:
    words, (spec, _) = common_sizes(evidence.results, SUPREME, bgh)[-1], _format(measure)
    a, b = (samples(evidence.results, name, words)[measure] for name in (SUPREME, bgh))
    found = " against ".join(f"{s.min():{spec}} to {s.max():{spec}}" for s in (a, b))
    test = f"{evidence.label(SUPREME)} and {evidence.label(bgh)}, {NAMES[measure]}"
    return condition(test, found, a.min() > b.max() or b.min() > a.max())


def _technical(results: Results, measure: str) -> Iterator[Check]:
    name, baseline = NAMES[measure], gap_under(results, "baseline", measure)
    if baseline.sign <= 0:
        found = interval(baseline, *_format(measure))
        yield Check(f"A gap to explain, {name}", found, by_signs([baseline.sign]))
        return
    change = gap_change(results, "masked", measure)
    yield on_side(
        f"{VARIANTS['masked'].label}, change in the gap, {name}", change, ".2f", "bits", side=-1
    )
    for rival in ("deduplicated", "keyword"):
        beyond = gap_change(results, rival, measure, kept=0.5)
        yield on_side(f"{VARIANTS[rival].label}, gap beyond half, {name}", beyond, ".2f", "bits")
