"""Dates as registers write them, to ISO 8601, or to EDTF where a part is missing."""

import calendar
import datetime
import re
from collections.abc import Iterator
from itertools import chain, groupby, product

from recognition.entities.months import (
    MONTH_NAMES,
    NUMBERED_MONTHS,
    OTHER_SPELLINGS,
    REPUBLICAN_MONTHS,
    ROMAN,
)
from recognition.entities.numerals import JOINERS, WORDS, number_in_words, roman_number
from recognition.text import unaccented

LONGEST = 200
FILLERS = set(
    """le la l d de du en an annee jour mois republique francaise ce
    lundi mardi mercredi jeudi vendredi samedi dimanche
    the this on of in day month year our lord a ad
    monday tuesday wednesday thursday friday saturday sunday
    el los del dia dias mes ano lunes martes miercoles jueves viernes sabado domingo
    die mensis anno anni domini dni ,""".split()  # noqa: SIM905
)
MONTHS = {
    unaccented(name): number
    for number, name in chain(
        *(enumerate(names, 1) for names in MONTH_NAMES.values()),
        NUMBERED_MONTHS.items(),
        ((number, name) for number, names in OTHER_SPELLINGS.items() for name in names.split()),
    )
}
REPUBLICAN = {unaccented(name): number for number, name in enumerate(REPUBLICAN_MONTHS, 1)}
REPUBLIC = datetime.date(1792, 9, 22)
LAST_JULIAN_YEAR = 1752


def parse_date(written: str, language: str, years: tuple[int, int]) -> str:
    """The standard form, or "" for what is no date or could be two.

    `years` completes a year of two digits. Unread digits are written `_`, `?` or `X`.
    """
    if len(written) > LONGEST:
        return ""
    meant = re.search(r"\[([\dX]{4}-\d\d(?:-\d\d)?)\]\s*$", written)  # as in `hier [1820-02-29]`
    text = re.sub(r"[_?]", "x", unaccented(meant[1] if meant else written).strip())
    text = re.sub(r"[ t]00:00(:00)?$", "", text)  # a spreadsheet's midnight
    text = re.sub(r"\b([12]\d{3}) ?/ ?(\d{1,4})$", _dual_year, text)
    text = re.sub(r"(7|8|9|10|x)[ .^]*b(re|er|ris|r)?\b", r"\1bre", text)
    text = re.sub(r"(?<=\d)(er|st|nd|rd|th|d|eme|e|o|a)\b", "", text)
    parts = re.findall(r"(?:7|8|9|10|x)bre|[\dx]+(?![a-z\d])|\d+|[^\W\d]+|,", text)
    readings = (_in_figures(each, language, years) for each in [parts, *_words_as_figures(parts)])
    return next(filter(None, readings), "")


def _in_figures(parts: list[str], language: str, years: tuple[int, int]) -> str:
    parts = [part for part in parts if part not in FILLERS]
    if len(parts) == 3:
        first, second, third = parts
        for day, name, year in ((first, second, third), (second, third, first)):
            if month := _by_prefix(name, REPUBLICAN, 4):
                return republican_date(roman_number(year) or _number(year), month, _number(day))
    return _ordinary(parts, language, years)


def _words_as_figures(parts: list[str]) -> Iterator[list[str]]:
    """French `sept` is seven, or else September, so there may be several ways."""
    septembers = [at for at, part in enumerate(parts) if part == "sept"]
    for words in [parts, *([*parts[:at], "sep", *parts[at + 1 :]] for at in septembers)]:
        runs = groupby(words, key=lambda word: word in WORDS or word in JOINERS)
        figures = [
            figure
            for numeral, run in runs
            for figure in (_figures(list(run)) if numeral else map(_from_roman, run))
        ]
        kept = [figure for figure in figures if figure not in FILLERS]
        if len(kept) == 1 or any(_month(each) or _by_prefix(each, REPUBLICAN, 4) for each in kept):
            yield kept


def _figures(words: list[str]) -> list[str]:
    """One number, or a day and then a year, as in `March third eighteen ninety`."""
    if (whole := number_in_words(words)) and whole < 3000:
        return [str(whole)]
    cuts = {(number_in_words(words[:at]), number_in_words(words[at:])) for at in range(len(words))}
    found = [
        [str(day), str(year)] for day, year in cuts if day and year and day < 32 and year > 999
    ]
    return found[0] if len(found) == 1 else ["?"]


