"""The readers that a study file can name."""

import datetime
import json
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import PurePosixPath

from legal_entropy_utils.corpora.courts import bgh, europarl, further, scotus
from legal_entropy_utils.corpora.decoding import decode
from legal_entropy_utils.corpora.document import Document, Ledger, Member, UniqueNames
from legal_entropy_utils.corpora.formats.pdf import pdf_pages
from legal_entropy_utils.corpora.user_input import read_members
from legal_entropy_utils.errors import InputError

Reader = Callable[[Iterable[Member], Ledger], Iterator[Document]]
_Cleaning = Callable[[], bgh.Decision]

# The years of the paper's BGH corpus.
OPEN_LEGAL_DATA_YEARS = (2014, 2019)


def read_bgh(members: Iterable[Member], ledger: Ledger, branch: bgh.Branch) -> Iterator[Document]:
    """One branch's decisions from PDFs, text files or Open Legal Data's JSON Lines."""
    for member in members:
        for name, clean in _bgh_candidates(member, ledger):
            try:
                decision = clean()
            except InputError as reason:
                ledger.drop(name, str(reason))
                continue
            if decision.branch == branch:
                yield decision.document
            else:
                ledger.drop(name, "other branch")


def _bgh_candidates(member: Member, ledger: Ledger) -> Iterator[tuple[str, _Cleaning]]:
    name, data = member
    if name.lower().endswith(".pdf"):
        yield name, lambda: bgh.decision_from_text("\n".join(pdf_pages(data)))
    elif ".jsonl" in name:
        if not data.lstrip(b"\xef\xbb\xbf \r\n").startswith(b"{"):
            raise InputError(f"The file for {name} is not JSON Lines: it starts {data[:12]!r}.")
        first, last = OPEN_LEGAL_DATA_YEARS
        ledger.note(f"Of Open Legal Data, only the BGH's cases of {first} to {last} were read.")
        # Testing the bytes spares parsing the other courts' cases.
        for line in (line for line in data.split(b"\n") if b'"bgh"' in line):
            try:
                case = json.loads(line)
                date = datetime.date.fromisoformat(case["date"])
                if case["court"]["slug"] == "bgh" and first <= date.year <= last:
                    number, content = case.get("file_number") or "", case.get("content") or ""
                    yield number, partial(bgh.decision_from_markup, content, number, date)
            except (ValueError, KeyError, TypeError):
                ledger.drop(name, "damaged record")
    else:
        yield name, lambda: bgh.decision_from_text(decode(data, "utf-8"))


def _by_file(clean: Callable[[str, str], Iterator[Document]]) -> Reader:
    """A reader from a function of a file's stem and text, which raises its reason to skip it."""

    def read(members: Iterable[Member], ledger: Ledger) -> Iterator[Document]:
        for name, data in members:
            try:
                yield from clean(PurePosixPath(name).stem, decode(data))
            except InputError as reason:
                ledger.drop(name, str(reason))

    return read


def _with_unique_ids(reader: Reader) -> Reader:
    """Number the later documents that share a citation, as orders on one page or day do."""

    def read(members: Iterable[Member], ledger: Ledger) -> Iterator[Document]:
        unique = UniqueNames()
        return (document._replace(id=unique(document.id)) for document in reader(members, ledger))

    return read


READERS: dict[str, Reader] = {
    "files": read_members,
    "scotus": _with_unique_ids(_by_file(scotus.opinion)),
    "scotus-per-curiam": _by_file(scotus.per_curiam),
    "bgh-civil": _with_unique_ids(partial(read_bgh, branch="civil")),
    "bgh-criminal": _with_unique_ids(partial(read_bgh, branch="criminal")),
    "europarl": europarl.read_days,
    "europarl-v7-de": partial(europarl.read_aligned, language="de"),
    "europarl-v7-en": partial(europarl.read_aligned, language="en"),
    "uksc": _by_file(further.uksc),
    "india": _by_file(further.india),
    "cjeu": _by_file(further.cjeu),
    "ecthr": _by_file(further.ecthr),
}
