"""The dates in an index, which a spreadsheet may have respelt in its own country's order."""

import datetime
import re
from collections.abc import Iterable

from recognition.entities.months import MONTH_NAMES
from recognition.entities.values import standardise
from recognition.errors import InputError
from recognition.language import gettext, gettext_noop
from recognition.record_templates import Field, RecordTemplate

_ISO = re.compile(r"[0-9X]{4}(-[0-9X]{2}){1,2}")
_FIGURES = re.compile(r"(\d\d?)[ ./-]+(\d\d?)[ ./-]+(\d\d|\d{4})(?: 0?0:00(?::00)?)?")
_SERIAL = re.compile(r"-?[0-9]{1,6}")
_DAY_ZERO = datetime.date(1899, 12, 30)
_FIX = gettext_noop("write it as YYYY-MM-DD, or name the field in the row's `unsure` column")


def day_comes_first(dates: Iterable[str]) -> bool | None:
    """What dates such as 28/2/1905 show of a file's order. None if they show neither, or both."""
    pairs = [(int(m[1]), int(m[2])) for date in dates if (m := _FIGURES.fullmatch(date))]
    shown = {first > 12 for first, second in pairs if (first > 12) != (second > 12)}
    return shown.pop() if len(shown) == 1 else None


def ambiguous_date(cells: list[str]) -> str:
    """One that could be read either way, unless the others settle it."""
    found = (m for cell in cells if (m := _FIGURES.fullmatch(cell)))
    either = (m[0] for m in found if _either_way(int(m[1]), int(m[2])))
    return next(either, "") if day_comes_first(cells) is None else ""


def day_numbers(dates: Iterable[str], years: tuple[int, int]) -> dict[str, str]:
    """A column that lost its date format holds counts of days. Here is the date of each.

    1905 could be a year or a count, so most of the column's numbers must be no possible year.
    """
    numbers = {date for date in dates if _SERIAL.fullmatch(date)}
    days = {n: _DAY_ZERO + datetime.timedelta(int(n)) for n in numbers if int(n) > -600_000}
    sure = sum(
        years[0] <= day.year <= years[1]
        and not (years[0] <= int(n) <= years[1] or 0 <= int(n) < 100)
        for n, day in days.items()
    )
    if sure < 3 or 2 * sure <= len(numbers):
        return {}
    # Spreadsheets differ by a day over early 1900, since Excel gives it a 29 February.
    return {n: day.isoformat() for n, day in days.items() if not 0 <= int(n) <= 60}


def standard_date(
    written: str, day_first: bool | None, field: Field, template: RecordTemplate
) -> str:
    if not written:
        return written
    date = standardise(_month_named(written, day_first, template.language), field, template)
    first, last = template.years
    if not date:
        raise InputError(
            gettext("`{written}` is not a date: {fix}").format(written=written, fix=gettext(_FIX))
        )
    if _ISO.fullmatch(written):
        return date
    if re.match(r"XX\d\d", date) and not re.search(r"[xX_?]{2}\d\d", written):
        raise InputError(
            gettext("`{written}` does not say which century: {fix}").format(
                written=written, fix=gettext(_FIX)
            )
        )
    if date[:4].isdigit() and not first <= int(date[:4]) <= last:
        raise InputError(
            gettext("`{written}` is not in the template's years, {first} to {last}: {fix}").format(
                written=written, first=first, last=last, fix=gettext(_FIX)
            )
        )
    return date


def _month_named(written: str, day_first: bool | None, language: str) -> str:
    if not (match := _FIGURES.fullmatch(written)):
        return written
    first, second = int(match[1]), int(match[2])
    if day_first is None and _either_way(first, second):
        raise InputError(
            gettext(
                "`{written}` could be day first or month first, and the file's other "
                "dates do not settle which: {fix}"
            ).format(written=written, fix=gettext(_FIX))
        )
    day, month = (first, second) if first > 12 or day_first and second <= 12 else (second, first)
    return f"{day} {MONTH_NAMES[language][month - 1]} {match[3]}" if 1 <= month <= 12 else ""


def _either_way(first: int, second: int) -> bool:
    return first != second and max(first, second) <= 12
