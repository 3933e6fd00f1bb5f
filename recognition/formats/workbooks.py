"""XLSX workbooks, with each cell as the text that its author meant."""

import datetime
import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from recognition.entities.months import MONTH_NAMES
from recognition.errors import InputError
from recognition.language import gettext

MOST_UNPACKED_MEGABYTES, MOST_CELLS = 200, 3_000_000
MOST_DAYS = 600_000  # either side of 1900
_MAKER = "docProps/app.xml"
_MERGED = re.compile(rb"""mergeCell\s+ref=["']([A-Z]{1,3}\d{1,7}:[A-Z]{1,3}\d{1,7})""")
_LITERALS = re.compile(r'"[^"]*"|\[[^\]]*\]|\\.|;.*')

Row = tuple[int, list[str]]  # with its line number


@dataclass(frozen=True)
class Sheet:
    name: str
    rows: list[Row]  # less the empty ones


def is_workbook(content: bytes) -> bool:
    return content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0"))


def read_workbook(content: bytes) -> list[Sheet]:
    """The visible sheets that hold anything."""
    try:
        with warnings.catch_warnings(action="ignore"):  # of styles and the like
            sheets = _Reader(content).sheets()
    except InputError:
        raise
    except Exception as error:  # openpyxl has no one exception for a damaged file
        raise InputError(
            gettext(
                "it is damaged, has a password, or is in another format, such as XLS or "
                "ODS: save it as XLSX or as `CSV UTF-8`"
            )
        ) from error
    return [sheet for sheet in sheets if sheet.rows]


class _Reader:
    def __init__(self, content: bytes) -> None:
        import openpyxl  # slow to import, and no use to the web process or to most commands
        from openpyxl.utils.escape import unescape

        self.unescape = unescape
        with zipfile.ZipFile(io.BytesIO(content)) as package:
            if sum(each.file_size for each in package.infolist()) > MOST_UNPACKED_MEGABYTES * 2**20:
                raise InputError(
                    gettext("it unpacks to over {limit} MB, so split it").format(
                        limit=MOST_UNPACKED_MEGABYTES
                    )
                )
            maker = package.read(_MAKER) if _MAKER in package.namelist() else b""
        self.book: Any = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
        # Excel gives 1900 a 29 February and LibreOffice does not. openpyxl would take Excel's side.
        self.book._date_formats = set()
        self.false_leap_day = self.book.epoch.year == 1899 and b"LibreOffice" not in maker
        self.cells = 0

    def sheets(self) -> list[Sheet]:
        return [self._sheet(each) for each in self.book.worksheets if each.sheet_state == "visible"]

    def _sheet(self, sheet: Any) -> Sheet:
        sheet.reset_dimensions()  # programs other than Excel often state them wrongly
        rows = {}
        for line, cells in enumerate(sheet.iter_rows(), 1):
            self._count(max(1, len(cells)))
            if any(texts := [self._text(cell) for cell in cells]):
                rows[line] = texts
        for column, top, bottom in _merged(sheet):
            self._count(max(1, bottom - top))
            if column < len(rows.get(top, ())):
                for below in filter(None, map(rows.get, range(top + 1, bottom + 1))):
                    self._count(max(0, column + 1 - len(below)))
                    below += [""] * (column + 1 - len(below))
                    below[column] = rows[top][column]
        return Sheet(sheet.title, list(rows.items()))

    def _text(self, cell: Any) -> str:
        value = cell.value
        if value is None or isinstance(value, str):
            return str(self.unescape(value or "")).strip()
        shown = _LITERALS.sub("", cell.number_format or "").lower()
        if isinstance(value, datetime.date):
            return _date(value, shown)
        if type(value) not in (int, float):
            return str(value)
        if re.search("d|y|mmm", shown) and shown != "standard" and abs(value) < MOST_DAYS:
            days = value + (self.false_leap_day and 0 < value < 60)
            return _date(self.book.epoch + datetime.timedelta(days), shown)
        return _number(value, shown)

    def _count(self, cells: int) -> None:
        self.cells += cells
        if self.cells > MOST_CELLS:
            raise InputError(
                gettext("it has over {limit:,} cells, so split it").format(limit=MOST_CELLS)
            )


def _merged(sheet: Any) -> Iterator[tuple[int, int, int]]:
    """The first column, top and bottom of each range. openpyxl's streaming mode leaves them out."""
    from openpyxl.utils import range_boundaries

    with sheet._get_source() as source:
        for found in _MERGED.finditer(source.read()):
            left, top, _, bottom = range_boundaries(found[1].decode())
            yield left - 1, top, bottom


def _date(date: datetime.date, shown: str) -> str:
    """A spreadsheet makes up the day of `March 1905` and the year of `3/12`, and hides them."""
    if "d" in shown and "y" not in shown:
        return f"{date.day} {MONTH_NAMES['en'][date.month - 1][:3].title()}"
    parts = 3 if "d" in shown or "y" not in shown else 2 if "m" in shown else 1
    return "-".join(date.isoformat()[:10].split("-")[:parts])


def _number(number: float, shown: str) -> str:
    if number == int(number):
        return str(int(number)).zfill(len(shown) if set(shown) == {"0"} else 0)
    if number > 0 and (fraction := re.search(r"\?/(\?|[1-9]\d*)", shown)):
        whole, rest = divmod(number, 1)
        below = Fraction(rest).limit_denominator(999).denominator
        below = below if fraction[1] == "?" else int(fraction[1])
        return f"{int(whole) or ''} {round(rest * below)}/{below}".strip()
    return f"{number:.15g}"
