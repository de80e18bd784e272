import datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from legal_entropy_utils.corpora.dates import date_in_name, readings, stated_date

EVE = datetime.date(2019, 12, 31)


@pytest.mark.parametrize(
    "value",
    [
        "2019-12-31", "2019/12/31", "20191231", "2019-12-31T23:30:00-05:00", "2019-12-31 00:00:00",
        "31.12.2019", "31. 12. 2019", "31.12.19", "31.12.2019 14:00", "12/31/2019", "31/12/2019",
        "Dec. 31, 2019", "December 31st, 2019", "31 Dec 2019", "31-Dec-19", "31. Dezember 2019",
        "Dienstag, den 31. Dez. 2019", "Tue, 31 Dec 2019 10:00:00 GMT",
        "43830", "43830.5", "1577750400", "1577750400000",
    ],
)  # fmt: skip
def test_spellings_of_one_day(value):
    assert stated_date(value) == EVE


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        ("1954", "1954-01-01"),
        ("1954.0", "1954-01-01"),
        ("März 2001", "2001-03-01"),
        ("01.02.2019", "2019-02-01"),
        ("May 17, 54", "1954-05-17"),
        ("-493171200000", "1954-05-17"),
    ],
)
def test_partial_and_old_dates(value, expected):
    assert stated_date(value).isoformat() == expected


@pytest.mark.parametrize(
    "value",
    ["", "unknown", "May", "Dec 31", "12", "31.02.2019", "0001-01-01", "19-12-31", "9" * 50],
)
def test_what_is_no_date(value):
    assert readings(value) == {}


@pytest.mark.parametrize(
    "value",
    [
        "1000-01-01", "1111-11-11", "1753-01-01", "1899-12-30", "1900-01-01 00:00:00", "1.1.1900",
        "1 January 1900", "-2208988800000", "2201-05-04", "4 May 2201", "31/12/2999", "9999-12-31",
        "79999", "9000000000000",
    ],
)  # fmt: skip
def test_an_impossible_date_is_no_date(value):
    assert readings(value) == {}


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        ("1900", "1900-01-01"),
        ("1900-01-02", "1900-01-02"),
        ("1610-06-01", "1610-06-01"),
        ("17. listopada 2011.", "2011-10-17"),
        ("17 listopada 2011 r.", "2011-11-17"),
        ("17. listopadu 2011", "2011-11-17"),
        ("3. studenog 2011. godine", "2011-11-03"),
        ("5 MAYIS 2011", "2011-05-05"),
        ("5 NİSAN 2011", "2011-04-05"),
        ("5 AOUT 2011", "2011-08-05"),
        ("5 ΜΑΡΤΙΟΥ 2011", "2011-03-05"),
    ],
)
def test_old_dates_and_months_in_any_case(value, expected):
    assert stated_date(value).isoformat() == expected


@pytest.mark.parametrize("value", ["listopad 2011", "17. listopada 2011 r."])
def test_a_month_that_languages_disagree_on_is_not_guessed(value):
    assert stated_date(value) is None


def test_slashes_leave_the_order_open():
    assert readings("01/02/2019") == {
        "day first": datetime.date(2019, 2, 1),
        "month first": datetime.date(2019, 1, 2),
    }
    assert stated_date("01/02/2019") is None


@settings(derandomize=True, deadline=None)
@given(st.dates(datetime.date(1905, 1, 1), datetime.date(2025, 1, 1)))
def test_round_trip(date):
    for layout in ("%Y-%m-%d", "%d.%m.%Y", "%b. %d, %Y", "%d %B %Y", "%Y%m%d"):
        assert stated_date(date.strftime(layout)) == date


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("2019-12-31 A v. B.txt", EVE),
        ("2018/urteil_20191231.pdf", EVE),
        ("Urteil vom 31.12.2019.docx", EVE),
        ("court/2004/a.txt", datetime.date(2004, 1, 1)),
        ("doc_1954.txt", None),
        ("01-02-2019.txt", None),
        ("2019-12-31_2020-01-05.txt", None),
        ("export-2019-12-31/a.txt", None),
    ],
)
def test_dates_in_names(name, expected):
    assert date_in_name(name) == expected
