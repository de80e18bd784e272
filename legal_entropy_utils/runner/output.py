"""Write into a folder without ever losing what was there: all new files arrive, or none."""

import json
import os
import shutil
import tempfile
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

from legal_entropy_utils.errors import InputError

_LITTER = {".DS_Store", "Thumbs.db", "desktop.ini", ".ipynb_checkpoints"}


def files_in(folder: Path) -> list[str]:
    """The paths of all files below a folder, without what file managers leave there."""
    paths = (path.relative_to(folder) for path in folder.rglob("*") if not path.is_dir())
    return sorted(path.as_posix() for path in paths if _LITTER.isdisjoint(path.parts))


def list_files(folder: Path, manifest: str) -> None:
    """Record in the JSON file `manifest` that the folder's files are ours to replace."""
    path = folder / manifest
    record = json.loads(path.read_bytes()) if path.exists() else {}
    text = json.dumps({**record, "files": files_in(folder)}, indent=1, ensure_ascii=False)
    path.write_text(f"{text}\n", encoding="utf-8", errors="replace")


def check_replaceable(out: Path, manifest: str, inputs: Collection[Path] = ()) -> None:
    """Refuse a folder that holds anything but the files that its own `manifest` lists."""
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
    try:
        own = {manifest, *json.loads((folder / manifest).read_bytes())["files"]}
    except (OSError, ValueError, KeyError, TypeError):
        own = set()
    if foreign := [name for name in files_in(folder) if name not in own]:
        raise InputError(
            f"--out {out} holds files that legal-entropy did not write, such as {foreign[0]!r}: "
            "choose a new or empty folder."
        )


@contextmanager
def replacing(out: Path, manifest: str) -> Iterator[Path]:
    """Yield a new folder that takes the place of `out` once it is complete."""
    folder = out.resolve()
    folder.parent.mkdir(parents=True, exist_ok=True)
    # Beside the target, because only a rename within one disk is instant.
    scratch = Path(tempfile.mkdtemp(prefix=f".{folder.name}-", dir=folder.parent))
    new, old = scratch / "new", scratch / "old"
    new.mkdir()
    try:
        yield new
        list_files(new, manifest)
        # Again, since someone may have saved a file there during the run.
        check_replaceable(out, manifest)
        if folder.exists():
            folder.rename(old)
        new.rename(folder)
    finally:
        if old.exists() and not folder.exists():
            old.rename(folder)
        shutil.rmtree(scratch, ignore_errors=True)
