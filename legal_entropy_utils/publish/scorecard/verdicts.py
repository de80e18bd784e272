"""How checks on the measurements add up to a verdict on a claim."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from legal_entropy_utils.analysis.comparisons import Estimate

Outcome = Literal["passes", "fails", "undecided", "no data"]

HOLDS, IN_PART, FAILS, UNTESTABLE = VERDICTS = (
    "holds",
    "holds in part",
    "does not hold",
    "cannot be tested on this data",
)


class Check(NamedTuple):
    """One way of putting a claim to the test, what it found, and what follows."""

    test: str
    found: str
    outcome: Outcome


class Claim(NamedTuple):
    """A statement of the paper, the paper's evidence and ours, and the rule that judges it."""

    key: str
    section: str
    claim: str
    paper: str
    replicated: str
    rule: str
    checks: Sequence[Check] = ()
    # What a reader needs in order to weigh the verdict. It never changes the verdict.
    note: str = ""

    @property
    def verdict(self) -> str:
        """Checks without data are left out. An undecided one is no pass, but refutes nothing."""
        outcomes = {check.outcome for check in self.checks} - {"no data"}
        if "passes" in outcomes:
            return HOLDS if len(outcomes) == 1 else IN_PART
        return FAILS if "fails" in outcomes else UNTESTABLE


def condition(test: str, found: str, met: object) -> Check:
    """A check that has no interval: its condition is met or it is not."""
    return Check(test, found, "passes" if met else "fails")


def on_side(test: str, estimate: Estimate, spec: str, unit: str = "", side: int = 1) -> Check:
    """Passes if the whole interval is on this side of zero, and fails if it is on the other."""
    return Check(test, interval(estimate, spec, unit), by_signs([side * estimate.sign]))


def by_signs(signs: Sequence[int]) -> Outcome:
    """For intervals that should all be above zero. Some above and some below decide nothing."""
    if min(signs) > 0:
        return "passes"
    return "fails" if min(signs) < 0 and max(signs) <= 0 else "undecided"


def signed(value: float, spec: str = ".2f") -> str:
    """A number with its plus or minus sign."""
    return f"{value:+{spec}}".replace("-", "−")


def interval(estimate: Estimate, spec: str = ".2f", unit: str = "") -> str:
    """The short form of an estimate, as in `+0.30 bits (+0.25 to +0.35)`."""
    value, low, high = (signed(number, spec) for number in estimate)
    return f"{value} {unit}".strip() + f" ({low} to {high})"
