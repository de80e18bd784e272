import pytest

from legal_entropy_utils import load_results
from legal_entropy_utils.errors import InputError
from legal_entropy_utils.locations import ROOT
from legal_entropy_utils.publish.site import build_site


def test_results_of_format_1_are_told_what_they_lack_and_how_to_add_it(tmp_path):
    results = load_results(ROOT / "tests" / "study" / "format-1" / "results")
    with pytest.raises(InputError, match=r"lacks .*courts\.csv.*run --study published"):
        build_site(results, tmp_path / "site")
    assert not list(tmp_path.iterdir())
