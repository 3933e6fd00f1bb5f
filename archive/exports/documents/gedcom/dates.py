"""A standard date in its own calendar, no more exact than the register has it."""

import calendar
import datetime
import re
from dataclasses import dataclass

from recognition.entities.dates import REPUBLIC, REPUBLICAN
from recognition.text import fold

MONTHS = "JAN FEB MAR APR MAY JUN JUL AUG SEP OCT NOV DEC".split()  # noqa: SIM905
_REPUBLICAN_MONTHS = "VEND BRUM FRIM NIVO PLUV VENT GERM FLOR PRAI MESS THER FRUC COMP".split()  # noqa: SIM905
_REPUBLICAN_STARTS = {name[:4] for name in REPUBLICAN} - {"vend"} | {"vendem"}  # not vendredi
_FIRST_GREGORIAN_DAY = "1582-10-15"
JULIAN, FRENCH = "JULIAN", "FRENCH_R"


@dataclass(frozen=True)
class Date:
    value: str  # in GEDCOM's words, less the calendar; empty where not even a century is known
    calendar: str = ""
    phrase: str = ""  # as written, where that says more than `value`
    double_year: bool = False  # `value` ends with the later year


def date_of(standard: str, written: str) -> Date | None:
    """`standard` is ISO or EDTF, or empty for what was not understood."""
    if not (found := re.fullmatch(r"([12][0-9X]{3})(?:-(..))?(?:-(..))?", standard)):
        return Date("", phrase=written or standard) if written or standard.strip("X") else None
    year, month, day = (part or "" for part in found.groups())
    if "X" in year:
        return between(year.replace("X", "0"), year.replace("X", "9"), written or standard)
    parts = [year]
    if month.isdecimal():
        parts[:0] = [*([str(int(day))] if day.isdecimal() else []), MONTHS[int(month) - 1]]
    value = " ".join(parts)
    if len(parts) == 3 and (french := _republican(standard, written)):
        return Date(french, FRENCH, written)
    if re.search(rf"\b{int(year) - 1} ?/ ?[0-9]", written):
        return Date(value, JULIAN, written, double_year=True)
    if len(parts) == 3 and _is_julian(standard, written):
        return Date(value, JULIAN)
    return Date(value, phrase=(written or standard) if "X" in standard else "")


def between(first: str, last: str, phrase: str = "") -> Date:
    return Date(first if first == last else f"BET {first} AND {last}", phrase=phrase)


def _is_julian(standard: str, written: str) -> bool:
    """Countries changed at different times, so only where no other calendar is possible."""
    no_such_day = standard.endswith("-02-29") and not calendar.isleap(int(standard[:4]))
    said = re.search(r"\b(o s|old style|julian|julien)\b", fold(written))
    return standard < _FIRST_GREGORIAN_DAY or no_such_day or bool(said)


def _republican(standard: str, written: str) -> str:
    """The index holds the same day in the Gregorian calendar."""
    if not "1792-09-22" <= standard <= "1806-09-22" or standard.endswith("00-02-29"):
        return ""
    words = fold(written).split()
    if not any(word == "vend" or word.startswith(tuple(_REPUBLICAN_STARTS)) for word in words):
        return ""
    elapsed = (datetime.date.fromisoformat(standard) - REPUBLIC).days
    year = (4 * elapsed + 2) // 1461 + 1
    month, day = divmod(elapsed - 365 * (year - 1) - year // 4, 30)
    return f"{day + 1} {_REPUBLICAN_MONTHS[month]} {year}"
