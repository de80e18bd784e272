"""Documents from whatever a user has: a folder, an archive, a table or one file."""

import logging
import os
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from legal_entropy_utils.corpora.document import Document, Ledger, Record
from legal_entropy_utils.corpora.files import (
    ARCHIVES,
    NOT_TEXT,
    File,
    Unreadable,
    files_in_member,
    files_under,
    split_name,
)
from legal_entropy_utils.corpora.formats.by_suffix import DOCUMENT_FORMATS, file_document
from legal_entropy_utils.corpora.formats.columns import Columns, NoTextColumn
from legal_entropy_utils.corpora.formats.rows import SAMPLE_ROWS, row_documents
from legal_entropy_utils.corpora.formats.tables import TABLE_FORMATS, BrokenTable
from legal_entropy_utils.corpora.paragraphs import one_line
from legal_entropy_utils.errors import InputError

_Grouped = Iterator[tuple[str, Document]]

_SUFFIXES = (*DOCUMENT_FORMATS, *TABLE_FORMATS, *ARCHIVES)
_ABOUT_THE_CORPUS = re.compile(r"readme|read_me|liesmich|licen[cs]e|lizenz|copying", re.IGNORECASE)
_ADVICE = {
    NOT_TEXT: "If it is text, name its encoding with --encoding.",
    "not a table": "--group-by needs a table with a document a row.",
    "PDF without text": "If it is a scan, run text recognition (OCR) on it first.",
    "unknown file type": f"The known types are {', '.join(s[1:] for s in _SUFFIXES)}.",
}
_CHECKED_TABLES = 20
_logger = logging.getLogger(__name__)


def read_documents(
    path: str | Path,
    *,
    encoding: str | None = None,
    text_column: str | None = None,
    date_column: str | None = None,
    id_column: str | None = None,
    ledger: Ledger | None = None,
) -> Iterator[Document]:
    """The documents in a folder, archive, table or file, with NFC text, one paragraph a line.

    Columns and the encoding are found unless they are given. What is skipped goes to `ledger`,
    or is logged as a warning. Raises `InputError` if there is no document to read.
    """
    reader = _Reader(path, encoding, Columns(text_column, date_column, id_column), ledger)
    return (document for _, document in reader.read())


def read_groups(
    path: str | Path,
    group_by: str,
    *,
    encoding: str | None = None,
    text_column: str | None = None,
    date_column: str | None = None,
    id_column: str | None = None,
    ledger: Ledger | None = None,
) -> Iterator[tuple[str, Document]]:
    """Each row's value in the column `group_by`, as first spelt, with its document."""
    reader = _Reader(path, encoding, Columns(text_column, date_column, id_column, group_by), ledger)
    spellings: dict[str, str] = {}
    return ((spellings.setdefault(g.casefold(), g), document) for g, document in reader.read())


def check_readable(
    path: str | Path,
    *,
    encoding: str | None = None,
    text_column: str | None = None,
    date_column: str | None = None,
    id_column: str | None = None,
    group_by: str | None = None,
) -> None:
    """Raise the `InputError` that the first document or the first tables' first rows would."""
    columns = Columns(text_column, date_column, id_column, group_by)
    for _ in _Reader(path, encoding, columns, Ledger(), quick=True).read():
        pass


def corpus_name(path: str | Path) -> str:
    """A folder's name, or a file's without its format and compression suffixes."""
    # Not resolved: a link goes by its own name.
    absolute = Path(os.path.abspath(Path(path).expanduser()))  # noqa: PTH100
    stem, suffix = split_name(absolute.name)
    name = absolute.name if absolute.is_dir() else stem if suffix in _SUFFIXES else stem + suffix
    return one_line(name) or "corpus"


class _LoggingLedger(Ledger):
    def drop(self, name: str, reason: str) -> None:
        _logger.warning("Skipped %r: %s.", name, reason)
        super().drop(name, reason)

    def note(self, sentence: str) -> None:
        if sentence not in self.notes:
            _logger.warning("%s", sentence)
        super().note(sentence)


