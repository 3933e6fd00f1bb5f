"""The index as an Excel workbook, written row by row through temporary files."""

import re
from collections.abc import Sequence
from tempfile import TemporaryDirectory
from typing import IO

from django.utils.translation import gettext as _
from xlsxwriter import Workbook
from xlsxwriter.worksheet import Worksheet

from archive.exports.export import Export, Progress
from archive.exports.table import Row, Table

ROWS_A_SHEET = 1_048_575  # under its heading
LONGEST_TITLE = 25  # Excel allows 31, and a number may follow
_WHOLE_NUMBER = re.compile(r"-?[1-9][0-9]{0,10}|0")
_NOT_IN_TITLES = re.compile(r"[\[\]:*?/\\'\s\x00-\x1f]+")


def write_workbook(export: Export, file: IO[bytes], progress: Progress) -> None:
    with TemporaryDirectory() as folder:
        book = Workbook(file, {"constant_memory": True, "use_zip64": True, "tmpdir": folder})
        with book:
            _write_index(book, export, progress)
            about = _add_sheet(book, _("About"))
            about.set_column(0, 0, 110, book.add_format({"text_wrap": True, "valign": "top"}))
            for number, text in enumerate([export.summary.title, *export.summary.sentences]):
                _write_text(about, number, 0, text)


def _write_index(book: Workbook, export: Export, progress: Progress) -> None:
    sheets: dict[int | None, _Sheets] = {
        each.pk: _Sheets(book, str(each), Table([each], export.options))
        for each in export.templates
    }
    first = next(iter(sheets.values()), None)
    for page in export.pages(progress, detail=bool(first and first.table.detail)):
        if own := sheets.get(page.template_id or page.batch.template_id, first):
            for row in own.table.rows(page):
                own.add(row)


class _Sheets:
    """One template's rows, on as many sheets as they need."""

    def __init__(self, book: Workbook, title: str, table: Table) -> None:
        self.book, self.title, self.table = book, title, table
        self.numeric = {n for n, name in enumerate(table.columns) if name in table.numeric}
        self._start()

    def add(self, row: Row) -> None:
        if self.rows == ROWS_A_SHEET:
            self._start()
        self.rows += 1
        for column, cell in enumerate(row):
            if not isinstance(cell, str):
                self.sheet.write_number(self.rows, column, cell)
            elif column in self.numeric and _WHOLE_NUMBER.fullmatch(cell):
                self.sheet.write_number(self.rows, column, int(cell))
            elif cell:
                _write_text(self.sheet, self.rows, column, cell)

    def _start(self) -> None:
        self.sheet, self.rows = _add_sheet(self.book, self.title), 0
        self.sheet.freeze_panes(1, 0)
        self.sheet.ignore_errors({"number_stored_as_text": "A1:XFD1048576"})
        self._head(self.table.columns)

    def _head(self, columns: Sequence[str]) -> None:
        """What is typed later into a column of text stays text too."""
        text, bold = (self.book.add_format(each) for each in ({"num_format": "@"}, {"bold": True}))
        for number, name in enumerate(columns):
            figures = name == "row" or name.endswith("_confidence") or number in self.numeric
            width = len(name) + 3 if figures else max(18, len(name) + 3)
            self.sheet.set_column(number, number, width, None if figures else text)
            self.sheet.write_string(0, number, name, bold)


def _add_sheet(book: Workbook, title: str) -> Worksheet:
    stem = _NOT_IN_TITLES.sub(" ", title)[:LONGEST_TITLE].strip() or _("Index")
    taken = {"history", *(name.lower() for name in book.sheetnames)}  # Excel keeps the first
    names = [stem, *(f"{stem} {number}" for number in range(2, len(taken) + 2))]
    return book.add_worksheet(next(name for name in names if name.lower() not in taken))


def _write_text(sheet: Worksheet, row: int, column: int, text: str) -> None:
    if text.startswith("<r>"):  # which XlsxWriter would take for markup of its own
        sheet.write_rich_string(row, column, "<", "r", text[2:])
    else:
        sheet.write_string(row, column, text)
