"""What must hold of each parser, whatever it is given. Any exception is a failure."""

import calendar
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from io import BytesIO

import numpy as np

from recognition.entities.dates import LAST_JULIAN_YEAR, MONTHS, parse_date
from recognition.entities.numerals import WORDS
from recognition.entities.values import comparable, standardise
from recognition.errors import InputError
from recognition.formats.index_csv import index_columns, index_row, parse_index
from recognition.formats.name_lists import KINDS, LONGEST_NAME, read_name_list
from recognition.formats.spreadsheets import csv_lines
from recognition.formats.xml_lines import parse_xml_lines
from recognition.template_files import PRESETS, load_template, read_template, template_text
from tests.transcripts import alto_xml, page_xml, region, table

TABLE, CENSUS = load_template("fr-tables-decennales"), load_template("us-census-1930")
ANY_YEAR = (1000, 2999)
LINE = ("Roux Anne", 10, 20, 300, 60)


def assert_edtf(date: str) -> None:
    """Some real day fits it, with each X as any digit. Early leap years may be Julian."""
    assert re.fullmatch(r"[12X][0-9X]{3}(-[0-9X]{2}){0,2}", date), date
    year, month, day = [*date.replace("X", ".").split("-"), "..", ".."][:3]
    years = (
        [n for n in range(ANY_YEAR[0], ANY_YEAR[1] + 1) if re.match(year, str(n))]
        if day == "29"
        else [2000]
    )
    leap = any(calendar.isleap(n) or (n <= LAST_JULIAN_YEAR and n % 4 == 0) for n in years)
    assert any(
        re.match(day, f"{d:02}")
        for m in range(1, 13)
        if re.match(month, f"{m:02}")
        for d in range(1, calendar.monthrange(2000 if leap else 2001, m)[1] + 1)
    ), date


def dates(data: bytes) -> None:
    written = data.decode(errors="ignore")
    for language in ("fr", "en"):
        if date := parse_date(written, language, ANY_YEAR):
            assert_edtf(date)
            assert parse_date(date, language, ANY_YEAR) == date, date
            if _only_figures(written):
                assert not _digits(date) - _digits(written), date


def _only_figures(written: str) -> bool:
    """Words and a double year stand for digits that are not written."""
    plain = unicodedata.normalize("NFKD", written).casefold()
    return not re.search(r"[^\W\d_]|[0-9]{4}\W*/", plain)


def _digits(text: str) -> Counter[int]:
    plain = unicodedata.normalize("NFKD", text)
    return Counter(int(sign) for sign in plain if sign.isdecimal() and int(sign))


def ages(data: bytes) -> None:
    """An age stays as written, and no digit of an age or a number is lost or made up."""
    written = data.decode(errors="ignore")
    age, number = (standardise(written, CENSUS.field(key), CENSUS) for key in ("age", "family"))
    assert age in (" ".join(written.split()), "?")
    assert _digits(comparable(age, "age")) == _digits(written)
    assert standardise(number, CENSUS.field("family"), CENSUS) == number
    if re.search("[0-9]", written):
        assert _digits(number) == _digits(written), number
    cell = "".join(csv_lines(["page", "age"], [{"page": "p", "age": written}]))
    try:
        rows = parse_index(cell.encode(), CENSUS)["p"]
    except InputError:
        return
    if rows and not re.search(r"[^\W\d]", written):
        assert not _digits(rows[0].values["age"]) - _digits(written)


def templates(data: bytes) -> None:
    try:
        template = read_template("t", data)
    except InputError:
        return
    assert read_template("t", template_text(template).encode()) == template


def transcripts(data: bytes) -> None:
    try:
        page = parse_xml_lines(data)
    except InputError:
        return
    assert 0 <= page.width < np.inf and 0 <= page.height < np.inf
    for points in (each for line in page.lines for each in (line.baseline, line.outline)):
        assert points.shape[1:] == (2,) and np.isfinite(points).all()


def index(data: bytes) -> None:
    """What is read is whole, and reads the same once we have written it."""
    try:
        pages = parse_index(data, TABLE)
    except InputError:
        return
    for row in (row for rows in pages.values() for row in rows):
        assert list(row.values) == [field.id for field in TABLE.fields]
        if row.values["date"] and "date" not in row.unsure:
            assert_edtf(row.values["date"])
        if any(row.values.values()) and row.unsure == row.absent:
            text = "".join(csv_lines(index_columns(TABLE), [index_row("p", 1, row.values, [])]))
            assert parse_index(text.encode(), TABLE)["p"][0].values == row.values


def lists(data: bytes) -> None:
    for kind in KINDS:
        try:
            counts = read_name_list(BytesIO(data), kind).counts
        except InputError:
            continue
        assert counts
        assert all(0 < len(name) <= LONGEST_NAME and n >= 1 for name, n in counts.items())


@dataclass(frozen=True)
class Target:
    check: Callable[[bytes], None]
    seeds: Sequence[bytes]
    words: Sequence[str]  # for the fuzzer to splice in


def _seeds(*texts: str) -> list[bytes]:
    return [text.encode() for text in texts]


SIGNS = ["²", "½", "٣", "１", "\u00a0", "é", "9" * 30, "-1", "1e999", "__", "XX", "?"]
XML_WORDS = [*SIGNS, "<!--a-->", "<![CDATA[a]]>", "&#10;", '<Point x="1" y="2"/>', "<HYP/>"]
TARGETS = {
    "dates": Target(
        dates,
        _seeds(
            "16 Aug 17__",
            "29 Feb 1699/1700",
            "12/9/1903",
            "18 brumaire an VIII",
            "1903-03-1X",
            "le trois mars mil neuf cent deux",
            "12 7bre 24",
            "hier [1820-02-29]",
        ),
        [*SIGNS, *MONTHS, *WORDS],
    ),
    "ages": Target(
        ages, _seeds("3/12", "1 3/12", "12.0", "twenty one", "12-Mar", "007"), [*SIGNS, *WORDS]
    ),
    "templates": Target(
        templates,
        [path.read_bytes() for path in sorted(PRESETS.glob("*.toml"))],
        [*SIGNS, "nan", "inf", "true", "[]", "{}", "1979-05-27", "[[fields]]", r"\u0000", "[" * 60],
    ),
    "page": Target(
        transcripts, [page_xml(region([LINE])), page_xml(table({(0, 0): [LINE]}))], XML_WORDS
    ),
    "alto": Target(
        transcripts, [alto_xml([LINE], "a.jpg"), alto_xml([LINE], version=2)], XML_WORDS
    ),
    "index": Target(
        index,
        _seeds(
            "page,row,surname,given_names,date,unsure\np,1,Roux,Anne,28/2/1905,surname\n",
            'Births\nVue;Nom et prénoms;Jour;Mois;Année\n1;"Roux, Anne";8;4;1911\n;VIAL Luc;;;\n',
            "page\tdate\np\t1154\np\t4116\np\t3000\n",
        ),
        [*SIGNS, "page", "date", "name", '="', "'=", ".0", "#REF!", "\r\n"],
    ),
    "lists": Target(
        lists,
        _seeds("Surname;Count\nROUX;1 200\nVial;3\n", "Erie, Pa\nLyon\n", "Roux 12\nVial 3\n"),
        [*SIGNS, "name", "count", "place", "1.2E+3"],
    ),
}
