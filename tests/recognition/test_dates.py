import datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from recognition.entities.dates import parse_date
from recognition.entities.months import MONTH_NAMES

ANY_YEAR = (1500, 2100)


@pytest.mark.parametrize(
    ("written", "standard"),
    [
        ("18 Août 1903", "1903-08-18"),
        ("1er janvier 1900", "1900-01-01"),
        ("18aout1903", "1903-08-18"),
        ("12 7bre 1824", "1824-09-12"),
        ("12 X.bre 1824", "1824-12-12"),
        ("12/9/1903", "1903-09-12"),
        ("12.IX.1903", "1903-09-12"),
        ("1903-09-12 00:00:00", "1903-09-12"),
        ("Oct. 17th, 1898", "1898-10-17"),
        ("3 de mayo de 1895", "1895-05-03"),
        ("16 Aug 17__", "17XX-08-16"),
        ("1? mars 1903", "1903-03-1X"),
        ("mars 1903", "1903-03"),
        ("4 mars", "XXXX-03-04"),
        ("17XX", "17XX"),
        ("10 Feb 1675/6", "1676-02-10"),
        ("29 Feb 1699/1700", "1700-02-29"),
        ("18 brumaire an VIII", "1799-11-09"),
        ("9 thermidor an 2", "1794-07-27"),
        ("11 frimaire an XIII", "1804-12-02"),
        ("11 Mars 85", "XX85-03-11"),
        ("30 février 1903", ""),
        ("29 février 1900", ""),
        ("3 jui 1903", ""),
        ("Marie", ""),
        ("", ""),
    ],
)
def test_written_dates(written, standard):
    assert parse_date(written, "fr", ANY_YEAR) == standard


def test_the_registers_years_complete_a_short_year():
    assert parse_date("11 Mars 85", "fr", (1883, 1892)) == "1885-03-11"


def test_english_figures_are_read_only_when_one_order_fits():
    assert parse_date("1/2/1900", "en", ANY_YEAR) == ""
    assert parse_date("10/17/1898", "en", ANY_YEAR) == "1898-10-17"


@settings(derandomize=True)
@given(
    st.dates(datetime.date(1500, 1, 1), datetime.date(2099, 1, 1)),
    st.sampled_from(list(MONTH_NAMES)),
)
def test_any_day_in_any_language(day, language):
    written = f"{day.day} {MONTH_NAMES[language][day.month - 1]} {day.year}"
    assert parse_date(written, language, ANY_YEAR) == day.isoformat()


@settings(derandomize=True, max_examples=500)
@given(st.text() | st.text("0123456789xX_?/- marsbre", max_size=14))
def test_a_standard_date_is_its_own_standard(written):
    standard = parse_date(written, "fr", ANY_YEAR)
    assert parse_date(standard, "fr", ANY_YEAR) == standard
