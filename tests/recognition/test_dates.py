import datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from recognition.entities.dates import parse_date
from recognition.entities.months import MONTH_NAMES
from recognition.entities.numerals import WORDS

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
        ("3 Mar 1699/00", "1700-03-03"),
        ("29 Feb 1699/1700", "1700-02-29"),
        ("18 brumaire an VIII", "1799-11-09"),
        ("9 thermidor an 2", "1794-07-27"),
        ("11 frimaire an XIII", "1804-12-02"),
        ("11 Mars 85", "XX85-03-11"),
        ("30 février 1903", ""),
        ("29 février 1900", ""),
        ("3_ février 1903", ""),
        ("29 février 19_1", ""),
        ("29 février 19_2", "19X2-02-29"),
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


@pytest.mark.parametrize(
    ("language", "written", "standard"),
    [
        ("fr", "le vingt-trois mars mil huit cent quatre-vingt-dix-sept", "1897-03-23"),
        ("fr", "L'an mil sept cent soixante et onze, le premier du mois d'août", "1771-08-01"),
        ("fr", "ce vingt-unième jour de 7bre dix-sept cent septante deux", "1772-09-21"),
        ("fr", "le dix-sept sept. mil neuf cent trois", "1903-09-17"),
        ("fr", "sept mars 1903", "1903-03-07"),
        ("fr", "le dix-huit brumaire an huit de la République", "1799-11-09"),
        ("fr", "l'an deux, le neuf thermidor", "1794-07-27"),
        ("fr", "mars mil huit cent douze", "1812-03"),
        ("fr", "mil huit cent douze", "1812"),
        ("fr", "brumaire an VIII", ""),
        ("fr", "trente février mil neuf cent", ""),
        ("fr", "trois quatre mars 1903", ""),
        ("fr", "trois 1903", ""),
        ("en", "the twenty-first day of May one thousand eight hundred and ninety", "1890-05-21"),
        ("en", "March third eighteen ninety-five", "1895-03-03"),
        ("en", "Monday, June eighteenth, nineteen hundred and six", "1906-06-18"),
        ("en", "3d March A.D. 1850", "1850-03-03"),
        ("en", "February eleventh 1731/2", "1732-02-11"),
        ("en", "2 September 1752", "1752-09-02"),
        ("en", "11 Feb 1731 O.S.", ""),
        ("en", "1903/04", "1903-04"),
        ("es", "a los veinte y tres días del mes de mayo de mil ochocientos dos", "1802-05-23"),
        ("es", "veintidós de setiembre de mil novecientos treinta", "1930-09-22"),
        ("la", "die vigesima tertia mensis Martii anno Domini 1750", "1750-03-23"),
        ("la", "anno millesimo septingentesimo quinto die tertia decima Maii", "1705-05-13"),
        ("la", "die xxiij Xbris MDCCL", "1750-12-23"),
    ],
)
def test_dates_in_words(language, written, standard):
    assert parse_date(written, language, ANY_YEAR) == standard


@settings(derandomize=True, max_examples=300)
@given(st.lists(st.sampled_from([*WORDS, "et", "mars", "nivose", "an", ",", "12"]), max_size=7))
def test_any_words_make_a_standard_date_or_none(words):
    standard = parse_date(" ".join(words), "fr", ANY_YEAR)
    assert parse_date(standard, "fr", ANY_YEAR) == standard
