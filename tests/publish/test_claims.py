"""Every claim's rule can say yes and no, and the verdicts follow from the tests."""

from functools import cache

import numpy as np
import pandas as pd
import pytest
from scipy.stats import norm

from legal_entropy_utils.analysis import Estimate, paper
from legal_entropy_utils.catalogue import LOCAL
from legal_entropy_utils.locations import PUBLISHED_RESULTS
from legal_entropy_utils.publish import chapter
from legal_entropy_utils.study.results import Results

rules, atlas = chapter("findings/scorecard"), chapter("findings/atlas")
RULES, Check = rules.RULES, rules.Check
PUBLISHED = Results(PUBLISHED_RESULTS)
NAMED = [token for tokens in paper.LOW_ENTROPY_EXAMPLES.values() for token in tokens]
stored = cache(PUBLISHED.table)
published_claims = cache(lambda: rules.claims(PUBLISHED))


class World(Results):
    """The published tables' rows, filled with synthetic values.

    `bits` is each corpus's level on every measure, in the paper's order of corpora. With a `side`
    of 1 all else is as the paper says, and with -1 it is the other way round.
    """

    def __init__(self, bits, side):
        super().__init__(PUBLISHED_RESULTS)
        self.bits, self.side = dict(zip(paper.CORPORA, bits, strict=True)), side

    def table(self, name):
        rows = stored(name.replace("europarl-de/", "europarl-en/")).copy()
        noise = np.random.default_rng(0).normal(0, 1e-4, len(rows))
        corpus, _, kind = name.rpartition("/")
        bits = self.bits[corpus] if corpus else rows["corpus"].map(self.bits) + noise
        match kind:
            case "tokens":
                return self._tokens(
                    rows, bits, 4 if (corpus, self.side) == ("europarl-en", -1) else 1
                )
            case "documents":
                years = pd.to_numeric(rows["date"].str[:4])
                bits = noise - self.side * years.fillna(0) / 100
            case "replicates":
                bits -= self.side * rows["first_year"].fillna(0) / 100
                bits -= self.side * rows.eval("variant == 'masked' and corpus == 'scotus'") / 2
            case "periods":
                bits -= self.side * rows["period"].str[:4].astype(int) / 100
            case "token_kinds":
                # The gap lies in the repeated passages alone, or is the same in all tokens.
                if self.side > 0:
                    bits = bits * (rows["longest_repeat"] >= 8)
                return rows.assign(bits=bits, adaptive_bits=bits, characters=1)
            case "histograms":
                shares = (np.diff(norm.cdf(np.arange(201) / 10, mean)) for mean in bits.round())
                counts = (1e4 * share + 50 * (np.arange(200) == 5) for share in shares)
                return rows.assign(counts=[" ".join(map("{:.0f}".format, c)) for c in counts])
        if "test_words" in rows:
            rows["characters"] = rows["test_words"]
            bits *= rows["characters"]
        measures = rows.filter(regex="^(mean_)?entropy_|^gzip_ratio|^(ppmd_|adaptive_)?bits$")
        return rows.assign(**{name: bits.where(rows[name].notna()) for name in measures})

    def _tokens(self, rows, mean, spread):
        """A normal curve with a few tokens under one bit. Phrases are the lowest or the highest."""
        rank = rows["token"].str.contains("_") + 2 * rows["token"].isin(NAMED)
        rows = rows.iloc[np.argsort(-self.side * rank, kind="stable")]
        shares = (np.arange(len(rows)) + 0.5) / len(rows)
        bits = np.where(shares < 0.005, 0.5, norm.ppf(shares, mean, spread))
        return rows.assign(**dict.fromkeys(LOCAL, bits))


WORLDS = {
    "as the paper says": World([8, 10, 12, 14, 14], 1),
    "the other way round": World([12, 7, 5, 3, 4], -1),
    "courts alike": World([10, 10, 10, 14, 14], 1),
    "German is easier": World([8, 10, 12, 8, 14], 1),
}
REFUTED_BY = {"told-apart": "courts alike", "not-language": "German is easier"}


@pytest.fixture(autouse=True)
def traditions_as_in_the_world(monkeypatch):
    measured = atlas.tradition_gaps

    def gaps(results):
        if not isinstance(results, World):
            return measured(results)
        side = results.side
        return measured(PUBLISHED).map(lambda _: Estimate(5 * side, 5 * side - 1, 5 * side + 1))

    monkeypatch.setattr(atlas, "tradition_gaps", gaps)


def answers(world, key):
    tests = RULES[key](WORLDS[world])
    if tests.held_out:
        assert tests.by_held_out_bits.outcome == tests.survives.outcome
    return tests.reproduces.outcome, tests.survives.outcome


def expected(key, answer):
    """Three claims have no test of the paper that we can repeat, and one has no control."""
    reproduces = "not tested" if key in ("technical", "traditions", "civil-curve") else answer
    return reproduces, "not tested" if key == "examples" else answer


# There, all the lowest tokens are phrases, and SciPy warns of a variance of zero.
@pytest.mark.filterwarnings("ignore:Precision loss")
@pytest.mark.parametrize("key", RULES)
def test_a_claim_gets_yes_where_the_paper_is_right(key):
    assert answers("as the paper says", key) == expected(key, "yes")


@pytest.mark.parametrize("key", sorted(RULES, key=REFUTED_BY.__contains__))
def test_a_claim_gets_no_where_the_paper_is_wrong(key):
    assert answers(REFUTED_BY.get(key, "the other way round"), key) == expected(key, "no")


