"""A digest of an input's content, which tells the cache whether it has changed."""

import hashlib
from pathlib import Path

from legal_entropy_utils.corpora.archives import folder_files


def file_digest(path: Path) -> str:
    """A digest of a file's bytes, or of the names and bytes of a folder's files."""
    if path.is_dir():
        listing = [(name, file_digest(file)) for name, file in folder_files(path)]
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
    files = [file for _, file in folder_files(path)] if path.is_dir() else [path]
    return sum(file.stat().st_size for file in files if file.is_file())
