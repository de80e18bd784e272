"""A digest of an input's content, which tells the cache whether it has changed."""

import hashlib
from pathlib import Path


def file_digest(path: Path) -> str:
    """A digest of a file's bytes, or of the names and bytes of a folder's files."""
    if path.is_dir():
        # Links to folders are followed, as the reader follows them, but only once each.
        folders, seen, listing = [path], {path.resolve()}, []
        while folders:
            for child in sorted(folders.pop().glob("*")):
                if not child.is_dir():
                    listing.append((child.relative_to(path).as_posix(), file_digest(child)))
                elif child.resolve() not in seen:
                    seen.add(child.resolve())
                    folders.append(child)
        return hashlib.sha256(ascii(listing).encode()).hexdigest()
    try:
        if not path.is_file():
            return "not a file"
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError:
        return "unreadable"


def size_in_bytes(path: Path) -> int:
    """The size of a file, or of a folder's files."""
    return sum(file.stat().st_size for file in [path, *path.rglob("*")] if file.is_file())
