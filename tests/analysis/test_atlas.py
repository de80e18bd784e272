"""The gap between the traditions, on synthetic courts."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from legal_entropy_utils.publish import chapter

atlas = chapter("findings/atlas")
tradition_gap, tradition_and_docket = atlas.tradition_gap, atlas.tradition_and_docket


def table_of(rows):
    courts = pd.DataFrame(rows, columns=["jurisdiction", "tradition", "docket", "relative"])
    return courts.assign(language=courts["tradition"], parliament_error=0.0)


def test_the_gap_is_welchs_with_the_jurisdiction_as_the_unit():
    random = np.random.default_rng(0)
    common, civil = random.normal(-5, 3, 20), random.normal(-12, 8, 25)
    rows = [(f"a{n}", "common law", "general", value) for n, value in enumerate(common)]
    rows += [(f"b{n}", "civil law", "general", value) for n, value in enumerate(civil)]
    gap, welch = tradition_gap(table_of(rows)), stats.ttest_ind(common, civil, equal_var=False)
    low, high = welch.confidence_interval()
    assert gap.difference == pytest.approx(common.mean() - civil.mean())
    assert 1 <= (gap.high - gap.low) / (high - low) < 1.05
    # Twenty more samples of one jurisdiction are no more evidence.
    assert tradition_gap(table_of(rows + 20 * rows[:1])) == pytest.approx(gap)
    # The parliaments' error counts only where the two sides have different ones.
    doubtful = table_of(rows).assign(parliament_error=2.0)
    assert tradition_gap(doubtful).low < gap.low - 1
    assert tradition_gap(doubtful.assign(language="en")) == pytest.approx(gap)


def test_a_gap_that_comes_from_dockets_is_not_put_down_to_tradition():
    random, covered = np.random.default_rng(1), []
    for _ in range(100):
        rows = [
            (
                f"{tradition}{n}",
                tradition,
                docket,
                own + 10 * (docket == "general") + random.normal(),
            )
            for tradition, general in [("common law", 12), ("civil law", 5)]
            for n, own in enumerate(random.normal(0, 3, 15))
            for docket in ["general" if n < general else "special", *["special"] * (n % 5 == 0)]
        ]
        found = tradition_and_docket(table_of(rows))
        unadjusted = tradition_gap(table_of(rows)).difference
        covered.append([found["tradition"].sign == 0, found["docket"].difference, unadjusted])
    coverage, docket, unadjusted = np.mean(covered, axis=0)
    assert coverage >= 0.9
    assert docket == pytest.approx(10, abs=0.5)
    assert unadjusted > 3


def test_borrowing_from_the_chapter_runs_only_its_shared_cells():
    assert callable(atlas.tradition_gaps)
    assert not {"results", "courts", "gaps"} & set(vars(atlas))
