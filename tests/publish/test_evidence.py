"""Each number that the scorecard links is in the table, or the figure's data, that it leads to."""

import re
from collections import defaultdict

import matplotlib as mpl
import numpy as np
import pytest
from chapters import cells
from matplotlib.figure import Figure

from legal_entropy_utils import load_results
from legal_entropy_utils.publish import chapter, outputs

NUMBER = re.compile(r"(?<![\w.])([-−+]?\d+(?:\.(\d+))?(?:e-?\d+)?)(%?)")


def numbers(text):
    """Each number, with the most by which printing may have rounded it."""
    found = []
    for number, decimals, percent in NUMBER.findall(text):
        scale = 0.01 if percent else 1
        rounding = 0 if "e" in number else 0.5 * 10 ** -len(decimals)
        found.append((scale * float(number.replace("−", "-")), scale * rounding + 1e-9))
    return np.array(found).reshape(-1, 2)


def holds(target, found):
    """Whether the target has these numbers: an estimate's side by side, and others anywhere."""
    wanted, shown = numbers(found), numbers(target)[:, 0]
    close = np.abs(shown - wanted[:, :1]) <= wanted[:, 1:]
    if " (" in found:
        return (close[0, :-2] & close[1, 1:-1] & close[2, 2:]).any()
    return len(wanted) > 0 and close.any(axis=1).all()


def targets(page, names):
    """Run a chapter as far as these figures and tables, and give the data or the text of each."""
    shown, namespace = {}, {}
    for cell in cells(f"notebooks/{page}.ipynb", "code"):
        if names <= shown.keys():
            break
        if "check" not in cell["tags"]:
            with outputs.captured() as captured:
                exec(cell["text"], namespace)
            for output in captured:
                about = output["metadata"].get(outputs.KEY, {})
                shown[about.get("name")] = about.get("csv") or output["data"].get("text/plain")
    return shown


def test_an_estimate_is_found_only_with_its_own_interval():
    assert holds("a,-1.114,-1.46,-0.7712", "−1.11 (−1.46 to −0.77)")
    assert not holds("−0.21 (−0.62 to +0.21)", "−1.11 (−1.46 to −0.77)")
    assert not holds("-1.11,5,-1.46,-0.77", "−1.11 (−1.46 to −0.77)")
    assert holds("0.204\n0.649", "from 20% to 65%")


@pytest.mark.filterwarnings("ignore")
def test_each_linked_number_is_at_its_target(monkeypatch):
    monkeypatch.setattr(Figure, "savefig", lambda *_, **__: None)
    monkeypatch.delenv("LEGAL_ENTROPY_BUILD", raising=False)
    linked = defaultdict(set)
    for claim in chapter("findings/scorecard").claims(load_results()).values():
        for check in (check for group in claim.tests for check in group):
            page, name = check.evidence.split("#")
            linked[page].add((name, check.found))
    missing = []
    with mpl.rc_context({"backend": "agg"}):
        for page, links in linked.items():
            shown = targets(page, {name for name, _ in links})
            missing += [(page, *it) for it in links if not holds(shown.get(it[0], ""), it[1])]
    assert len(linked) > 5
    assert not missing, "\n".join(map(str, sorted(missing)))
