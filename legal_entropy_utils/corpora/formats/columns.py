"""Which columns of a table hold the text, the date, the id and the group."""
# ruff: noqa: SIM905

import re
import unicodedata
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache

from legal_entropy_utils.corpora.dates import readings
from legal_entropy_utils.errors import InputError

Row = dict[str, str]

_TEXT_NAMES = frozenset(
    "text texts fulltext plaintext rawtext cleantext content contents body html htmlwithcitations "
    "opiniontext decisiontext judgmenttext judgementtext casetext documenttext textcontent "
    "volltext inhalt entscheidungstext urteilstext wortlaut".split()
)
# These may as well hold "affirmed" or a file name, so they count only if they hold prose.
_LIKELY_TEXT_NAMES = frozenset(
    "opinion opinions majorityopinion decision judgment judgement ruling document speech sentence "
    "paragraph urteil entscheidung dokument gruende entscheidungsgruende rede satz absatz".split()
)
DECISION_DATE_NAMES = frozenset(
    "date decisiondate datedecided datedecision dateofdecision decided decidedon judgmentdate "
    "judgementdate opiniondate dcdate dctermsdate citationdate datum entscheidungsdatum "
    "entschdatum urteilsdatum verkuendungsdatum".split()
)
_DATE_TIERS = (
    DECISION_DATE_NAMES,
    ("datefiled", "filed", "filingdate"),
    ("year", "jahr", "decisionyear", "yeardecided", "entscheidungsjahr"),
)
_DATE_LIKE = re.compile("date|datum|time|published")
_RECORD_KEEPING = re.compile("creat|updat|modif|scrap|download|retriev|access|abruf|export|birth")
_ID_NAMES = (
    "id docid documentid caseid opinionid decisionid identifier doknr kennung ecli aktenzeichen az "
    "filenumber docket docketnumber casenumber citation slug filename dateiname file datei pk nr"
).split()
_KNOWN_NAMES = _TEXT_NAMES.union(_LIKELY_TEXT_NAMES, _ID_NAMES, *_DATE_TIERS)
_UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue"})


class NoTextColumn(InputError):
    """A table that holds no documents. Beside other files, it is taken for metadata."""


@dataclass(frozen=True)
class Columns:
    """Column names; None where the user gave none or the table has none."""

    text: str | None = None
    date: str | None = None
    id: str | None = None
    group: str | None = None


@lru_cache(maxsize=4096)
def plain_name(name: str) -> str:
    """A name without case, spaces, punctuation, umlauts or the number that marks a repeat."""
    name = unicodedata.normalize("NFC", re.sub(r" \(\d+\)$", "", name))
    return "".join(filter(str.isalnum, name.casefold().translate(_UMLAUTS)))


def known_names(cells: Iterable[str], given: Columns) -> int:
    """How many column names there are among `cells`: the mark of a header row."""
    wanted = {plain_name(name) for name in vars(given).values() if name}
    names = {plain_name(cell) for cell in cells if len(cell) < 100}
    return len(names & _KNOWN_NAMES | names & wanted)


def choose_columns(table: str, sample: Sequence[Row], given: Columns, *, alone: bool) -> Columns:
    """Settle the columns from a table's first rows. `alone` means that the user named the table."""
    finder = _Finder(table, sample)
    text = finder.text(given.text, alone)
    return Columns(
        text,
        finder.date(given.date, text),
        finder.given(given.id, "id_column") if given.id else finder.id(text),
        finder.given(given.group, "--group-by") if given.group else None,
    )


def is_usual_text_name(column: str) -> bool:
    return _leaf(column) in _TEXT_NAMES


def _leaf(column: str) -> str:
    """The last part of a nested name: "fields.content" is a "content"."""
    whole = plain_name(column)
    return whole if whole in _KNOWN_NAMES else plain_name(column.rpartition(".")[2])


def _listed(columns: Sequence[str]) -> str:
    shown = ", ".join(repr(column[:40]) for column in columns[:40])
    return shown + (f" and {len(columns) - 40} more" if len(columns) > 40 else "")