@pytest.mark.parametrize(
    ("as_run", "controls", "verdict"),
    [
        (["yes"], ["yes", "yes"], "holds"),
        ([], ["yes"], "holds"),
        (["yes", "no"], ["yes"], "holds in part"),
        (["yes"], ["yes", "unclear"], "holds in part"),
        (["yes"], ["yes"] * 9 + ["unclear", "no"], "does not hold"),
        (["no"], ["unclear"], "does not hold"),
        (["no"], [], "does not hold"),
        ([], ["no", "yes"], "does not hold"),
        (["unclear"], ["yes"], "holds in part"),
        ([], ["yes", "unclear"], "holds in part"),
        ([], ["unclear"], "cannot be tested on this data"),
        ([], [], "cannot be tested on this data"),
    ],
)
def test_two_verdicts_add_up_to_one_whatever_other_measures_say(as_run, controls, verdict):
    groups = (as_run, controls, ["no"], ["no"])
    groups = ([Check("", "", "", one, "") for one in group] for group in groups)
    assert rules.Tests(*groups).verdict == verdict


def test_the_number_and_the_link_are_those_of_the_test_that_decided():
    passed = Check("gzip", "A", "+1", "yes", "paper/a#one")
    failed = Check("gzip", "B", "−2", "no", "paper/b#two")
    row = rules.csv_row("key", rules.Claim(rules.Tests([passed], [passed, failed]), "", "", "", ""))
    assert (row["reproduces"], row["survives"]) == ("yes", "no")
    assert (row["replicated"], row["evidence"]) == ("gzip, B: −2", "notebooks/paper/b.html#two")


def test_an_interval_decides_only_if_it_excludes_zero():
    def check(gap, side):
        bounds = rules.POSITIVE if side > 0 else rules.NEGATIVE
        return rules.within("gzip_ratio", "", gap, "", bounds, "+.0f")

    assert check(Estimate(2, 1, 3), 1)[2:4] == ("+2 (+1 to +3)", "yes")
    assert check(Estimate(2, 1, 3), -1).outcome == "no"
    assert check(Estimate(2, -1, 5), 1).outcome == "unclear"


def test_a_value_with_no_interval_is_judged_as_it_stands():
    assert rules.within("gzip_ratio", "", Estimate(2), "", spec="+.0f")[2:4] == ("+2", "yes")
    assert rules.within("gzip_ratio", "", Estimate(-2), "").outcome == "no"


def test_our_measure_does_not_decide_a_claim_about_the_papers():
    world = World([8, 10, 12, 14, 14], 1)
    table, reversed_table = world.table, WORLDS["the other way round"].table
    folds = ("learning_curves", "held_out")
    world.table = lambda name: reversed_table(name) if name in folds else table(name)
    tests = RULES["courts-below-parliament"](world)
    assert (tests.verdict, tests.by_held_out_bits.outcome) == ("holds", "no")


@pytest.mark.parametrize(
    ("gzip", "local", "survives"),
    [
        ("for", "unclear", "yes"),
        ("unclear", "for", "yes"),
        ("for", "against", "no"),
        ("unclear", "unclear", "unclear"),
    ],
)
def test_the_main_claim_needs_one_measure_for_it_and_none_against(
    monkeypatch, gzip, local, survives
):
    outcomes = {"for": "yes", "unclear": "unclear", "against": "no"}
    rows = pd.DataFrame({"measure": ["gzip_ratio", LOCAL[0]], "side": [gzip, local]})
    rows["check"] = [Check("", "", "", outcomes[side], "") for side in rows["side"]]
    monkeypatch.setattr(rules, "gap_rows", lambda _: rows.assign(part="controls", largest=True))
    assert RULES["lower-entropy"](None).survives.outcome == survives


def test_technical_language_is_unclear_if_the_length_of_a_phrase_decides(monkeypatch):
    shares = pd.DataFrame({"run_words": [8, 3], "share": [0.3, 0.7]})
    shares = shares.assign(low=[0.2, 0.6], high=[0.4, 0.8], measure="adaptive_bits", adjusted=False)
    monkeypatch.setattr(chapter("findings/two-courts"), "technical_shares", lambda _: shares)
    tests = RULES["technical"](None)
    assert (tests.survives.outcome, tests.verdict) == ("unclear", "holds in part")


def test_a_conclusion_by_held_out_bits_needs_both_models():
    for claim in published_claims().values():
        models = {check.measure for check in claim.tests.held_out}
        assert len(models) in (0, 2) or models == {"Held-out bits"}, claim.claim


def test_the_table_has_the_columns_of_version_1_and_a_full_row_for_each_claim():
    card = rules.scorecard(published_claims())
    first = ["claim", "paper", "replicated", "verdict", "section", "rule", "checks", "note", "key"]
    assert list(card) == [*first, "reproduces", "survives", "evidence"]
    assert set(card["key"]) - set(RULES) == {"diversity", "statutes"}
    assert set(RULES) <= set(card["key"])
    assert (card.drop(columns=["checks", "note"]) != "").all(axis=None)
    assert not card.stack().str.contains(r"\bnan\b").any()


def test_the_rules_in_words_have_the_thresholds_of_the_code():
    worded = {key: claim.rule for key, claim in published_claims().items()}
    assert f" {rules.SIMILAR} apart" in worded["translation"]
    assert f"factor of {rules.SIMILAR_RATIO} " in worded["low-range"]
    assert f" {paper.LEEWAY} above" in worded["criminal-curve"]
    assert f" {rules.SLIGHT} above" in worded["gzip-courts"]
