"""The first stage: read, clean, order and tokenise a corpus into a bundle."""

import datetime
import re
from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd

from legal_entropy_utils.corpora.courts.registry import READERS
from legal_entropy_utils.corpora.document import Document, Ledger, Record
from legal_entropy_utils.corpora.duplicates import fingerprint, without_duplicates
from legal_entropy_utils.corpora.sources import ContentDigest, Source, read_source
from legal_entropy_utils.corpora.user_input import read_records
from legal_entropy_utils.encoded import Encoded, bounds_of
from legal_entropy_utils.errors import InputError
from legal_entropy_utils.sampling.origins import CorpusSettings
from legal_entropy_utils.sampling.prepared import Corpus, Files
from legal_entropy_utils.text.language import survey_languages, unspaced_share
from legal_entropy_utils.text.tokens import token_sentences

_SURVEYED_DOCUMENTS, _SURVEYED_CHARACTERS = 200, 2_000


@dataclass
class Reading:
    """One input's corpora by group, and the account of how it was read."""

    groups: dict[str, Corpus]
    dropped: list[tuple[str, str]]
    notes: list[str]
    content_digest: str | None = None


def prepare_files(name: str, source: Source, archive: Path) -> Files:
    """A source's verified members."""
    seen = ContentDigest()
    members = sorted(read_source(name, source, archive, seen))
    arrays = {
        "data": np.frombuffer(b"".join(member.data for member in members), np.uint8),
        "bounds": bounds_of(np.array([len(member.data) for member in members])),
    }
    names = [member.name for member in members]
    return Files.of(arrays, names=names, input_digest=seen.hexdigest())


def prepare_corpora(settings: CorpusSettings, source: Source | None, path: Path) -> Reading:
    """A corpus for each group in a source's archive, or in a user's files."""
    ledger, seen = Ledger(), ContentDigest()
    if source is None:
        records = read_records(path, **settings.reading_options(), ledger=ledger)
    else:
        members = read_source(str(settings.source), source, path, seen)
        records = (Record("", one, {}) for one in READERS[str(settings.reader)](members, ledger))
    reading = prepare_records(records, settings.language, ledger, str(path))
    return replace(reading, content_digest=seen.hexdigest() if source else None)


def prepare_records(
    records: Iterable[Record], language: str | None, ledger: Ledger, origin: str
) -> Reading:
    """A corpus for each group of these records. Errors speak of them as `origin`."""
    groups: dict[str, list[Record]] = defaultdict(list)
    for record in records:
        groups[record.group].append(record)
    corpora = {}
    for group in sorted(groups):
        own, members = Ledger(), groups.pop(group)
        fields = {record.document.id: record.fields for record in members if record.fields}
        ordered = sorted((record.document for record in members), key=_order)
        corpus = _corpus(list(without_duplicates(ordered, own)), language)
        if corpus.words:
            corpus.about.update(dropped=own.dropped, fields=fields)
            corpora[group] = corpus
        else:
            ledger.drop(group, "group without a sentence")
    if not corpora:
        reasons = Counter(reason for _, reason in ledger.dropped)
        skipped = "".join(f" Skipped {count:,}: {why}." for why, count in reasons.most_common(3))
        raise InputError(f"{origin} holds no document with a sentence of three words.{skipped}")
    return Reading(corpora, ledger.dropped, ledger.notes)


def _order(document: Document) -> tuple[datetime.date, str, str]:
    """By date, undated last, then by id with `row 9` before `row 10`, whatever the file order."""
    padded = re.sub(r"\d+", lambda digits: digits[0].zfill(20), document.id)
    return document.date or datetime.date.max, padded, document.text


def _corpus(documents: list[Document], language: str | None) -> Corpus:
    texts = [document.text for document in documents]
    languages = survey_languages(texts)
    language = language or next(iter(languages), "und")
    sizes = np.array([len(text.encode()) for text in texts], np.int64)
    starts = bounds_of(sizes + 1)
    offsets, document_bounds = array("q", [0]), array("q", [0])
    sentences = Encoded.of(_sentences(texts, starts, language, offsets, document_bounds))
    listed = pd.DataFrame(
        {
            "id": [document.id for document in documents],
            "date": [document.date and document.date.isoformat() for document in documents],
            "fingerprint": [fingerprint(text) for text in texts],
            "start": starts[:-1],
            "bytes": sizes,
            "words": np.diff(sentences.bounds[document_bounds]),
        }
    )
    arrays = {
        "ids": sentences.ids,
        "bounds": sentences.bounds,
        "types": _utf8([" ".join(sentences.types)]),
        "text": _utf8(texts),
        "sentence_offsets": np.array(offsets),
        "document_bounds": np.array(document_bounds),
        "documents": _utf8([listed.to_csv(index=False, lineterminator="\r\n")]),
    }
    surveyed = texts[:: max(1, len(texts) // _SURVEYED_DOCUMENTS)]
    unspaced = unspaced_share(" ".join(text[:_SURVEYED_CHARACTERS] for text in surveyed))
    return Corpus.of(arrays, language=language, languages=languages, unspaced=unspaced)


def _sentences(
    texts: list[str], starts: np.ndarray, language: str, offsets: array, document_bounds: array
) -> Iterator[list[str]]:
    """Yield each sentence's tokens, noting where its text ends and where each document does."""
    for text, start, following in zip(texts, starts.tolist(), starts[1:].tolist(), strict=False):
        for tokens, end in token_sentences(text, language):
            offsets.append(start + end)
            yield tokens
        if len(offsets) - 1 > document_bounds[-1]:
            # A document's last sentence takes what follows it, so that samples lose no text.
            offsets[-1] = following
        document_bounds.append(len(offsets) - 1)


def _utf8(texts: Iterable[str]) -> np.ndarray:
    joined = bytearray()
    for text in texts:
        joined += text.encode(errors="replace") + b"\n"
    return np.frombuffer(joined, np.uint8)[:-1]
