"""A table's rows to documents."""

import datetime
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from legal_entropy_utils.corpora.courts.registry import clean_known_layout
from legal_entropy_utils.corpora.dates import lacks_century, readings
from legal_entropy_utils.corpora.document import Document, Ledger
from legal_entropy_utils.corpora.files import TOO_LARGE
from legal_entropy_utils.corpora.formats.by_suffix import MAX_DOCUMENT_BYTES
from legal_entropy_utils.corpora.formats.columns import (
    Columns,
    NoTextColumn,
    Row,
    choose_columns,
    is_usual_text_name,
)
from legal_entropy_utils.corpora.formats.markup import without_html
from legal_entropy_utils.corpora.paragraphs import has_letters, one_line, to_paragraphs
from legal_entropy_utils.errors import InputError

SAMPLE_ROWS = 200
_EXCEL_CELL_LIMIT = 32_767
_UNDATED = "Rows whose date is unreadable were kept without one"
_NO_DATE = frozenset(["", "na", "n/a", "nan", "nat", "null", "none", "-", "\\n"])


def row_documents(
    table: str, rows: Iterator[Row], given: Columns, ledger: Ledger, *, prefix: str, alone: bool
) -> Iterator[tuple[str, Document]]:
    """Each row's group (empty unless one is asked for) and document. Ids start with `prefix`."""
    sample = list(islice(rows, SAMPLE_ROWS))
    if not sample:
        raise NoTextColumn(f"{table} has no rows.")
    columns = choose_columns(table, sample, given, alone=alone)
    if not given.text and not is_usual_text_name(columns.text or ""):
        ledger.note(
            f"The text was taken from column {columns.text!r}; --text-column names another."
        )

    def cell(row: Row, column: str | None) -> str:
        return "" if column is None else row.get(column, "")

    dated = _with_dates(table, ((cell(r, columns.date), r) for r in chain(sample, rows)), ledger)
    for number, (date, row) in enumerate(dated, 1):
        name = prefix + (one_line(cell(row, columns.id)) or f"row {number}")
        raw, group = cell(row, columns.text), one_line(cell(row, columns.group))
        if len(raw) == _EXCEL_CELL_LIMIT:
            ledger.note(f"Excel may have cut off texts in {table} at its 32,767 characters a cell.")
        if len(raw) > MAX_DOCUMENT_BYTES:
            ledger.drop(name, TOO_LARGE)
        elif given.group and not group:
            ledger.drop(name, "no group")
        elif known := clean_known_layout(raw, ledger, row):
            yield group, Document(name, date or known.date, known.text)
        elif has_letters(text := to_paragraphs(without_html(raw))):
            yield group, Document(name, date, text)
        else:
            ledger.drop(name, "no text")


def _with_dates(
    table: str, rows: Iterable[tuple[str, Row]], ledger: Ledger
) -> Iterator[tuple[datetime.date | None, Row]]:
    """Rows wait from the first date like 01/02/2019 until one like 13/02/2019 settles the order."""
    orders: dict[str, str] = {}
    waiting: list[tuple[str, dict[str, datetime.date], Row]] = []
    for value, row in rows:
        dates = readings(one_line(value[:100]))
        if not dates and value.lower() not in _NO_DATE:
            # One example is enough, and a folder may hold thousands of tables.
            if not any(note.startswith(_UNDATED) for note in ledger.notes):
                ledger.note(f"{_UNDATED}, such as {value[:40]!r} in {table}.")
        elif dates and lacks_century(value):
            ledger.note("Two-digit years were read as lying within the last hundred years.")
        if len(dates) == 1 and "any" not in dates:
            orders.setdefault(next(iter(dates)), value)
            if len(orders) > 1:
                raise InputError(
                    f"{table} has the day first in {orders['day first']!r} but the month first in "
                    f"{orders['month first']!r}: write dates as 2019-12-31, "
                    "or pass --date-column none."
                )
        waiting.append((value, dates, row))
        if orders or len(waiting[0][1]) < 2:
            order = next(iter(orders), "any")
            yield from ((dates.get("any") or dates.get(order), row) for _, dates, row in waiting)
            waiting.clear()
    if waiting:
        raise InputError(
            f"{table}: no date shows whether {waiting[0][0]!r} has the day or the month first. "
            "Write dates as 2019-12-31, or pass --date-column none."
        )
