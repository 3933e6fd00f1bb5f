"""Dates, ages, names and lines as GEDCOM has them."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from archive.exports.documents.gedcom.ages import age_of
from archive.exports.documents.gedcom.dates import date_of
from archive.exports.documents.gedcom.lines import lines_7, lines_551
from archive.exports.documents.gedcom.names import Name, split_name
from archive.exports.documents.gedcom.versions import Gedcom7, Gedcom551
from recognition.entities.dates import parse_date, republican_date


def values(lines):
    return [line.split(" ", 2)[2:] for line in "".join(lines).splitlines()]


@pytest.mark.parametrize(
    ("written", "in_7", "in_551", "has_phrase"),
    [
        ("12 7bre 1903", "12 SEP 1903", "12 SEP 1903", False),
        ("mars 1903", "MAR 1903", "MAR 1903", False),
        ("1_ mars 1903", "MAR 1903", "MAR 1903", True),
        ("16 Aug 17__", "BET 1700 AND 1799", "BET 1700 AND 1799", True),
        ("4 mars", "", "(4 mars)", True),
        ("Pâques", "", "(Pâques)", True),
        ("10 Feb 1675/6", "JULIAN 10 FEB 1676", "10 FEB 1675/76", True),
        ("29 Feb 1699/1700", "JULIAN 29 FEB 1700", "29 FEB 1699/00", True),
        ("29 Feb 1700", "JULIAN 29 FEB 1700", "@#DJULIAN@ 29 FEB 1700", False),
        ("3 mai 1560", "JULIAN 3 MAY 1560", "@#DJULIAN@ 3 MAY 1560", False),
        ("3 mai 1660", "3 MAY 1660", "3 MAY 1660", False),
        ("18 brumaire an VIII", "FRENCH_R 18 BRUM 8", "@#DFRENCH R@ 18 BRUM 8", True),
        ("vendredi 8 novembre 1799", "8 NOV 1799", "8 NOV 1799", False),
    ],
)
def test_a_date_keeps_its_calendar_and_gains_nothing(written, in_7, in_551, has_phrase):
    date = date_of(parse_date(written, "fr", (1500, 2000)), written)
    assert values(Gedcom7(print).date(date)) == [[in_7] if in_7 else [], *[[written]] * has_phrase]
    assert values(Gedcom551().date(date)) == [[in_551]]


def test_the_first_and_last_day_of_each_republican_year_come_back():
    for year in range(1, 15):
        for day, month, name in (1, 1, "VEND"), (5 + (year % 4 == 3), 13, "COMP"):
            date = date_of(republican_date(year, month, day), "vendémiaire")
            assert date.value == f"{day} {name} {year}"


@pytest.mark.parametrize(
    ("written", "months", "value"),
    [
        ("34", "", "34y"),
        ("3/12", "", "3m"),
        ("2 3/12", "", "2y 3m"),
        ("2½", "", "2y 6m"),
        ("1", "4", "1y 4m"),
        ("", "4", "4m"),
        ("soixante-dix ans", "", "70y"),
        ("un an et trois mois", "", "1y 3m"),
        ("6 weeks", "", "6w"),
        ("environ 30 ans", "", ""),
        ("3?", "", ""),
        ("1.5", "", ""),
        ("15/30", "", ""),
        ("infant", "", ""),
    ],
)
def test_an_age_is_exact_or_only_a_phrase(written, months, value):
    assert age_of(written, months).value == value


@pytest.mark.parametrize(
    ("whole", "language", "name"),
    [
        ("John H. Smith, Jr.", "en", Name("John H.", "Smith", "Jr.")),
        ("Smith, John", "en", Name("John", "Smith")),
        ("Marie Anne Le Goff", "fr", Name("Marie Anne", "Le Goff")),
        ("LE GOFF Jean Marie", "fr", Name("Jean Marie", "LE GOFF")),
        ("Mary", "en", Name("Mary")),
        ("Juan Pérez García", "es", Name("Juan Pérez García")),
    ],
)
def test_a_full_name_is_parted_where_its_surname_shows(whole, language, name):
    assert split_name(whole, language) == name


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.text("0123456789/½ ,.?_-adeimnorstX", max_size=12), st.sampled_from(["en", "es"]))
def test_nothing_that_is_keyed_stops_an_export(text, language):
    date_of(parse_date(text, language, (1500, 2000)), text)
    age_of(text)
    name = split_name(text, language)
    assert sorted(f"{name.given}{name.surname}{name.suffix}".replace(" ", "").replace(",", "")) == (
        sorted(text.replace(" ", "").replace(",", ""))
    )


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(st.text("aØ@𐐀", min_size=2, max_size=70), min_size=5, max_size=40).map(" ".join))
def test_a_long_note_never_breaks_beside_a_space_or_inside_a_character(text):
    lines = lines_551(1, "NOTE", text).splitlines(keepends=True)
    pieces = [line[len("2 CONC ") : -2] for line in lines]
    assert max(len(line.encode()) for line in lines) <= 255
    assert all(piece == piece.strip() for piece in pieces)
    assert "".join(piece.replace("@@", "@") for piece in pieces) == text


def test_words_of_one_letter_are_not_run_together():
    lines = lines_551(1, "NOTE", "a " * 300).splitlines()
    assert {line[:6] for line in lines[1:]} == {"2 CONT"}
    assert " ".join(line[7:] for line in lines).split() == ["a"] * 300


def test_text_cannot_pose_as_a_line_or_a_pointer():
    assert lines_7(1, "NOTE", "@I1@ a@b\n0 TRLR") == "1 NOTE @@I1@ a@b\r\n2 CONT 0 TRLR\r\n"
    assert lines_551(2, "PLAC", "@I1@\n0 TRLR") == "2 PLAC @@I1@@ 0 TRLR\r\n"
    assert len(lines_551(2, "PLAC", "é" * 300).encode()) <= 255
