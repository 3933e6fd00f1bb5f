"""The dates in an index, which a spreadsheet may have respelt in its own country's order."""

import re
from collections.abc import Iterable

from recognition.entities.months import MONTH_NAMES
from recognition.entities.values import standardise
from recognition.errors import InputError
from recognition.record_templates import Field, RecordTemplate

_ISO = re.compile(r"[\dX]{4}-[\dX]{2}(-[\dX]{2})?")
_FIGURES = re.compile(r"(\d\d?)[ ./-]+(\d\d?)[ ./-]+(\d\d|\d{4})(?: 0?0:00(?::00)?)?")
_FIX = "write it as YYYY-MM-DD, or name the field in the row's `unsure` column"


def day_comes_first(dates: Iterable[str]) -> bool | None:
    """What dates such as 28/2/1905 show of a file's order. None if they show neither, or both."""
    pairs = [(int(m[1]), int(m[2])) for date in dates if (m := _FIGURES.fullmatch(date))]
    shown = {first > 12 for first, second in pairs if (first > 12) != (second > 12)}
    return shown.pop() if len(shown) == 1 else None


def standard_date(
    written: str, day_first: bool | None, field: Field, template: RecordTemplate
) -> str:
    if not written or _ISO.fullmatch(written):
        return written
    date = standardise(_month_named(written, day_first, template.language), field, template)
    first, last = template.years
    if not date:
        raise InputError(f"`{written}` is not a date: {_FIX}")
    if re.match(r"XX\d\d", date) and not re.search(r"[xX_?]{2}\d\d", written):
        raise InputError(f"`{written}` does not say which century: {_FIX}")
    if date[:4].isdigit() and not first <= int(date[:4]) <= last:
        raise InputError(f"`{written}` is not in the template's years, {first} to {last}: {_FIX}")
    return date


def _month_named(written: str, day_first: bool | None, language: str) -> str:
    if not (match := _FIGURES.fullmatch(written)):
        return written
    first, second = int(match[1]), int(match[2])
    if day_first is None and first != second and max(first, second) <= 12:
        raise InputError(
            f"`{written}` could be day first or month first, and the file's other dates"
            f" do not settle which: {_FIX}"
        )
    day, month = (first, second) if first > 12 or day_first and second <= 12 else (second, first)
    return f"{day} {MONTH_NAMES[language][month - 1]} {match[3]}" if 1 <= month <= 12 else ""
