"""`load_corpus`, on synthetic text in folders and in a mirror."""

import tarfile

import pytest
import synthetic

from legal_entropy_utils import Document, InputError, load_corpus
from legal_entropy_utils.locations import MIRROR_VARIABLE, STUDY_VARIABLE

TEXTS = synthetic.documents(4, 0)
STUDY = """
[corpora.own]
path = "court"
language = "en"
[corpora.fetched]
source = "archive"
reader = "files"
language = "en"
[corpora.table]
path = "table.csv"
group_by = "senate"
[traditions.courts]
first = { label = "First", corpus = "own", ids = "case-0" }
[sources.archive]
url = "http://127.0.0.1:9/court.tar"
mirror_file = "court.tar"
members = ".+txt"
"""


@pytest.fixture(autouse=True)
def study(tmp_path, monkeypatch):
    synthetic.write_folder(tmp_path / "court", [*TEXTS, TEXTS[0]])
    with tarfile.open(tmp_path / "court.tar", "w") as archive:
        archive.add(tmp_path / "court", "court")
    rows = [f"{senate},{text}" for senate, text in zip("AABB", TEXTS, strict=True)]
    (tmp_path / "table.csv").write_text("\n".join(["senate,text", *rows]))
    (tmp_path / "study.toml").write_text(STUDY)
    monkeypatch.setenv(STUDY_VARIABLE, str(tmp_path / "study.toml"))
    monkeypatch.setenv(MIRROR_VARIABLE, str(tmp_path))


@pytest.mark.parametrize(
    ("name", "texts"), [("own", TEXTS), ("fetched", TEXTS), ("B", TEXTS[2:]), ("first", TEXTS[:1])]
)
def test_a_name_gives_its_decisions_without_the_copy(name, texts):
    decisions = load_corpus(name)
    assert type(decisions) is list and all(type(one) is Document for one in decisions)
    assert [decision.text for decision in decisions] == texts


def test_a_path_is_read_again_when_its_files_change(tmp_path):
    assert load_corpus(tmp_path / "court") == load_corpus(str(tmp_path / "court"))
    (tmp_path / "court" / "case-1.txt").unlink()
    assert [one.id for one in load_corpus(tmp_path / "court")] == [f"case-{n}.txt" for n in "023"]


@pytest.mark.parametrize(
    ("name", "message"),
    [("onw", "no file or folder, nor one of own, fetched"), ("table", "one of its groups")],
)
def test_a_wrong_name_gets_one_line(name, message):
    with pytest.raises(InputError, match=message):
        load_corpus(name)
