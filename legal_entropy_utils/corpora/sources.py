"""Where a corpus comes from: find or download its archive, select its members, verify them."""

import hashlib
import math
import re
import sys
import time
import zlib
from collections.abc import Iterator, Mapping
from email.utils import mktime_tz, parsedate_tz
from pathlib import Path, PurePosixPath
from typing import Any
from urllib.parse import urlsplit

from pydantic import BaseModel, ConfigDict, Field

from legal_entropy_utils.corpora.archives import line_blocks, members
from legal_entropy_utils.corpora.document import Member, Unreadable
from legal_entropy_utils.errors import InputError

# The wait after each attempt at a download but the last, and the longest that a server may ask for.
RETRY_SECONDS, LONGEST_WAIT_SECONDS = (1, 3, 9), 120

# An archive of a whole repository, as GitHub makes them: the repository, and the commit.
REPOSITORY_ARCHIVE = re.compile(r"(.+)/archive/([0-9a-f]{40})\.(?:tar\.gz|zip)")

_HEADER_YEAR = re.compile(rb"^::decision_year::\s*(\d{4})", re.MULTILINE)


class Source(BaseModel):
    """A download, and the part of it that a study uses."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    url: str = Field(pattern=r"^https?://")
    mirror_file: str = Field(pattern=r"^\w[\w.-]*$")
    """Its name in a mirror folder."""
    members: re.Pattern[str] | None = None
    """Matches a member's whole path, with or without the archive's top folder. A source
    without it is no archive but one file of lines, which is read in blocks."""
    one_in: int = Field(default=1, ge=1)
    """Keeps the members for which this divides the CRC-32 of the file name: a fixed sample."""
    header_years: tuple[int, int] | None = None
    """Keeps the Supreme Court files whose header has a year in this range, ends included."""
    digest: str | None = Field(default=None, pattern=r"^[0-9a-f]{64}$")
    """The `ContentDigest` of the selected members."""
    megabytes: float | None = Field(default=None, gt=0, exclude=True)
    """The size of the download, or of the selected members if the download is a repository's
    archive. It changes no result, so it is left out of the settings that a run records."""

    def selected_name(self, path: str) -> str:
        """The path as `members` matches it, or nothing if it rules the file out."""
        file_name = PurePosixPath(path).name.encode(errors="surrogateescape")
        if self.members is None or zlib.crc32(file_name) % self.one_in:
            return ""
        return next(filter(self.members.fullmatch, (path.split("/", 1)[-1], path)), "")

    def in_years(self, data: bytes) -> bool:
        """Whether `header_years` keeps a file."""
        years, year = self.header_years, self.header_years and _HEADER_YEAR.search(data)
        return not years or bool(year and years[0] <= int(year[1]) <= years[1])


class ContentDigest:
    """SHA-256 of members' names and contents, whatever their order and the archive's format."""

    def __init__(self) -> None:
        self.contents: dict[str, hashlib._Hash] = {}

    def add(self, member: Member) -> None:
        """Take in a file, or the next block of one."""
        self.contents.setdefault(member.name, hashlib.sha256()).update(member.data)

    def hexdigest(self) -> str:
        """The digest of a listing like `sha256sum`'s, sorted by name."""
        lines = (f"{self.contents[name].hexdigest()}  {name}\n" for name in sorted(self.contents))
        return hashlib.sha256("".join(lines).encode(errors="surrogateescape")).hexdigest()


def local_copy(source: Source, mirror: Path | None, cache: Path) -> Path:
    """The source's file in the mirror if that has it, or else its place in the cache."""
    if mirror is not None and not mirror.is_dir():
        raise InputError(f"The mirror {mirror} is not a folder.")
    if mirror is not None and (mirror / source.mirror_file).exists():
        return mirror / source.mirror_file
    # Named by its URL, so that sources with one URL share a download.
    prefix = hashlib.md5(source.url.encode(), usedforsecurity=False).hexdigest()
    return cache / f"{prefix}-{PurePosixPath(urlsplit(source.url).path).name[-200:]}"


