"""Dates as people and programs write them. Day and month are never guessed."""

import datetime
import re
import unicodedata
from collections import defaultdict
from contextlib import suppress
from functools import cache, lru_cache
from itertools import product
from typing import Any

from dateutil import parser

_TIME = r"(?:[T ,].*)?"
_YEAR_FIRST = re.compile(
    r"(\d{4})(?:[-/.] ?(\d\d?)(?:[-/.] ?(\d\d?)\.?(?:[T ,Z+-].*)?)?"
    r"|(\d\d)(\d\d)(?:T.*|\d{6})?)?"
)
_YEAR_LAST = re.compile(rf"(\d\d?) ?([-/.]) ?(\d\d?) ?\2 ?(\d{{4}}|\d\d){_TIME}")
_NUMBER = re.compile(r"-?\d+(?:[.,]\d+)?")
_YEAR = r"(?:1[789]|20)\d\d"
_IN_NAME = re.compile(rf"(?<!\d)(?:{_YEAR}([-.]?)\d\d\1\d\d|\d\d?([-.])\d\d?\2{_YEAR})(?!\d)")
_YEAR_FOLDER = re.compile(rf"(?:^|/)({_YEAR})(?=/)")
# No court's records go back further, so an earlier year stands for a missing date.
_EARLIEST_YEAR = 1200
# So do the days from which Windows, SQL Server and spreadsheets count.
_ZEROS = {(1601, 1, 1), (1753, 1, 1), (1899, 12, 30), (1899, 12, 31), (1900, 1, 1), (1904, 1, 1)}
_LOCALES = "bg bs cs da de_AT el es et fi fr hr hu id it lt lv nb nl pl pt ro ru sk sl sq sv tr uk"
# Each set of locales with the dates that it is tried on. Loading them all takes a moment.
# "listopada" is October in Croatian, which puts a dot after the day, and November in Polish.
_ATTEMPTS = {"en de": "", f"en de {_LOCALES}": "", "hr": r"\d+\. \w+a \d{4}(?! ?r)", "pl": r"\d+ "}
# Small words within dates, as in "le 1er mars" and "12 de marzo del 2020".
_FILLERS = "de del den der vom le er il º r roku g godine г года року uhr"


@cache
def _parser(locales: str) -> parser.parser:
    """A parser for these locales' month names, but none that can mean two months."""
    from babel.dates import get_day_names, get_month_names

    meanings = defaultdict(set, SEPT={9}, MRZ={3}, MAERZ={3}, STUDENOG={11})
    forms: Any = product(("wide", "abbreviated"), ("format", "stand-alone"), locales.split())
    for form in forms:
        for month, name in get_month_names(*form).items():
            meanings[_folded(name).rstrip(".")].add(month)
    weekdays = [day for code in locales.split() for day in get_day_names(locale=code).values()]

    class Names(parser.parserinfo):
        MONTHS = [tuple(n for n in meanings if meanings[n] == {m}) for m in range(1, 13)]  # noqa: RUF012
        JUMP = [*parser.parserinfo.JUMP, *map(_folded, _FILLERS.split() + weekdays)]  # noqa: RUF012

        def convertyear(self, year: int, century_specified: bool = False) -> int:
            return year if century_specified else _full_year(year)

    return parser.parser(Names())


def _folded(text: str) -> str:
    """In capitals without accents, since capitals may lose theirs: "MAYIS" is "Mayıs"."""
    return re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", text.upper()))


@lru_cache(maxsize=65_536)
def readings(value: str) -> dict[str, datetime.date]:
    """The dates that `value` can mean: under "any", or under "day first" and "month first".

    Empty if it is no date. A year or month alone stands for its first day.
    """
    if match := _YEAR_LAST.fullmatch(value):
        first, second, year = int(match[1]), int(match[3]), _full_year(int(match[4]))
        found = {"day first": valid_date(year, second, first)}
        found["month first"] = valid_date(year, first, second)
        if match[2] == "-" and len(match[4]) == 2:
            return {}  # 19-12-31 may as well start with the year
        if match[2] == "." or first == second:
            found = {"any": found["day first"]}
    else:
        found = {"any": _unambiguous(value)}
    return {order: date for order, date in found.items() if date}


def stated_date(value: str) -> datetime.date | None:
    """The date, if `value` can mean only one."""
    dates = list(readings(value.strip()).values())
    return dates[0] if len(dates) == 1 else None


def date_in_name(name: str) -> datetime.date | None:
    """The one full date in a file's path, or else the year that names one of its folders."""
    found = _IN_NAME.finditer(name.rpartition("/")[2].replace("_", "-"))
    dates = {stated_date(match[0]) for match in found} - {None}
    dates = dates or {valid_date(int(year)) for year in _YEAR_FOLDER.findall(name)}
    return dates.pop() if len(dates) == 1 else None


def _unambiguous(value: str) -> datetime.date | None:
    if match := _YEAR_FIRST.fullmatch(value.removesuffix(".0")):
        return valid_date(*map(int, filter(None, match.groups())))
    if _NUMBER.fullmatch(value):
        return _from_number(float(value.replace(",", ".")))
    if len(value) <= 60 and re.search(r"[^\W\d]{3}", value) and re.search(r"\d", value):
        for locales in (codes for codes, shape in _ATTEMPTS.items() if re.match(shape, value)):
            with suppress(ValueError, OverflowError):
                # Year 1 shows that the value had no year of its own.
                found = _parser(locales).parse(_folded(value), datetime.datetime.min, ignoretz=True)
                return valid_date(found.year, found.month, found.day)
    return None


def _from_number(number: float) -> datetime.date | None:
    """An Excel day number, or Unix time in seconds or (as pandas writes it) milliseconds."""
    if 3_000 <= number < 80_000:
        day = datetime.date(1899, 12, 30) + datetime.timedelta(days=int(number))
    elif 1e8 <= abs(number) < 1e13:
        seconds = number if abs(number) < 6e9 else number / 1000
        day = datetime.date(1970, 1, 1) + datetime.timedelta(days=seconds // 86_400)
    else:
        return None
    return valid_date(day.year, day.month, day.day)


def _full_year(year: int) -> int:
    """Decisions lie in the past, so two digits mean the latest such year that has begun."""
    now = datetime.date.today().year
    return year if year >= 100 else now - (now - year) % 100


def valid_date(year: int, month: int = 1, day: int | None = None) -> datetime.date | None:
    """The date, if a decision can bear it. A year or month stands for its first day."""
    latest = datetime.date.today().year + 1  # so that a slow clock costs no date
    with suppress(ValueError):
        if _EARLIEST_YEAR <= year <= latest and (year, month, day) not in _ZEROS:
            return datetime.date(year, month, 1 if day is None else day)
    return None
