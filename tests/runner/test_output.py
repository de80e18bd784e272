"""No command destroys what a user put in `--out`, or its own finished work."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from legal_entropy_utils.errors import InputError
from legal_entropy_utils.locations import PUBLISHED_RESULTS
from legal_entropy_utils.runner import output
from legal_entropy_utils.runner.output import check_replaceable, list_files, replacing, users_work

MANIFEST = "run.json"


def write(out, text, during=lambda: None):
    check_replaceable(out, MANIFEST)
    with replacing(out, MANIFEST) as folder:
        (folder / "court").mkdir()
        (folder / "unused").mkdir()
        (folder / "court" / "table.csv").write_text(text)
        (folder / "page.ipynb").write_text(text)
        (folder / MANIFEST).write_text('{"seed": 1}')
        during()


def contents(folder):
    paths = sorted(folder.rglob("*"))
    return {p.relative_to(folder): (p.is_symlink(), p.is_file() and p.read_bytes()) for p in paths}


def names(folder):
    return sorted(path.name for path in folder.iterdir())


def edit_keeping_size_and_date(out):
    before = (out / "page.ipynb").stat()
    (out / "page.ipynb").write_text("FIRST")
    os.utime(out / "page.ipynb", ns=(before.st_atime_ns, before.st_mtime_ns))


def checkpoint(out):
    (out / ".ipynb_checkpoints").mkdir()
    (out / ".ipynb_checkpoints" / "page-checkpoint.ipynb").write_text("mine")


def link_in_place_of_a_file(out):
    (out / "page.ipynb").unlink()
    (out / "page.ipynb").symlink_to(out / "court" / "table.csv")


def edit_manifest(out):
    (out / MANIFEST).write_text((out / MANIFEST).read_text().replace('"seed"', '"note": 0, "seed"'))


ADDITIONS = [
    checkpoint,
    link_in_place_of_a_file,
    lambda out: (out / "court" / "notes.txt").write_text("mine"),
    lambda out: (out / "drafts").mkdir(),
    lambda out: (out / "texts").symlink_to(out.parent, target_is_directory=True),
    lambda out: (out / "nowhere").symlink_to("missing"),
]


@pytest.fixture
def out(tmp_path, monkeypatch):
    monkeypatch.setattr(output.time, "sleep", lambda seconds: None)
    write(tmp_path / "out", "first")
    return tmp_path / "out"


def as_version_1(out):
    files = json.loads((out / MANIFEST).read_text())["files"]
    (out / "unused").rmdir()
    (out / MANIFEST).write_text(json.dumps({"files": files}))


def test_an_untouched_folder_is_replaced_and_nothing_is_left_beside_it(out):
    (out / ".DS_Store").touch()
    (out / "court" / "table.csv").unlink()
    write(out, "second")
    assert (out / "page.ipynb").read_text() == "second"
    assert names(out.parent) == ["out"]
    record = json.loads((out / MANIFEST).read_text())
    assert record["files"] == ["court/table.csv", "page.ipynb", MANIFEST] and record["seed"] == 1


@pytest.mark.parametrize("change", [*ADDITIONS, edit_keeping_size_and_date, edit_manifest])
def test_a_users_work_is_refused_at_the_start(out, change):
    change(out)
    before = contents(out.parent)
    with pytest.raises(InputError, match="did not write"):
        check_replaceable(out, MANIFEST)
    assert contents(out.parent) == before


@pytest.mark.parametrize("change", ADDITIONS)
def test_additions_to_a_folder_without_checksums_are_refused(out, change):
    as_version_1(out)
    change(out)
    with pytest.raises(InputError, match="did not write"):
        check_replaceable(out, MANIFEST)


def test_a_folder_without_checksums_is_kept_whole_and_that_is_said_first(out, capsys):
    as_version_1(out)
    edit_keeping_size_and_date(out)
    before, said = contents(out), []
    write(out, "second", during=lambda: said.append(capsys.readouterr().err))
    assert "out-old-1" in said[0].replace("\n", "")
    assert contents(out.parent / "out-old-1") == before
    write(out, "third")
    assert names(out.parent) == ["out", "out-old-1"]


def test_the_published_results_can_be_replaced():
    assert users_work(PUBLISHED_RESULTS, MANIFEST) == []


def test_listing_a_folder_again_does_not_claim_a_users_files(out):
    (out / "CNAME").write_text("mine")
    list_files(out, MANIFEST, but=users_work(out, MANIFEST))
    assert users_work(out, MANIFEST) == ["CNAME"]


def test_a_save_during_the_run_keeps_both(out):
    with pytest.raises(InputError, match=r"'page\.ipynb' was saved.*out-new-1"):
        write(out, "second", during=lambda: (out / "page.ipynb").write_text("mine"))
    assert (out / "page.ipynb").read_text() == "mine"
    assert (out.parent / "out-new-1" / "page.ipynb").read_text() == "second"
    assert names(out.parent) == ["out", "out-new-1"]


def test_a_failed_run_changes_nothing(out):
    before = contents(out.parent)
    with pytest.raises(ZeroDivisionError):
        write(out, "second", during=lambda: 1 / 0)
    assert contents(out.parent) == before


def hold_open(monkeypatch, name, times):
    rename, refusals = Path.rename, iter(range(times))

    def refusing(source, target):
        if source.name == name and next(refusals, None) is not None:
            raise PermissionError("Access is denied")
        return rename(source, target)

    monkeypatch.setattr(Path, "rename", refusing)


@pytest.mark.parametrize("held", ["new", "out"])
def test_a_rename_is_tried_again(out, monkeypatch, held):
    hold_open(monkeypatch, held, 3)
    write(out, "second")
    assert (out / "page.ipynb").read_text() == "second" and names(out.parent) == ["out"]


@pytest.mark.parametrize("held", ["new", "out"])
def test_finished_output_outlives_a_failed_rename_and_the_next_run(out, monkeypatch, held):
    with monkeypatch.context() as patch, pytest.raises(InputError, match="denied") as raised:
        hold_open(patch, held, 100)
        write(out, "second")
    assert (out / "page.ipynb").read_text() == "first"
    write(out, "third")
    finished = Path(str(raised.value).rpartition(" is in ")[2])
    assert (finished / "page.ipynb").read_text() == "second"


def test_a_killed_runs_scratch_is_swept_and_a_living_runs_is_not(out):
    script = (
        "import sys, pathlib\n"
        "from legal_entropy_utils.runner.output import replacing\n"
        "with replacing(pathlib.Path(sys.argv[1]), 'run.json') as folder:\n"
        "    print(folder, flush=True)\n"
        "    input()"
    )
    (out.parent / ".out-mine").mkdir()
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", script, out], **pipes) as other:
        scratch = Path(other.stdout.readline().strip())
        write(out, "second")
        survived = scratch.is_dir()
        other.kill()
    assert survived and scratch.is_dir()
    write(out, "third")
    assert names(out.parent) == [".out-mine", "out"]
