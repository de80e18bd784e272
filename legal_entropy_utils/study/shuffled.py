"""A corpus's decisions in a random order, fetched only as far as they are read."""

import hashlib
import os
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from legal_entropy_utils.corpora.courts.registry import READERS
from legal_entropy_utils.corpora.document import Document, Ledger, Member
from legal_entropy_utils.corpora.sources import REPOSITORY_ARCHIVE, Source, local_copy, read_source
from legal_entropy_utils.errors import InputError
from legal_entropy_utils.locations import cache_folder
from legal_entropy_utils.runner.session import current
from legal_entropy_utils.study.loading import current_study, load_corpus

# Each request has a fixed cost, and the unread rest of the last one is wasted.
FILES_A_REQUEST = 50


def shuffled_decisions(name: str | Path, seed: int = 0) -> Iterator[tuple[bytes, Document]]:
    """Each decision of a corpus as its raw file and as cleaned, in an order that the seed fixes.

    Parameters
    ----------
    name : str or path
        As for `load_corpus`. If the corpus is in a git repository that is neither mirrored nor
        downloaded, git fetches its files as they are needed. Any other corpus is read whole.
    seed : int
        The order depends on this and on the files' names, not on where the files come from.

    Returns
    -------
    iterator of (bytes, Document)
        The bytes are empty unless the corpus is in a repository.

    Examples
    --------
    >>> import tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     _ = Path(folder, "17.txt").write_text("The appeal is dismissed.")
    ...     [decision.text for _, decision in shuffled_decisions(folder)]
    ['The appeal is dismissed.']
    """
    study = current_study()
    corpus = study.corpora.get(name) if isinstance(name, str) else None
    by_file = corpus and corpus.reader in READERS and not corpus.folders
    source = study.sources.get(str(corpus.source)) if corpus and by_file else None
    if not (corpus and source and (pinned := REPOSITORY_ARCHIVE.fullmatch(source.url))):
        yield from ((b"", one) for one in sorted(load_corpus(name), key=lambda d: _lot(d.id, seed)))
        return
    archive = local_copy(source, current().mirror, cache_folder() / "downloads")
    files = _fetched(str(corpus.source), source, pinned[1], pinned[2], seed)
    if archive.exists():
        whole = read_source(str(corpus.source), source, archive)
        files = iter(sorted(whole, key=lambda file: _lot(file.name, seed)))
    for file in files:
        yield from ((file.data, one) for one in READERS[str(corpus.reader)]([file], Ledger()))


def _lot(name: str, seed: int) -> bytes:
    return hashlib.sha256(f"{seed} {name}".encode(errors="surrogateescape")).digest()


def _fetched(name: str, source: Source, url: str, commit: str, seed: int) -> Iterator[Member]:
    """The source's members from a blobless clone, in which the commit's hash verifies them.

    The clone is bare, so no file is written under a name that Windows forbids.
    """
    clone = cache_folder() / "downloads" / f"{commit}.git"

    def git(*arguments: str) -> bytes:
        # With "noop", git does not claim to have the commit, which would imply all of its files.
        command = ["git", f"--git-dir={clone}", "-c", "fetch.negotiationAlgorithm=noop", *arguments]
        unattended = os.environ | {"GIT_TERMINAL_PROMPT": "0"}
        try:
            return subprocess.run(command, capture_output=True, check=True, env=unattended).stdout
        except (OSError, subprocess.CalledProcessError) as error:
            cause = getattr(error, "stderr", b"git is not installed").decode(errors="replace")
            raise InputError(
                f"Could not fetch {name} from {url} ({' '.join(cause.split())}). To work without "
                f"git or a network, save {source.url} as {source.mirror_file} in a folder, and "
                "name the folder in LEGAL_ENTROPY_MIRROR."
            ) from None

    def fetch(what: str, *wanted: str) -> None:
        print(f"Fetching {what}.", file=sys.stderr)
        git("fetch", "--filter=blob:none", "--no-tags", "--no-auto-gc", url, *wanted)

    clone.mkdir(parents=True, exist_ok=True)
    git("init", "--bare")
    if not git("for-each-ref"):
        fetch(f"the names of the files of {name}", "--depth=1", f"{commit}:refs/heads/pinned")
    listing = git("ls-tree", "-rz", "--full-tree", commit).decode(errors="surrogateescape")
    entries = (line.split("\t", 1) for line in listing.split("\0") if line)
    top = f"{url.rpartition('/')[2]}-{commit}"  # The top folder of the repository's archive.
    blobs = {source.selected_name(f"{top}/{path}"): about.split()[2] for about, path in entries}
    paths = sorted(filter(None, blobs), key=lambda path: _lot(path, seed))
    absent = set(git("rev-list", "--objects", "--missing=print", commit).split())
    for start in range(0, len(paths), FILES_A_REQUEST):
        batch = paths[start : start + FILES_A_REQUEST]
        if wanted := [blobs[path] for path in batch if f"?{blobs[path]}".encode() in absent]:
            share = (source.megabytes or 0) * len(wanted) / len(paths)
            size = f"roughly {share:.1f} MB" if share else "size unknown"
            fetch(f"{len(wanted)} files of {name}: {size}", *wanted)
        files = (Member(path, git("cat-file", "blob", blobs[path])) for path in batch)
        yield from (file for file in files if source.in_years(file.data))
