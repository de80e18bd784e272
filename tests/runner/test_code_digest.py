import pytest

from legal_entropy_utils.runner import cache, code_digest


@pytest.fixture
def digest_of(tmp_path, monkeypatch):
    """The digest of `job.py` in a made-up package with these files."""

    def forget():
        for name in ("code_digest", "library_versions", "_reached", "_parse"):
            getattr(code_digest, name).cache_clear()

    def digest(files):
        for name, code in files.items():
            path = tmp_path / "legal_entropy_utils" / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(code)
        forget()
        return code_digest.code_digest("legal_entropy_utils.sub.job")

    monkeypatch.setattr(code_digest, "_ROOT", tmp_path)
    yield digest
    forget()


PACKAGE = {
    "__init__.py": "",
    "__init__.pyi": "from .helper import SIZE as SIZE\nfrom .other import X as X",
    "sub/__init__.py": "",
    "helper.py": "SIZE = 1",
    "other.py": "X = 1",
}


@pytest.mark.parametrize(
    "statement",
    [
        "from legal_entropy_utils.helper import SIZE",
        "from legal_entropy_utils import helper",
        "from legal_entropy_utils import SIZE",
        "from ..helper import SIZE",
        "from .. import helper",
        "import legal_entropy_utils.helper",
        "import legal_entropy_utils",
        "def job():\n    from ..helper import *",
    ],
)
def test_every_kind_of_import_is_followed(digest_of, statement):
    assert digest_of({**PACKAGE, "sub/job.py": statement}) != digest_of({"helper.py": "SIZE = 2"})


def test_the_packages_above_count_and_unused_modules_and_comments_do_not(digest_of):
    first = digest_of({**PACKAGE, "sub/job.py": "from legal_entropy_utils import SIZE"})
    assert digest_of({"other.py": "X = 2", "helper.py": '"""Said."""\nSIZE=1  # why'}) == first
    assert digest_of({"__init__.py": "patched = True"}) != first


def test_a_new_version_of_an_imported_library_gives_a_new_key(monkeypatch):
    from legal_entropy_utils.sampling.preparation import prepare_corpora

    versions = code_digest.library_versions(prepare_corpora.__module__)
    assert {"pypdfium2", "selectolax", "python-dateutil", "regex"} <= set(versions)
    before = cache.key(prepare_corpora)
    monkeypatch.setitem(versions, "selectolax", "0")
    assert cache.key(prepare_corpora) != before
