import pytest

from legal_entropy_utils.locations import (
    CACHE_VARIABLE,
    MIRROR_VARIABLE,
    RESULTS_VARIABLE,
    STUDY_VARIABLE,
)


@pytest.fixture(autouse=True)
def private_cache(tmp_path_factory, monkeypatch):
    """No test reads or fills the user's cache."""
    folder = tmp_path_factory.mktemp("cache")
    monkeypatch.setenv(CACHE_VARIABLE, str(folder))
    for variable in (RESULTS_VARIABLE, MIRROR_VARIABLE, STUDY_VARIABLE):
        monkeypatch.delenv(variable, raising=False)
    return folder
