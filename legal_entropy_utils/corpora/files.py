"""The files under a path, each readable in blocks whatever its container and compression."""

import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from legal_entropy_utils.corpora import archives
from legal_entropy_utils.corpora.decoding import decode
from legal_entropy_utils.corpora.document import Ledger, Unreadable
from legal_entropy_utils.errors import InputError

COMPRESSIONS = (".gz", ".bz2", ".xz", ".zst")
ARCHIVES = (".zip", ".tar", ".tgz", ".tbz2", ".txz")
# One side of EuroParl, the largest real document, has about 300 MB.
MAX_DOCUMENT_BYTES = 500 * 2**20
# A parsed tree takes many times the room of its source.
MAX_MARKUP_BYTES = 100 * 2**20

_LITTER = re.compile(
    r"(?:^|/)(?:\.[^./]|~\$|__MACOSX(?:/|$)|(?:thumbs\.db|desktop\.ini|icon\r)$)", re.IGNORECASE
)
_CONTROL = re.compile("[\0-\x08\x0e-\x19]")


@dataclass(frozen=True)
class File:
    """A file named by its path in the corpus. Its content is on disk, or came from an archive."""

    name: str
    content: Path | bytes
    encoding: str | None = None
    ledger: Ledger = field(default_factory=Ledger)

    @property
    def suffix(self) -> str:
        return split_name(self.name)[1]

    @property
    def compressed(self) -> bool:
        return self.name.lower().endswith(COMPRESSIONS)

    @property
    def size(self) -> int:
        content = self.content
        return len(content) if isinstance(content, bytes) else archives.size_in_bytes(content)

    def blocks(self) -> Iterator[bytes]:
        """The decompressed content, cut after line feeds."""
        if isinstance(self.content, bytes):
            return archives.line_blocks(Path(self.name), self.content)
        if not self.content.is_file():  # a broken link, or a pipe that would never end
            raise Unreadable("cannot be opened")
        return archives.line_blocks(self.content)

    def read(self, limit: int = archives.MAX_MEMBER_BYTES) -> bytes:
        data = bytearray()
        for block in self.blocks():
            data += block
            if len(data) > limit:
                raise Unreadable(archives.TOO_LARGE)
        return bytes(data)

    def decoded(self, data: bytes) -> str:
        """Some of the file's bytes as text."""
        with suppress(InputError):
            text = decode(data, self.encoding, self.ledger)
            head = text[:10_000]
            if len(_CONTROL.findall(head)) <= 2 + len(head) / 100:
                return text
        advice = "If it is text, name its encoding with --encoding."
        raise Unreadable("not text in the expected encoding", advice=advice)

    def office_parts(self, wanted: str) -> dict[str, bytes]:
        """The parts of a Word or Excel file whose names match."""
        data = self.read()
        if data.startswith(b"\xd0\xcf\x11\xe0"):
            raise Unreadable("encrypted or old-style Office file")
        matches = re.compile(wanted).fullmatch
        return dict(archives.members(Path(self.name), lambda name: bool(matches(name)), data))

    def texts(self) -> Iterator[str]:
        """The text in blocks of whole lines, so that a table's size does not matter."""
        blocks = self.blocks()
        block = next(blocks, b"")
        if b"\0" in block[:1000] or block.startswith((b"\xff\xfe", b"\xfe\xff")):
            yield self.decoded(self.read())  # UTF-16 cannot be cut at a line feed's byte.
            return
        for following in blocks:
            if following.endswith(b"\n"):
                yield self.decoded(block)
                block = following
            else:
                block += following
        yield self.decoded(block)


def split_name(name: str) -> tuple[str, str]:
    """A file's stem and its lower-case format suffix, without a compression suffix."""
    path = PurePosixPath(name)
    if path.suffix.lower() in COMPRESSIONS:
        path = PurePosixPath(path.stem)
    return path.stem, path.suffix.lower()


def files_under(path: Path, prefix: str, encoding: str | None, ledger: Ledger) -> Iterator[File]:
    """The files of a folder or archive without litter. A folder's archives come unopened."""
    if path.is_dir():
        for name, entry in archives.folder_files(path, _is_no_litter):
            yield File(prefix + _printable(name), entry, encoding, ledger)
        return
    unpacked = 0
    for name, data in archives.members(path, _is_no_litter):
        file = File(prefix + _printable(name), data, encoding, ledger)
        if file.compressed:
            # Compression inside compression must not multiply the limit.
            with suppress(Unreadable):  # reported when the file is read
                for block in file.blocks():
                    unpacked += len(block)
            archives.check_expansion(path, path.stat().st_size, unpacked)
        yield file


def _is_no_litter(name: str) -> bool:
    return not _LITTER.search(name)


def _printable(name: str) -> str:
    """The same name on every system: macOS decomposes umlauts, and old names may not be UTF-8."""
    valid = name.encode(errors="surrogateescape").decode(errors="replace")
    return unicodedata.normalize("NFC", valid)