class _Reader:
    """One pass over a path. A quick one stops once it has seen that the path can be read."""

    def __init__(
        self,
        path: str | Path,
        encoding: str | None,
        columns: Columns,
        ledger: Ledger | None,
        quick: bool = False,
    ) -> None:
        self.path = Path(path).expanduser()
        if path == "" or not os.path.exists(self.path):  # noqa: PTH110
            raise InputError(f"There is no file or folder {str(path)!r}.")
        try:
            "a".encode(encoding or "utf-8")
        except (LookupError, UnicodeError):
            raise InputError(
                f"Unknown encoding {encoding!r}: give --encoding a name such as utf-8 or cp1250."
            ) from None
        self.encoding, self.columns, self.quick = encoding, columns, quick
        self.ledger = _LoggingLedger() if ledger is None else ledger
        self.ids: Counter[str] = Counter()
        self.tables = 0
        self.problems: list[str] = []

    def read(self) -> _Grouped:
        dropped_before = len(self.ledger.dropped)
        for group, document in self._everything():
            name = document.id
            while self.ids[name]:
                self.ids[document.id] += 1
                name = f"{document.id} ({self.ids[document.id]})"
            self.ids[name] += 1
            yield group, document._replace(id=name)
        if not self.ids:
            reasons = Counter(reason for _, reason in self.ledger.dropped[dropped_before:])
            skipped = ", ".join(f"{reason} ({count:,})" for reason, count in reasons.most_common())
            why = self.problems[0] if self.problems else f"Skipped: {skipped}." if skipped else ""
            raise InputError(f"{self.path} holds no readable document. {why}".strip())

    def _everything(self) -> _Grouped:
        file = File(one_line(self.path.name), self.path)
        if self.path.is_dir() or file.suffix in ARCHIVES:
            yield from self._container(self.path, "")
            return
        try:
            yield from self._file(file, alone=True)
        except Unreadable as error:
            raise InputError(self._explained(str(self.path), error)) from error

    def _container(self, path: Path, prefix: str) -> _Grouped:
        for found in files_in_member(path) if prefix else files_under(path):
            file = File(prefix + found.name, found.content)
            if self.quick and self.ids:
                if self.tables >= _CHECKED_TABLES or not path.is_dir():
                    return
                if file.suffix not in TABLE_FORMATS:
                    continue
            if file.suffix in ARCHIVES and not path.is_dir():
                self.ledger.drop(file.name, "archive inside an archive")
            elif _ABOUT_THE_CORPUS.fullmatch(split_name(file.name)[0]):
                self.ledger.drop(file.name, "README or licence")
            else:
                yield from self._member(file)

    def _member(self, file: File) -> _Grouped:
        """A file among others: its failure is recorded, unless an option would mend it."""
        read_before = len(self.ids)
        try:
            if file.suffix in ARCHIVES and isinstance(file.content, Path):
                yield from self._container(file.content, f"{file.name}/")
            else:
                yield from self._file(file, alone=False)
            return
        except Unreadable as error:
            reason = str(error)
            if reason in _ADVICE:
                self.problems.append(self._explained(file.name, error))
        except NoTextColumn as error:
            reason = "table without a text column"
            self.problems.insert(0, str(error))
        except BrokenTable as error:
            reason = "damaged table"
            self.problems.insert(0, str(error))
            self.ledger.note(str(error))
        self.ledger.drop(file.name, reason)
        if len(self.ids) > read_before:
            self.ledger.note(f"Only the start of {file.name} could be read.")

    def _file(self, file: File, *, alone: bool) -> _Grouped:
        if file.suffix not in _SUFFIXES:
            raise Unreadable("unknown file type")
        if isinstance(file.content, Path) and not file.content.is_file():
            raise Unreadable("cannot be opened")
        try:
            if file.suffix in TABLE_FORMATS:
                yield from self._tables(file, alone)
            elif self.columns.group:
                raise Unreadable("not a table")
            else:
                yield "", file_document(file, self.encoding, self.ledger)
        except RecursionError:
            raise Unreadable("nested too deeply") from None

    def _tables(self, file: File, alone: bool) -> _Grouped:
        self.tables += 1
        without_text: dict[str, NoTextColumn] = {}
        read_any = False
        for sheet, rows in TABLE_FORMATS[file.suffix](file, self.encoding, self.columns):
            table = f"{file.name}#{sheet}" if sheet else file.name
            prefix = "" if alone else f"{file.name}#"
            documents = row_documents(
                table, rows, self.columns, self.ledger, prefix=prefix, alone=alone and not sheet
            )
            try:
                yield from islice(documents, SAMPLE_ROWS if self.quick else None)
                read_any = True
            except NoTextColumn as error:
                without_text[table] = error
        if not read_any:
            raise next(iter(without_text.values()), NoTextColumn(f"{file.name} has no rows."))
        for table in without_text:
            self.ledger.drop(table, "table without a text column")

    @staticmethod
    def _explained(name: str, error: Unreadable) -> str:
        return f"Cannot read {name}: {error}. {_ADVICE.get(str(error), '')}".strip()


def read_records(
    path: str | Path, *, group_by: str | None = None, **options: Any
) -> Iterator[Record]:
    """Each document with its group and fields. The options are those of `read_documents`."""
    if group_by:
        return (Record(*grouped, {}) for grouped in read_groups(path, group_by, **options))
    return (Record("", document, {}) for document in read_documents(path, **options))
