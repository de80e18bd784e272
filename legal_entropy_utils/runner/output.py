"""Write into a folder without ever losing what was there: all new files arrive, or none.

A JSON manifest in the folder holds a checksum of all that was written. Only what still matches
it is ever deleted.
"""

import hashlib
import json
import os
import shutil
import tempfile
import time
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import Any

from filelock import FileLock

from legal_entropy_utils.errors import InputError
from legal_entropy_utils.runner.progress import console

# File managers leave these by themselves.
_LITTER = {".DS_Store", "Thumbs.db", "desktop.ini"}
# A scratch folder with this file in it holds nothing worth keeping.
_DISPOSABLE = "legal-entropy-scratch"
# Seconds between tries. On Windows, a virus scanner holds new files open for a while.
_PAUSES = (0.1, 0.4, 1, 2, 4)


def _entries(folder: Path) -> dict[str, Path]:
    paths = (path for path in folder.rglob("*") if path.name not in _LITTER or not path.is_file())
    return dict(sorted((path.relative_to(folder).as_posix(), path) for path in paths))


def _checksum(path: Path) -> str:
    if path.is_symlink() or not path.is_file():
        return "folder" if path.is_dir() and not path.is_symlink() else "link"
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _record(path: Path) -> dict[str, Any]:
    with suppress(OSError, ValueError, TypeError):
        return dict(json.loads(path.read_bytes()))
    return {}


def _record_checksum(record: dict[str, Any]) -> str:
    """A manifest cannot hold the checksum of its own bytes, so this stands for it."""
    return hashlib.sha256(json.dumps({**record, "sha256": None}).encode()).hexdigest()


def list_files(folder: Path, manifest: str, but: Collection[str] = ()) -> None:
    """Record in the JSON file `manifest` that the folder's files, `but` these, are ours."""
    sums = {name: _checksum(path) for name, path in _entries(folder).items() if name not in but}
    record = _record(folder / manifest)
    record |= {"files": [name for name in sums if sums[name] != "folder"], "sha256": sums}
    sums[manifest] = _record_checksum(record)
    text = json.dumps(record, indent=1, ensure_ascii=False)
    (folder / manifest).write_bytes(f"{text}\n".encode(errors="backslashreplace"))


def users_work(folder: Path, manifest: str) -> list[str]:
    """What was added to the folder, or changed, since its manifest was written."""
    record, entries = _record(folder / manifest), _entries(folder)
    if isinstance(sums := record.get("sha256"), dict):
        found = {name: _checksum(path) for name, path in entries.items() if name in sums}
        if found.get(manifest) != "link":
            found[manifest] = _record_checksum(record)
        return [name for name in entries if name not in sums or found[name] != sums[name]]
    # Version 1.0.0 recorded names alone.
    names = [manifest, *record["files"]] if isinstance(record.get("files"), list) else []
    own = {part.as_posix() for name in map(Path, map(str, names)) for part in (name, *name.parents)}
    return [name for name, path in entries.items() if name not in own or path.is_symlink()]


def _unverifiable(folder: Path, manifest: str) -> bool:
    return (folder / manifest).exists() and "sha256" not in _record(folder / manifest)


def _beside(folder: Path, word: str) -> Path:
    names = (folder.with_name(f"{folder.name}-{word}-{number}") for number in count(1))
    return next(path for path in names if not os.path.lexists(path))


def check_replaceable(out: Path, manifest: str, inputs: Collection[Path] = ()) -> None:
    """Refuse a folder that holds anything but the unchanged files of its own `manifest`."""
    folder = out.resolve()
    for given in inputs:
        if folder.is_relative_to(given.resolve()):
            raise InputError(f"--out {out} lies inside the input {given}: choose another place.")
    if Path.cwd().is_relative_to(folder):
        raise InputError(f"--out {out} is or holds the working folder: name a new folder in it.")
    nearest = next(path for path in (folder, *folder.parents) if path.exists())
    if not nearest.is_dir():
        raise InputError(f"--out {out} cannot be a folder: {nearest} is a file.")
    if not os.access(folder.parent if nearest == folder else nearest, os.W_OK):
        raise InputError(f"--out {out} cannot be written: permission denied.")
    if work := users_work(folder, manifest):
        raise InputError(
            f"--out {out} holds work that legal-entropy did not write, added or changed: "
            f"{', '.join(map(repr, work[:5]))}{', ...' * (len(work) > 5)}. Nothing was touched. "
            "Choose a new or empty folder, or move that work out of this one."
        )
    if _unverifiable(folder, manifest):
        kept = _beside(folder, "old")
        console.print(f"{out} has no checksums to tell your edits by, so it will be kept as {kept}")


def _rename(source: Path, target: Path) -> None:
    for pause in _PAUSES:
        with suppress(OSError):
            source.rename(target)
            return
        time.sleep(pause)
    source.rename(target)


def _swap(new: Path, folder: Path, manifest: str) -> None:
    """Put `new` in the folder's place, and leave in the place of `new` what may be deleted."""
    if work := users_work(folder, manifest):
        raise InputError(f"{work[0]!r} was saved there during the run")
    if not folder.exists():
        return _rename(new, folder)
    # Not into the scratch folder, which a later run may sweep away.
    _rename(folder, old := _beside(folder, "old"))
    try:
        _rename(new, folder)
    except BaseException:
        _rename(old, folder)
        raise
    with suppress(OSError):
        if not _unverifiable(old, manifest) and not users_work(old, manifest):
            return _rename(old, new)
    console.print(f"What {folder} held is kept as {old}")


def _sweep(parent: Path) -> None:
    """Delete the scratch folders of killed runs. A living run holds the lock of its own."""
    for mark in parent.glob(f".*/{_DISPOSABLE}"):
        with suppress(OSError):
            with FileLock(mark.with_name("lock"), blocking=False):
                abandoned = mark.exists()
            if abandoned:
                shutil.rmtree(mark.parent)


@contextmanager
def replacing(out: Path, manifest: str) -> Iterator[Path]:
    """Yield a new folder that takes the place of `out` once it is complete.

    If it cannot, both are kept, and an `InputError` says where the new one is.
    """
    folder = out.resolve()
    folder.parent.mkdir(parents=True, exist_ok=True)
    _sweep(folder.parent)
    # Beside the target, because only a rename within one disk is instant.
    scratch = Path(tempfile.mkdtemp(prefix=f".{folder.name}-", dir=folder.parent))
    new, mark = scratch / "new", scratch / _DISPOSABLE
    try:
        with FileLock(scratch / "lock"):
            mark.touch()
            new.mkdir()
            yield new
            list_files(new, manifest)
            mark.unlink()
            try:
                _swap(new, folder, manifest)
            except (InputError, OSError) as error:
                with suppress(OSError):
                    new = new.rename(_beside(folder, "new"))
                    mark.touch()
                reason = f"--out {out} was not replaced: {error}."
                raise InputError(f"{reason} The finished output is in {new}") from None
            mark.touch()
    finally:
        if mark.exists() or not new.exists():
            shutil.rmtree(scratch, ignore_errors=True)