def _from_roman(word: str) -> str:
    """`xx` stays, since it may be two unread digits."""
    number = roman_number(word) if set(word) != {"x"} else None
    return str(number) if number and not 31 < number < 1400 else word


def republican_date(year: int, month: int, day: int) -> str:
    days = 30 if month < 13 else 5 + (year % 4 == 3)
    if not (1 <= year <= len(ROMAN) and 1 <= day <= days):
        return ""
    elapsed = 365 * (year - 1) + year // 4 + 30 * (month - 1) + day - 1
    return (REPUBLIC + datetime.timedelta(elapsed)).isoformat()


def full_year(digits: str, years: tuple[int, int]) -> str:
    """A year of two digits gets its century only if `years` leaves one choice."""
    if len(digits) != 2:
        return digits
    fitting = [year for year in range(years[0], years[1] + 1) if str(year).endswith(digits)]
    return str(fitting[0]) if len(fitting) == 1 else f"xx{digits}"


def _ordinary(parts: list[str], language: str, years: tuple[int, int]) -> str:
    named = [(place, found) for place, part in enumerate(parts) if (found := _month(part))]
    if len(named) == 1 and len(parts) <= 3:
        place, number = named[0]
        month, rest = str(number), parts[:place] + parts[place + 1 :]
        rest = sorted(rest, key=lambda part: len(part) > 2)
        if len(rest) == 2:
            return _standard(full_year(rest[1], years), month, rest[0])
        if rest and len(rest[0]) <= 2:
            return _standard("xxxx", month, rest[0])
        return _standard(rest[0], month) if rest else ""
    if 1 <= len(parts) <= 3 and len(parts[0]) == 4:
        return _standard(*parts)
    if len(parts) == 2:
        return _standard(parts[1], parts[0])
    if len(parts) != 3:
        return ""
    day, month, year = parts[0], parts[1], full_year(parts[2], years)
    if month in ROMAN[:12] and month != "x" * len(month):
        return _standard(year, str(ROMAN.index(month) + 1), day)
    orders = [(month, day), (day, month)] if language == "en" else [(month, day)]
    readings = {_standard(year, *order) for order in orders} - {""}
    return readings.pop() if len(readings) == 1 else ""


def _standard(year: str, *rest: str) -> str:
    parts = [year, *("xx" if part == "x" else part.zfill(2) for part in rest)]
    text = "-".join(parts)
    if not re.fullmatch(r"[12x][0-9x]{3}(-[01x][0-9x](-[0-3x][0-9x])?)?", text):
        return ""
    month, day = [*parts, "01", "01"][1:3]
    leap = any(map(_is_leap, _fitting(year, range(1000, 3000))))
    lengths = [calendar.monthrange(2001 - leap, each)[1] for each in _fitting(month, range(1, 13))]
    return text.upper() if any(_fitting(day, range(1, max(lengths, default=0) + 1))) else ""


def _fitting(digits: str, numbers: range) -> Iterator[int]:
    """Those that the digits could be, with each `x` as any."""
    choices = ("0123456789" if digit == "x" else digit for digit in digits)
    return (number for each in product(*choices) if (number := int("".join(each))) in numbers)


def _is_leap(year: int) -> bool:
    return year % 4 == 0 if year <= LAST_JULIAN_YEAR else calendar.isleap(year)


def _dual_year(match: re.Match[str]) -> str:
    """1750/1 is 1751: the year as we count it, from 1 January."""
    later = str(int(match[1]) + 1)
    return later if later.endswith(match[2]) and int(match[1]) <= LAST_JULIAN_YEAR else match[0]


def _month(part: str) -> int | None:
    return MONTHS.get(part) or _by_prefix(part, MONTHS, 3)


def _by_prefix(part: str, months: dict[str, int], shortest: int) -> int | None:
    fitting = {number for name, number in months.items() if name.startswith(part)}
    return fitting.pop() if len(fitting) == 1 and len(part) >= shortest else None


def _number(part: str) -> int:
    return int(part) if part.isdecimal() else 0
