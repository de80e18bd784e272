import gzip
import io
import random
import tarfile
import zipfile

import pytest
import zstandard

from legal_entropy_utils.corpora import archives
from legal_entropy_utils.corpora.archives import line_blocks, members
from legal_entropy_utils.errors import InputError

FILES = {"a.txt": b"first", "sub/b.txt": random.Random(0).randbytes(30_000), "sub/c.md": b"third"}
KINDS = ["zip", "tar", "tar.gz", "tar.bz2", "tar.xz", "tar.zst"]


def pack(folder, kind, files=FILES):
    path = folder / f"corpus.{kind}"
    if kind == "folder":
        for name, data in files.items():
            (path / name).parent.mkdir(parents=True, exist_ok=True)
            (path / name).write_bytes(data)
    elif kind == "zip":
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, data in files.items():
                archive.writestr(name, data)
    elif kind == "tar.zst":
        path.write_bytes(zstandard.compress(pack(folder, "tar", files).read_bytes()))
    else:
        with tarfile.open(path, f"w:{kind[4:]}") as archive:
            for name, data in files.items():
                entry = tarfile.TarInfo(name)
                entry.size = len(data)
                archive.addfile(entry, io.BytesIO(data))
    return path


@pytest.mark.parametrize("kind", ["folder", *KINDS])
def test_every_container_gives_the_same_members(tmp_path, kind):
    path = pack(tmp_path, kind)
    assert list(members(path)) == list(FILES.items())
    assert [m.name for m in members(path, lambda name: name.endswith(".md"))] == ["sub/c.md"]


@pytest.mark.parametrize("kind", KINDS)
def test_a_cut_off_archive_is_refused(tmp_path, kind):
    path = pack(tmp_path, kind)
    path.write_bytes(path.read_bytes()[:15_000])
    with pytest.raises(InputError, match="damaged"):
        list(members(path))


def test_a_tar_cut_between_two_members_is_refused(tmp_path):
    path = pack(tmp_path, "tar")
    path.write_bytes(path.read_bytes()[: 2 * tarfile.BLOCKSIZE])
    with pytest.raises(InputError, match="damaged"):
        list(members(path))


def test_a_missing_archive_is_named(tmp_path):
    with pytest.raises(InputError, match=r"Cannot read .*nothing\.zip"):
        list(members(tmp_path / "nothing.zip"))


@pytest.mark.parametrize("kind", ["folder", "zip", "tar.gz"])
def test_an_oversized_member_is_refused_unless_unwanted(tmp_path, monkeypatch, kind):
    monkeypatch.setattr(archives, "MAX_MEMBER_BYTES", 1000)
    path = pack(tmp_path, kind)
    with pytest.raises(InputError, match=r"sub/b\.txt is over the limit"):
        list(members(path))
    assert len(list(members(path, lambda name: name != "sub/b.txt"))) == 2


@pytest.mark.parametrize("kind", ["zip", "tar.xz"])
def test_too_much_expansion_is_refused_before_reading(tmp_path, monkeypatch, kind):
    monkeypatch.setattr(archives, "EXPANSION_ALLOWANCE_BYTES", 1000)
    assert len(list(members(pack(tmp_path, kind)))) == 3
    with pytest.raises(InputError, match="expands"):
        next(members(pack(tmp_path, kind, {"zeros.txt": bytes(2_000_000)})))


def test_line_blocks_are_small_and_hold_whole_lines(tmp_path, monkeypatch):
    monkeypatch.setattr(archives, "LINE_BLOCK_BYTES", 50)
    data = b"".join(b"x" * length + b"\n" for length in range(80)) + b"no newline"
    path = tmp_path / "lines.gz"
    path.write_bytes(gzip.compress(data))
    blocks = list(line_blocks(path))
    assert b"".join(blocks) == data
    assert all(block.endswith(b"\n") and len(block) <= 130 for block in blocks[:-1])
