"""Fetching a sample from a git repository of synthetic decisions, which the tests set up."""

import shutil
import subprocess
from itertools import islice

import pytest
import synthetic

from legal_entropy_utils import shuffled_decisions
from legal_entropy_utils.errors import InputError
from legal_entropy_utils.study import shuffled

pytestmark = pytest.mark.skipif(not shutil.which("git"), reason="needs git")

ADDRESS = "http://127.0.0.1/owner"
# Of the 30 files, the study selects those from 1950 on. Windows allows none of these names.
FILES = {
    f'data/Bär v. "{year}"?.txt': f"::decision_year:: {year}\nThe appeal of {year} fails.".encode()
    for year in range(1945, 1975)
}
SELECTED = list(FILES.values())[5:]


def git(folder, *arguments, given=None):
    command = ["git", "-C", folder, *arguments]
    return subprocess.run(command, input=given, capture_output=True, check=True).stdout


def files_in(cache):
    [clone] = cache.rglob("*.git")
    return git(clone, "cat-file", "--batch-all-objects", "--batch-check").count(b" blob ")


@pytest.fixture
def upstream(tmp_path, monkeypatch):
    """A repository that git takes for the address, and a study whose corpus `court` is in it."""
    folder = tmp_path / "court"
    git(tmp_path, "init", "--bare", "--initial-branch=main", folder)
    git(folder, "config", "uploadpack.allowFilter", "true")
    commit = b"commit refs/heads/main\ncommitter A <a@example.invalid> 0 +0000\ndata 0\n"
    history = commit
    for name, data in {**FILES, "old/data/other.txt": b"::decision_year:: 1960"}.items():
        history += b"M 100644 inline %s\ndata %d\n%s\n" % (name.encode(), len(data), data)
    # As upstream, the files are gone from the repository's head.
    git(folder, "fast-import", given=history + commit + b"deleteall\n")
    pinned = git(folder, "rev-parse", "main~").decode().strip()
    git(folder, "archive", "--prefix=top/", "-o", tmp_path / "court.tar.gz", pinned)
    (tmp_path / "study.toml").write_text(f"""
        corpora.court = {{ source = "court", reader = "uksc" }}
        [sources.court]
        url = "{ADDRESS}/court/archive/{pinned}.tar.gz"
        megabytes = 6
        members = 'data/[^/]+'
        header_years = [1950, 2000]
        mirror_file = "court.tar.gz"
    """)
    monkeypatch.setenv("GIT_CONFIG_COUNT", "1")
    monkeypatch.setenv("GIT_CONFIG_KEY_0", f"url.{tmp_path.as_uri()}.insteadOf")
    monkeypatch.setenv("GIT_CONFIG_VALUE_0", ADDRESS)
    monkeypatch.delenv("LEGAL_ENTROPY_MIRROR", raising=False)
    monkeypatch.setattr(shuffled, "FILES_A_REQUEST", 10)
    monkeypatch.setenv("LEGAL_ENTROPY_STUDY", str(tmp_path / "study.toml"))
    return folder


def test_only_the_files_that_are_read_are_fetched(upstream, private_cache, capsys):
    decisions = shuffled_decisions("court")
    raw, decision = next(decisions)
    assert decision.text == raw.decode()
    assert files_in(private_cache) == 10
    assert "10 files of court: roughly 2.0 MB" in capsys.readouterr().err
    assert sorted([raw, *(raw for raw, _ in decisions)]) == SELECTED
    assert files_in(private_cache) == len(FILES)


def test_the_mirror_gives_the_same_order_and_another_seed_does_not(upstream, monkeypatch):
    fetched = list(shuffled_decisions("court", seed=1))
    monkeypatch.setenv("LEGAL_ENTROPY_MIRROR", str(upstream.parent))
    monkeypatch.setenv("PATH", "")
    assert list(shuffled_decisions("court", seed=1)) == fetched
    other = list(shuffled_decisions("court", seed=2))
    assert other != fetched and sorted(other) == sorted(fetched)


def test_offline_the_cache_serves_what_it_has_and_the_rest_is_explained(upstream, capsys):
    opening = list(islice(shuffled_decisions("court"), 3))
    away = upstream.rename(upstream.with_name("away"))
    capsys.readouterr()
    assert list(islice(shuffled_decisions("court"), 3)) == opening
    assert not capsys.readouterr().err
    with pytest.raises(InputError, match=f"court from {ADDRESS}/court.*LEGAL_ENTROPY_MIRROR"):
        list(shuffled_decisions("court"))
    away.rename(upstream)
    assert len(list(shuffled_decisions("court"))) == len(SELECTED)


def test_a_missing_git_is_explained(upstream, monkeypatch):
    monkeypatch.setenv("PATH", "")
    with pytest.raises(InputError, match=r"git is not installed.*as court\.tar\.gz in a folder"):
        next(shuffled_decisions("court"))


def test_a_folder_is_shuffled_whole(tmp_path):
    texts = synthetic.documents(12, seed=0)
    folder = synthetic.write_folder(tmp_path / "own", texts)
    orders = [[one.text for _, one in shuffled_decisions(folder, seed)] for seed in (0, 0, 1)]
    assert orders[0] == orders[1] != orders[2]
    assert sorted(orders[0]) == sorted(texts)
