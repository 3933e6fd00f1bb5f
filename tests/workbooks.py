"""Workbooks, from another library than the one that reads them."""

import io

import xlsxwriter


def workbook(sheets, merged=(), hidden=(), **options):
    """A cell is a value, or a value and its number format. `merged` is of the last sheet."""
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True} | options) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for cells in merged if name == list(sheets)[-1] else ():
                sheet.merge_range(cells, "")
            for y, row in enumerate(rows):
                for x, cell in enumerate(row):
                    value, shown = cell if isinstance(cell, tuple) else (cell, "General")
                    sheet.write(y, x, value, book.add_format({"num_format": shown}))
            if name in hidden:
                sheet.hide()
    return file.getvalue()
