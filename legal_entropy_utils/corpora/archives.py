"""List, digest and stream the files of a folder or archive without unpacking it."""

import bz2
import gzip
import hashlib
import lzma
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from io import BufferedReader, BytesIO
from pathlib import Path
from typing import IO, Any

import zstandard

from legal_entropy_utils.corpora.document import Member, Unreadable

# The largest real member is one side of EuroParl v7, about 300 MB.
MAX_MEMBER_BYTES = 2**30
# Text shrinks about fivefold. An archive may grow to the larger of these two bounds.
MAX_EXPANSION_RATIO = 200
EXPANSION_ALLOWANCE_BYTES = 2**29
LINE_BLOCK_BYTES = 2**23
TOO_LARGE = "over the size limit"

_DECOMPRESSORS: dict[bytes, Callable[..., Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh": bz2.open,
    b"\xfd7zXZ": lzma.open,
    b"\x28\xb5\x2f\xfd": zstandard.open,
}
_DAMAGE = (EOFError, OSError, ValueError, NotImplementedError, tarfile.TarError, zipfile.BadZipFile)
_BAD_COMPRESSION = (lzma.LZMAError, zlib.error, zstandard.ZstdError)

Wanted = Callable[[str], bool]


def folder_files(folder: Path, wanted: Wanted = lambda name: True) -> Iterator[tuple[str, Path]]:
    """Each file with its path in the folder, in the subfolders that are wanted."""
    visited = set()

    def walk(parent: Path, prefix: str) -> Iterator[tuple[str, Path]]:
        visited.add(parent.resolve())  # links may form a loop
        for entry in sorted(parent.iterdir(), key=lambda entry: entry.name):
            if not wanted(name := prefix + entry.name):
                continue
            if not entry.is_dir():
                yield name, entry
            elif entry.resolve() not in visited:
                yield from walk(entry, f"{name}/")

    with _reporting_damage(folder):
        yield from walk(folder, "")


def file_digest(path: Path) -> str:
    """A digest of a file's bytes, or of the names and bytes of a folder's files."""
    if path.is_dir():
        listing = [(name, file_digest(file)) for name, file in folder_files(path)]
        return hashlib.sha256(ascii(listing).encode()).hexdigest()
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                return hashlib.file_digest(file, "sha256").hexdigest()
    return "unreadable"


def size_in_bytes(path: Path) -> int:
    """The size of a file, or of a folder's files."""
    files = [file for _, file in folder_files(path)] if path.is_dir() else [path]
    return sum(file.stat().st_size for file in files if file.is_file())


def members(
    path: Path, wanted: Wanted = lambda name: True, data: bytes | None = None
) -> Iterator[Member]:
    """The wanted files of a folder, zip or tar. With `data`, the path only names the archive."""
    if data is None and path.is_dir():
        for name, file in sorted(folder_files(path)):
            if file.is_file() and wanted(name):
                _check_size(path, name, file.stat().st_size)
                with _reporting_damage(path):
                    yield Member(name, file.read_bytes())
        return
    with _opened(path, data) as (stream, size):
        zipped = stream.peek(4).startswith((b"PK\x03\x04", b"PK\x05\x06"))
        yield from (_zip_members if zipped else _tar_members)(path, stream, size, wanted)


def line_blocks(path: Path, data: bytes | None = None) -> Iterator[bytes]:
    """One file, compressed or not, in blocks of whole lines, so that its size does not matter."""
    total, unfinished = 0, b""
    with _opened(path, data) as (packed, size), _decompressed(packed) as stream:
        while block := stream.read(LINE_BLOCK_BYTES):
            total += len(block)
            check_expansion(path, size, total)
            lines, newline, unfinished = (unfinished + block).rpartition(b"\n")
            _check_size(path, "a line", len(unfinished))
            if newline:
                yield lines + newline
    if unfinished:
        yield unfinished


def check_expansion(path: Path, packed: int, unpacked: int) -> None:
    if unpacked > max(EXPANSION_ALLOWANCE_BYTES, MAX_EXPANSION_RATIO * packed):
        fault = f"{path} expands to over {MAX_EXPANSION_RATIO} times its size, which is the limit."
        raise Unreadable(TOO_LARGE, f"{fault} If you trust it, unpack it first.")


def _zip_members(path: Path, packed: IO[bytes], size: int, wanted: Wanted) -> Iterator[Member]:
    with zipfile.ZipFile(packed) as archive:
        entries = [e for e in archive.infolist() if not e.is_dir() and wanted(e.filename)]
        check_expansion(path, size, sum(entry.file_size for entry in entries))
        for entry in entries:
            _check_size(path, entry.filename, entry.file_size)
            if entry.flag_bits & 1:
                raise Unreadable("encrypted archive", f"{path} is encrypted: unpack it first.")
            with archive.open(entry) as stream:
                yield Member(entry.filename, stream.read(entry.file_size))


def _tar_members(path: Path, packed: BufferedReader, size: int, wanted: Wanted) -> Iterator[Member]:
    total = 0
    with _decompressed(packed) as stream, tarfile.open(fileobj=stream, mode="r|") as archive:
        for entry in archive:
            # Unwanted members count too: a stream is decompressed in order to skip them.
            total += tarfile.BLOCKSIZE + entry.size
            check_expansion(path, size, total)
            name = entry.name.removeprefix("./")
            if entry.isfile() and wanted(name) and (content := archive.extractfile(entry)):
                _check_size(path, name, entry.size)
                yield Member(name, content.read())
        # tarfile takes a broken header for the end. A real end is followed by a block of zeros.
        if archive.fileobj.read(tarfile.BLOCKSIZE) != bytes(tarfile.BLOCKSIZE):
            raise EOFError("no end marker")
        stream.read(LINE_BLOCK_BYTES)  # Reaching the end makes the decompressor check its sum.


@contextmanager
def _opened(path: Path, data: bytes | None) -> Iterator[tuple[Any, int]]:
    with _reporting_damage(path):
        size = path.stat().st_size if data is None else len(data)
        with path.open("rb") if data is None else BufferedReader(BytesIO(data)) as stream:
            yield stream, size


def _decompressed(packed: BufferedReader) -> IO[bytes]:
    start = packed.peek(8)
    openers = (opener for magic, opener in _DECOMPRESSORS.items() if start.startswith(magic))
    return next((opener(packed, "rb") for opener in openers), packed)


@contextmanager
def _reporting_damage(path: Path) -> Iterator[None]:
    try:
        yield
    except Unreadable:
        raise
    except (FileNotFoundError, PermissionError) as error:
        message = f"Cannot read {error.filename}: {error.strerror}."
        raise Unreadable("cannot be opened", message) from error
    except (*_DAMAGE, *_BAD_COMPRESSION) as error:
        message = f"{path} is damaged or not an archive ({error})."
        raise Unreadable("damaged file", message) from error


def _check_size(path: Path, name: str, size: int) -> None:
    if size > MAX_MEMBER_BYTES:
        limit = f"{MAX_MEMBER_BYTES // 2**20:,} MB"
        raise Unreadable(TOO_LARGE, f"{path}: {name} is over the limit of {limit} for one file.")