class _Finder:
    def __init__(self, table: str, sample: Sequence[Row]) -> None:
        self.table = table
        self.values: dict[str, list[str]] = {}
        for row in sample:
            for column, value in row.items():
                self.values.setdefault(column, []).extend([value] if value else [])
        self.columns = list(self.values)

    def given(self, name: str, option: str, error: type[InputError] = InputError) -> str:
        if name in self.columns:
            return name
        # A nested object, such as a court, goes by its name.
        for wanted in (plain_name(name), plain_name(name) + "name", plain_name(name) + "slug"):
            found = [c for c in self.columns if plain_name(c) == wanted] or [
                c for c in self.columns if plain_name(c.partition(".")[2]) == wanted != ""
            ]
            if found:
                return self._only(found, option)
        raise error(
            f"{self.table} has no column {name!r} for {option}. "
            f"Its columns are {_listed(self.columns)}."
        )

    def text(self, given: str | None, alone: bool) -> str:
        if given:
            return self.given(given, "--text-column", NoTextColumn)
        usual = [c for c in self.columns if is_usual_text_name(c)]
        likely = [c for c in self.columns if _leaf(c) in _LIKELY_TEXT_NAMES]
        found = self._prose(usual, 3) + self._prose(likely, 12)
        if not found and alone:
            found = self._prose(self.columns, 12) or usual or self._prose(likely, 3)
        if not found:
            raise NoTextColumn(
                f"{self.table} has no column that looks like text: name one with --text-column. "
                f"Its columns are {_listed(self.columns)}."
            )
        return self._only(found, "--text-column")

    def date(self, given: str | None, text: str) -> str | None:
        if given:
            if given.lower() == "none" and given not in self.columns:
                return None
            column = self.given(given, "--date-column")
            if self.values[column] and not self._holds_dates(column):
                raise InputError(
                    f"Column {column!r} of {self.table} holds no dates, but values such as "
                    f"{self.values[column][0][:40]!r}: name another with --date-column."
                )
            return column
        beside = self._beside(text)
        tiers = [[c for c in beside if _leaf(c) in names] for names in _DATE_TIERS]
        others = [
            c
            for c in beside
            if _DATE_LIKE.search(_leaf(c)) and not _RECORD_KEEPING.search(_leaf(c))
        ]
        for tier in [*tiers, others]:
            if found := [column for column in tier if self._holds_dates(column)]:
                return self._only(found, "--date-column")
        # Dates may begin further down; values that are none get reported.
        return next((column for tier in tiers for column in tier), None)

    def id(self, text: str) -> str | None:
        beside = {_leaf(c): c for c in reversed(self._beside(text)) if self.values[c]}
        return next((beside[name] for name in _ID_NAMES if name in beside), None)

    def _beside(self, text: str) -> list[str]:
        """The columns that describe the document itself: "court.id" is not its id."""
        return [
            column
            for column in self.columns
            if plain_name(column) in _KNOWN_NAMES
            or (parent := column.rpartition(".")[0]) in ("meta", "metadata")
            or text.startswith(parent)
        ]

    def _holds_dates(self, column: str) -> bool:
        return any(readings(value) for value in self.values[column] if len(value) < 100)

    def _prose(self, columns: Collection[str], words: int) -> list[str]:
        """The columns whose cells have at least so many words on average."""
        return [
            column
            for column in columns
            if (values := self.values[column])
            and sum(map(_rough_words, values)) >= words * len(values)
        ]

    def _only(self, found: Sequence[str], option: str) -> str:
        if len(found) > 1:
            raise InputError(
                f"{self.table} has several columns that fit, {_listed(found)}: choose one with "
                f"{option}. Its columns are {_listed(self.columns)}."
            )
        return found[0]


def _rough_words(value: str) -> int:
    # Scripts without spaces have a word about every other character.
    head = value[:2000]
    return max(len(head.split()), (len(head.encode(errors="replace")) - len(head)) // 5)
