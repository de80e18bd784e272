"""Every claim's rule can say yes and no, and the verdicts follow from the tests."""

import json
from functools import cache

import numpy as np
import pandas as pd
import pytest
from scipy.stats import norm

from legal_entropy_utils.analysis import Estimate, paper
from legal_entropy_utils.catalogue import LOCAL, VARIANTS
from legal_entropy_utils.locations import PUBLISHED_RESULTS, ROOT
from legal_entropy_utils.publish import claims, gap_table, gaps_figure
from legal_entropy_utils.publish.scorecard import checks, verdicts
from legal_entropy_utils.publish.scorecard.rules import RULES, SLIGHT, scorecard
from legal_entropy_utils.publish.scorecard.verdicts import Check, Claim, on_side
from legal_entropy_utils.study.results import Results

PUBLISHED = Results(PUBLISHED_RESULTS)
NAMED = [token for tokens in paper.LOW_ENTROPY_EXAMPLES.values() for token in tokens]
stored = cache(PUBLISHED.table)
published_claims = cache(lambda: claims(PUBLISHED))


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
            case "period_bits":
                bits -= self.side * rows["period"].str[:4].astype(int) / 100
            case "token_kinds":
                # The gap lies in the repeated passages alone, or is the same in all tokens.
                share = rows.groupby(["corpus", "fold"])["repeated"].transform("mean")
                bits = bits * rows["repeated"] / share if self.side > 0 else 20 - bits
                return rows.assign(bits=bits, characters=1)
            case "histograms":
                shares = (np.diff(norm.cdf(np.arange(201) / 10, mean)) for mean in bits.round())
                return rows.assign(counts=[" ".join(map("{:.0f}".format, 1e4 * s)) for s in shares])
            case "courts":
                return rows
            case "court_folds":
                traditions = stored("courts").set_index("corpus")["tradition"]
                bits = (
                    5 + noise + self.side * rows["corpus"].map(traditions == "common law").eq(True)
                )
                sizes = rows.filter(regex="(test|fresh)_words|characters")
                return rows.assign(bits=bits, fresh_bits=bits, **dict.fromkeys(sizes, 1))
        if "test_words" in rows:
            rows["characters"] = rows["test_words"]
            bits *= rows["characters"]
        measures = rows.filter(regex="^(mean_)?entropy_|^gzip_ratio|^(ppmd_)?bits$")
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


def answers(world, key):
    tests = RULES[key](WORLDS[world])
    return tests.reproduces.outcome, tests.survives.outcome


def expected(key, answer):
    """The paper ran no test of two claims, and we have no control for a third."""
    reproduces = "not tested" if key in ("technical", "traditions") else answer
    return reproduces, "not tested" if key == "examples" else answer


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
        ([], ["unclear"], "cannot be tested on this data"),
        ([], [], "cannot be tested on this data"),
    ],
)
def test_two_verdicts_add_up_to_one_whatever_the_asides_say(as_run, controls, verdict):
    groups = ([Check("", "", one, "") for one in group] for group in (as_run, controls, ["no"]))
    assert verdicts.Tests(*groups).verdict == verdict


def test_the_number_and_the_link_are_those_of_the_test_that_decided():
    passed, failed = Check("A", "+1", "yes", "paper/a#one"), Check("B", "−2", "no", "paper/b#two")
    row = Claim(verdicts.Tests([passed], [passed, failed]), "", "", "", "").row("key")
    assert (row["reproduces"], row["survives"]) == ("yes", "no")
    assert (row["replicated"], row["evidence"]) == ("B: −2", "notebooks/paper/b.html#two")


def test_an_interval_decides_only_if_it_excludes_zero():
    assert on_side("", Estimate(2, 1, 3), "", ".0f", "", 1)[1:3] == ("+2 (+1 to +3)", "yes")
    assert on_side("", Estimate(2, 1, 3), "", ".0f", "", -1).outcome == "no"
    assert on_side("", Estimate(2, -1, 5), "", ".0f", "", 1).outcome == "unclear"


def test_the_table_has_the_columns_of_version_1_and_a_full_row_for_each_claim():
    card = scorecard(PUBLISHED)
    first = ["claim", "paper", "replicated", "verdict", "section", "rule", "checks", "note", "key"]
    assert list(card) == [*first, "reproduces", "survives", "evidence"]
    assert set(card["key"]) - set(RULES) == {"diversity", "statutes"}
    assert set(RULES) <= set(card["key"])
    assert (card.drop(columns=["checks", "note"]) != "").all(axis=None)
    assert not card.stack().str.contains(r"\bnan\b").any()


def test_the_rules_in_words_have_the_thresholds_of_the_code():
    rules = {key: claim.rule for key, claim in published_claims().items()}
    assert f" {checks.SIMILAR} apart" in rules["translation"]
    assert f" {paper.LEEWAY} above" in rules["criminal-curve"]
    assert f" {SLIGHT} above" in rules["gzip-courts"]


def test_every_test_links_to_a_figure_or_table_that_a_chapter_has():
    groups = (group for claim in published_claims().values() for group in claim.tests)
    for link in {check.evidence for group in groups for check in group}:
        page, name = link.split("#")
        cells = json.loads((ROOT / "notebooks" / f"{page}.ipynb").read_bytes())["cells"]
        assert any(f'name="{name}"' in "".join(cell["source"]) for cell in cells), link


def test_the_figure_has_every_stored_comparison_and_every_variant_of_the_method():
    gaps = gap_table(PUBLISHED)
    own = PUBLISHED.comparisons.query("corpus_a == 'scotus' and corpus_b.str.startswith('bgh')")
    for row in own[own["measure"].isin([*LOCAL, "gzip_ratio"])].itertuples():
        drawn = gaps.query("measure == @row.measure and court == @row.corpus_b")["difference"]
        assert np.isclose(drawn, row.difference, atol=1e-6).any(), row
    assert {variant.label.lower() for variant in VARIANTS.values()} <= set(gaps["variant"])
    lines = gaps_figure(gaps).axes[0].lines
    points = np.concatenate([line.get_xdata() for line in lines if line.get_marker() != "None"])
    assert sorted(points) == pytest.approx(sorted(100 * gaps["difference"] / gaps["level"]))
