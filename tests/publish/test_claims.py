"""Verdicts follow their rules, and turn when the measurements do."""

import shutil

import pandas as pd
import pytest

from legal_entropy_utils.analysis.comparisons import Estimate
from legal_entropy_utils.publish.headline import headline_figure
from legal_entropy_utils.publish.scorecard.rules import claims, scorecard
from legal_entropy_utils.publish.scorecard.verdicts import (
    FAILS,
    HOLDS,
    IN_PART,
    UNTESTABLE,
    Check,
    Claim,
    by_signs,
    on_side,
)
from legal_entropy_utils.study.results import Results, load_results, write_table

PUBLISHED = load_results()
MEASURES = ["entropy_paper", "entropy_exact", "gzip_ratio"]
BGH = ["bgh-criminal", "bgh-civil"]


@pytest.fixture
def copy(tmp_path):
    return Results(shutil.copytree(PUBLISHED.folder, tmp_path / "results"))


def edit(results, name, change):
    write_table(change(results.table(name)), results.folder / f"{name}.csv")


def verdicts(results):
    return {claim.key: claim.verdict for claim in claims(Results(results.folder))}


def shift(results, corpora, by):
    """Move these corpora's means, in the summary and in every replicate."""

    def moved(table):
        columns = [name for name in table if name.removeprefix("mean_") in MEASURES]
        table.loc[table["corpus"].isin(corpora), columns] += by
        return table

    edit(results, "summary", moved)
    edit(results, "replicates", moved)


@pytest.mark.parametrize(
    ("outcomes", "verdict"),
    [
        (["passes", "passes"], HOLDS),
        (["passes", "no data"], HOLDS),
        (["passes", "undecided"], IN_PART),
        (["passes", "fails"], IN_PART),
        (["fails", "undecided"], FAILS),
        (["undecided", "no data"], UNTESTABLE),
        ([], UNTESTABLE),
    ],
)
def test_checks_add_up_to_a_verdict(outcomes, verdict):
    checks = [Check("", "", outcome) for outcome in outcomes]
    assert Claim("", "", "", "", "", "", checks).verdict == verdict


def test_an_interval_decides_only_if_it_excludes_zero():
    assert on_side("", Estimate(2, 1, 3), ".0f") == ("", "+2 (+1 to +3)", "passes")
    assert on_side("", Estimate(2, 1, 3), ".0f", side=-1).outcome == "fails"
    assert on_side("", Estimate(2, -1, 5), ".0f").outcome == "undecided"
    assert [by_signs(s) for s in ([1, -1], [1, 0], [-1, 0])] == ["undecided", "undecided", "fails"]


def test_the_scorecard_has_a_full_row_for_each_claim():
    card = scorecard(PUBLISHED)
    assert list(card)[:6] == ["claim", "paper", "replicated", "verdict", "section", "rule"]
    assert card["key"].is_unique
    assert (card.drop(columns=["checks", "note"]) != "").all(axis=None)
    assert not card.stack().str.contains(r"\bnan\b").any()
    assert card["section"].str.match(r"4\.[1-4]|5|abstract").all()


@pytest.mark.parametrize(("by", "verdict"), [(-5, HOLDS), (5, FAILS)])
def test_verdicts_on_the_courts_follow_the_bghs_level(copy, by, verdict):
    shift(copy, BGH, by)
    found = verdicts(copy)
    assert found["local-courts"] == found["gzip-courts"] == verdict
    assert found["told-apart"] == HOLDS


def test_one_branch_on_each_side_holds_in_part(copy):
    shift(copy, ["bgh-criminal"], -5)
    shift(copy, ["bgh-civil"], 5)
    found = verdicts(copy)
    assert (found["local-courts"], found["gzip-civil"]) == (IN_PART, FAILS)


def test_a_gap_that_german_shares_fails_the_adjustment(copy):
    shift(copy, BGH, -5)
    shift(copy, ["europarl-de"], -10)
    found = {claim.key: claim for claim in claims(Results(copy.folder))}
    assert found["local-courts"].verdict == HOLDS
    assert [check.outcome for check in found["not-language"].checks[:4]] == ["fails"] * 4
    assert found["gzip-translation"].verdict == FAILS


def test_swapping_the_courts_reverses_every_check_between_them(copy):
    def outcomes():
        claim = next(c for c in claims(Results(copy.folder)) if c.key == "local-courts")
        return [check.outcome for check in claim.checks if "criminal" in check.test]

    before = outcomes()
    swap = {"corpus": {"scotus": "bgh-criminal", "bgh-criminal": "scotus"}}
    edit(copy, "summary", lambda table: table.replace(swap))
    edit(copy, "replicates", lambda t: t.mask(t["experiment"] == "size", t.replace(swap)))
    opposite = {"passes": "fails", "fails": "passes", "undecided": "undecided"}
    assert set(before) != {"undecided"}
    assert outcomes() == [opposite[outcome] for outcome in before]


@pytest.mark.parametrize(("slope", "verdict"), [(-1, HOLDS), (1, FAILS)])
def test_verdicts_on_time_follow_the_trend(copy, slope, verdict):
    def tilted(table, dates, columns):
        years = dates.str.extract(r"^(\d{4})-")[0].astype(float).fillna(0)
        return table.assign(**{name: table[name] + slope * years / 10 for name in columns})

    ratios = ["gzip_ratio", "gzip_ratio_fixed"]
    edit(copy, "scotus/documents", lambda t: tilted(t, t["date"] + "-", ratios))
    edit(copy, "replicates", lambda t: tilted(t, t["variant"], MEASURES))
    found = verdicts(copy)
    assert found["ratio-falls"] == found["more-predictable"] == verdict


def test_a_corpus_is_like_its_own_copy_and_not_above_it(copy):
    def twinned(table):
        others = table[~table["corpus"].isin(["europarl-en", "bgh-criminal"])]
        names = {"europarl-de": "europarl-en", "scotus": "bgh-criminal"}
        copies = others[others["corpus"].isin(names)].replace({"corpus": names})
        return pd.concat([others, copies])

    for source, target in [("europarl-de", "europarl-en"), ("scotus", "bgh-criminal")]:
        shutil.copy(copy.folder / source / "tokens.csv", copy.folder / target)
    edit(copy, "histograms", twinned)
    found = verdicts(copy)
    assert found["translation"] == found["ks-test"] == found["low-range"] == HOLDS
    assert found["criminal-curve"] == FAILS


def test_named_tokens_that_no_vocabulary_has_cannot_be_tested(copy):
    for corpus in copy.corpora:
        edit(copy, f"{corpus}/tokens", lambda table: table.assign(token="x" + table["token"]))
    assert verdicts(copy)["examples"] == UNTESTABLE


def test_the_headline_figure_draws_the_stored_gap():
    stored = PUBLISHED.comparisons.query("corpus_a == 'scotus' and corpus_b == 'bgh-criminal'")
    largest = stored[stored["words"] == stored["words"].max()].set_index("measure")["difference"]
    drawn = headline_figure(PUBLISHED).axes[1].lines[0].get_xdata()
    assert list(drawn) == pytest.approx(list(largest[["entropy_exact", "entropy_paper"]]), abs=1e-5)
