"""Dates as registers write them, to ISO 8601, or to EDTF where a part is missing."""

import calendar
import datetime
import re

from recognition.entities.months import MONTH_NAMES, NUMBERED_MONTHS, REPUBLICAN_MONTHS, ROMAN
from recognition.text import unaccented

LONGEST = 80
FILLERS = {"le", "de", "del", "of", "the", "die", "anno", "l", "an", "jour", "en"}
MONTHS = {
    unaccented(name): number for names in MONTH_NAMES.values() for number, name in enumerate(names, 1)
} | {"janv": 1, "jer": 1, "fer": 2, "jllet": 7, "jlt": 7, "jany": 1, "feby": 2, "augt": 8, "setiembre": 9,
     "septr": 9, "octr": 10, "novr": 11, "decr": 12, "10bre": 12} | {
    unaccented(name): number for number, name in NUMBERED_MONTHS.items()
}  # fmt: skip
REPUBLICAN = {unaccented(name): number for number, name in enumerate(REPUBLICAN_MONTHS, 1)}
REPUBLIC = datetime.date(1792, 9, 22)
LAST_JULIAN_YEAR = 1752


def parse_date(written: str, language: str, years: tuple[int, int]) -> str:
    """The standard form, or "" for what is no date or could be two.

    `years` completes a year of two digits. Unread digits are written `_`, `?` or `X`.
    """
    if len(written) > LONGEST:
        return ""
    text = re.sub(r"[_?]", "x", unaccented(written).strip())
    text = re.sub(r"[ t]00:00(:00)?$", "", text)  # a spreadsheet's midnight
    text = re.sub(r"\b([12]\d{3}) ?/ ?(\d{1,4})$", _dual_year, text)
    text = re.sub(r"(7|8|9|10|x)[ .^]*b(re|er|ris|r)?\b", r"\1bre", text)
    text = re.sub(r"(?<=\d)(er|st|nd|rd|th|eme|e|o)\b", "", text)
    parts = re.findall(r"(?:7|8|9|10|x)bre|[\dx]+(?![a-z\d])|\d+|[^\W\d]+", text)
    parts = [part for part in parts if part not in FILLERS]
    if len(parts) == 3 and (month := _by_prefix(parts[1], REPUBLICAN, 4)):
        year = ROMAN.index(parts[2]) + 1 if parts[2] in ROMAN else _number(parts[2])
        return republican_date(year, month, _number(parts[0]))
    return _ordinary(parts, language, years)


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
    named = [(place, month) for place, part in enumerate(parts) if (month := _month(part))]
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
    month, day = (int(part) if part.isdigit() else 1 for part in [*parts, "1", "1"][1:3])
    if not 1 <= month <= 12:
        return ""
    number = int(year) if year.isdigit() else 0
    leap = number % 4 == 0 if number <= LAST_JULIAN_YEAR else calendar.isleap(number)
    days = calendar.monthrange(2000 if leap else 2001, month)[1]
    return text.upper() if 1 <= day <= days else ""


def _dual_year(match: re.Match[str]) -> str:
    """1750/1 is 1751: the year as we count it, from 1 January."""
    later = str(int(match[1]) + 1)
    return later if later.endswith(match[2]) else match[0]


def _month(part: str) -> int | None:
    return MONTHS.get(part) or _by_prefix(part, MONTHS, 3)


def _by_prefix(part: str, months: dict[str, int], shortest: int) -> int | None:
    fitting = {number for name, number in months.items() if name.startswith(part)}
    return fitting.pop() if len(fitting) == 1 and len(part) >= shortest else None


def _number(part: str) -> int:
    return int(part) if part.isdecimal() else 0
