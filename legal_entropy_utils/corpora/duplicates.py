"""Copies of a document, exact or nearly so. They would lower every entropy."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterable, Iterator

import numpy as np

from legal_entropy_utils.corpora.document import Document, Ledger

# Shorter texts are alike by chance, so only their exact copies go.
MIN_WORDS = 40
# A copy may add this share of words.
ADDED_SHARE = 0.1
# Texts of up to this many words that differ in a name or date are one form, filled in twice.
FORM_WORDS = 300
# A copy may replace this share of its further words, as a second scan or edition does.
REPLACED_SHARE = 0.05

_RUN_WORDS, _SKETCH_SIZE, _CANDIDATES = 5, 128, 3
# A run of words hashes to a sum of its bytes' codes. Spaces and ASCII signs count for nothing.
_CODES = np.frombuffer(hashlib.shake_128().digest(4 * 256), "<u4") * np.array(
    [byte > 127 or chr(byte).isalnum() for byte in range(256)]
)
_SENTENCE_END = re.compile(r"[.!?][\"'”“’)\]]*$")
_LONGEST_HEADING = 150


def fingerprint(text: str) -> str:
    """A short digest that is equal for equal texts."""
    return hashlib.blake2b(text.encode(), digest_size=12).hexdigest()


def without_duplicates(documents: Iterable[Document], ledger: Ledger) -> Iterator[Document]:
    """Keep the first of each set of copies. A near copy is listed with the one that it repeats."""
    distinct: dict[str, Document] = {}
    for document in documents:
        if document.text in distinct:
            ledger.drop(document.id, "exact duplicate")
        else:
            distinct[document.text] = document
    unique = list(distinct.values())
    originals = _originals(unique)
    for place, document in enumerate(unique):
        if place in originals:
            ledger.drop(f"{document.id} (repeats {unique[originals[place]].id})", "near duplicate")
        else:
            yield document


def _originals(documents: list[Document]) -> dict[int, int]:
    """For each near copy's place, that of the earlier document that is kept in its stead."""
    sketches = [_sketch(_body(document.text)) for document in documents]
    originals: dict[int, int] = {}
    for place, candidates in _candidates(sketches):
        for other in dict.fromkeys(originals.get(earlier, earlier) for earlier in candidates):
            shared = np.intersect1d(sketches[place], sketches[other], assume_unique=True)
            alike = 2 * len(shared) >= len(sketches[place])
            if alike and _is_copy(documents[place], documents[other]):
                originals[place] = other
                break
    return originals


def _body(text: str) -> str:
    """The text without a header or footer: the short lines at its ends that close no sentence."""
    lines = text.lower().split("\n")
    prose = [
        place
        for place, line in enumerate(lines)
        if len(line) > _LONGEST_HEADING or _SENTENCE_END.search(line[-5:])
    ]
    return " ".join(lines[prose[0] : prose[-1] + 1] if prose else lines)


def _sketch(body: str) -> np.ndarray:
    """The smallest hashes of a text's runs of words: a sample that copies largely share."""
    data = np.frombuffer(f"  {body} ".encode(), np.uint8)
    codes = _CODES.take(data[1:]) * data[:-1]  # The byte before tells "12" from "21".
    sums = codes.cumsum(dtype=np.uint32)[data[1:] == ord(" ")]
    if len(sums) <= MIN_WORDS:
        return np.empty(0, np.uint32)
    hashes = np.sort(sums[_RUN_WORDS:] - sums[:-_RUN_WORDS])
    return hashes[1:][hashes[1:] != hashes[:-1]][:_SKETCH_SIZE].copy()


def _candidates(sketches: list[np.ndarray]) -> Iterator[tuple[int, list[int]]]:
    """The texts that mostly repeat earlier ones, each with the few that share its rarest runs.

    A run points only to its first and its latest holder, so that thousands of orders on one form
    are not compared in pairs.
    """
    sizes = np.array([len(sketch) for sketch in sketches], int)
    if not sizes.any():
        return
    hashes, owner = np.concatenate(sketches), np.repeat(np.arange(len(sizes)), sizes)
    order = np.argsort(hashes, kind="stable")
    _, starts, holders = np.unique(hashes[order], return_index=True, return_counts=True)
    first, latest, rarity = np.empty_like(owner), np.empty_like(owner), np.empty(len(owner))
    first[order] = np.repeat(owner[order[starts]], holders)
    latest[order] = np.roll(owner[order], 1)
    rarity[order] = np.repeat(1 / holders, holders)
    seen = first < owner
    ends = sizes.cumsum()
    for place in np.flatnonzero(2 * np.bincount(owner, seen, len(sizes)) > sizes).tolist():
        own = np.arange(ends[place] - sizes[place], ends[place])
        own = own[seen[own]]
        earlier, which = np.unique([first[own], latest[own]], return_inverse=True)
        votes = np.bincount(which.ravel(), np.tile(rarity[own], 2))
        yield place, earlier[np.argsort(-votes, kind="stable")[:_CANDIDATES]].tolist()


def _is_copy(document: Document, other: Document) -> bool:
    ours, theirs = (Counter(re.findall(r"\w+", _body(one.text))) for one in (document, other))
    shared = (ours & theirs).total()
    replaced, changed = sorted(words.total() - shared for words in (ours, theirs))
    if shared <= FORM_WORDS and len({document.date, other.date} - {None}) > 1:
        return False
    may_replace = REPLACED_SHARE * max(0, shared - FORM_WORDS)
    return changed <= ADDED_SHARE * shared and replaced <= may_replace