def announce_downloads(sources: Mapping[str, Source], mirror: Path | None, cache: Path) -> None:
    """List what these sources still have to download, with sizes and each URL once."""
    names: dict[str, list[str]] = {}
    for name, source in sources.items():
        if not local_copy(source, mirror, cache).exists():
            names.setdefault(source.url, []).append(name)
    lines = [f"  {' and '.join(same)}: {_size(sources[same[0]])}" for same in names.values()]
    if any(map(REPOSITORY_ARCHIVE.fullmatch, names)):
        lines.append("Repositories add up: the book's atlas alone fetches over a gigabyte.")
    if lines:
        print("To be downloaded:", *lines, sep="\n", file=sys.stderr)


def _size(source: Source) -> str:
    size = f"{source.megabytes:,g} MB" if source.megabytes else "size unknown"
    if source.megabytes and REPOSITORY_ARCHIVE.fullmatch(source.url):
        return f"at least {size}; the whole repository is fetched, and may be much larger"
    return size


def locate(name: str, source: Source, mirror: Path | None, cache: Path) -> Path:
    """The source's file: from the mirror if that has it, else from the cache, else downloaded."""
    if (path := local_copy(source, mirror, cache)).exists():
        return path
    import pooch  # Only now: its progress bar warns when it is imported in a notebook.

    def state_size(response: Any, **_: Any) -> None:
        """`requests` calls this once it has the headers, before it reads the body."""
        if response.status_code == 200:
            length = int(response.headers.get("Content-Length", 0))
            size = f"{length / 1e6:,.2f} MB" if length else _size(source)
            print(f"Downloading {name}: {size}.", file=sys.stderr)

    pooch.get_logger().setLevel("WARNING")  # Its advice to pin the archive's hash does not apply.
    download = pooch.HTTPDownloader(
        progressbar=True, chunk_size=2**16, timeout=30, hooks={"response": state_size}
    )
    for pause in (*RETRY_SECONDS, math.inf):
        try:
            # pooch moves the file into place only when the server has finished.
            pooch.retrieve(source.url, None, path.name, cache, downloader=download)
        except OSError as error:
            status = getattr(response := getattr(error, "response", None), "status_code", None)
            cause = f"HTTP {status}" if status else error.strerror or type(error).__name__
            passing = status in (None, 408, 429, 500, 502, 503, 504) and hasattr(error, "response")
            if not passing or (wait := max(pause, _asked_wait(response))) > LONGEST_WAIT_SECONDS:
                break
            print(f"{name}: {cause}. Trying again in {wait:.0f} s.", file=sys.stderr)
            time.sleep(wait)
            continue
        with path.open("rb") as file:
            if not file.read(1000).lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"<"):
                return path
        path.unlink()
        cause = "the server sent a web page"
        break
    raise InputError(
        f"Could not download {name} from {source.url} ({cause}). To work offline, save that "
        f"file as {source.mirror_file} in a folder and pass the folder with --mirror."
    )


def _asked_wait(response: Any) -> float:
    """The seconds that a server's `Retry-After` asks for, as a number or as a date."""
    asked = getattr(response, "headers", {}).get("Retry-After", "").strip()
    date = parsedate_tz(asked)
    return mktime_tz(date) - time.time() if date else float(asked) if asked.isdecimal() else 0


def read_source(
    name: str, source: Source, archive: Path, seen: ContentDigest | None = None
) -> Iterator[Member]:
    """The selected members. They are verified after the last one, so read to the end.

    Pass a new `ContentDigest` as `seen` to learn the digest of a source that pins none.
    """
    seen = seen or ContentDigest()
    try:
        for member in _selected_members(source, archive):
            seen.add(member)
            yield member
    except Unreadable as error:
        # A server that states no length can end a download early without an error.
        if error.reason == "damaged file" and archive == local_copy(source, None, archive.parent):
            archive.unlink(missing_ok=True)
            raise InputError(f"{error} It was removed: run again to download it anew.") from None
        raise
    if not seen.contents:
        raise InputError(f"{archive} holds none of the files of the source {name}.")
    if source.digest not in (None, seen.hexdigest()):
        raise InputError(
            f"{archive} does not hold the pinned content of the source {name}: its digest is "
            f"{seen.hexdigest()}, not {source.digest}. Replace or delete the file."
        )


def _selected_members(source: Source, archive: Path) -> Iterator[Member]:
    if source.members is None:
        name = PurePosixPath(urlsplit(source.url).path).name
        yield from (Member(name, block) for block in line_blocks(archive))
        return
    for path, data in members(archive, lambda path: bool(source.selected_name(path))):
        if source.in_years(data):
            yield Member(source.selected_name(path), data)
