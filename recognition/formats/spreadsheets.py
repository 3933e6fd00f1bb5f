"""CSV that is safe to open in a spreadsheet, and CSV as spreadsheets save it."""

import codecs
import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import chain

from recognition.errors import InputError
from recognition.formats.workbooks import Row, Sheet, is_workbook, read_workbook
from recognition.language import gettext

SEPARATORS = ",;\t|"
LINES_ABOVE_HEADER = 30
# Text that already starts with apostrophes is marked too, so that reading can undo the mark.
_FORMULA = re.compile(r"'*(?:[\t\r\n]| *[=+\-@＝＋－＠])")
_NUMBER = re.compile(r"-\d+(\.\d+)?")


def csv_lines(columns: Sequence[str], rows: Iterable[Mapping[str, object]]) -> Iterator[str]:
    """The header, then each row, as they come."""
    buffer = io.StringIO()
    writer = csv.DictWriter(buffer, columns)
    for row in chain([{column: column for column in columns}], rows):
        writer.writerow({column: literal(cell) for column, cell in row.items()})
        yield buffer.getvalue()
        buffer.seek(0)
        buffer.truncate()


def read_sheets(content: bytes, is_header: Callable[[list[str]], bool]) -> list[Sheet]:
    """Of XLSX or CSV. A CSV's one sheet starts at its header, if it has one that is known."""
    if is_workbook(content):
        return read_workbook(content)
    lines = text_lines(content)
    top = lines[:LINES_ABOVE_HEADER]
    headers = (
        (above, separator)
        for above, line in enumerate(top)
        for separator in SEPARATORS
        if is_header(line.split(separator))
    )
    likeliest = max(SEPARATORS, key=lambda each: (sum(each in line for line in top), each != ","))
    above, separator = next(headers, (0, likeliest))
    rows = list(split_rows(lines[above:], separator, above))
    return [Sheet("", rows)] if rows else []


def text_lines(content: bytes) -> list[str]:
    marked = content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))  # `Unicode Text`
    try:
        text = content.decode("utf-16" if marked else "utf-8-sig")
    except UnicodeDecodeError as error:
        raise InputError(
            gettext("it is not UTF-8 text: save it as XLSX or as `CSV UTF-8`")
        ) from error
    return io.StringIO(text, newline="").readlines()


def split_rows(lines: list[str], separator: str, above: int = 0) -> Iterator[Row]:
    """Line numbers and cells, less empty rows. `above` lines came before these."""
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    number = above + 1
    try:
        for row in reader:
            if any(cells := [_plain(cell).strip() for cell in row]):
                yield number, cells
            number = above + reader.line_num + 1
    except csv.Error as error:
        raise InputError(
            gettext("line {number}: check its quotation marks ({error})").format(
                number=number, error=error
            )
        ) from error


def literal(cell: object) -> str:
    text = "" if cell is None else str(cell)
    return f"'{text}" if _FORMULA.match(text) and not _NUMBER.fullmatch(text) else text


def _plain(cell: str) -> str:
    if quoted := re.fullmatch(r'="((?:[^"]|"")*)"', cell):  # how some programs keep 0012 as text
        return quoted[1].replace('""', '"')
    return cell.removeprefix("'") if _FORMULA.match(cell) else cell
