"""CSV that is safe to open in a spreadsheet, and CSV as spreadsheets save it."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import chain
from pathlib import Path

from recognition.errors import InputError

SEPARATORS = ",;\t|"
LINES_ABOVE_HEADER = 30
# Text that already starts with apostrophes is marked too, so that reading can undo the mark.
_FORMULA = re.compile(r"'*(?:[\t\r\n]| *[=+\-@＝＋－＠])")
_NUMBER = re.compile(r"-\d+(\.\d+)?")


def csv_lines(
    columns: Sequence[str], rows: Iterable[Mapping[str, object]], bom: bool = False
) -> Iterator[str]:
    """The header, then each row, as they come. Excel needs the BOM to recognise UTF-8."""
    buffer = io.StringIO()
    buffer.write("\ufeff" if bom else "")
    writer = csv.DictWriter(buffer, columns)
    for row in chain([{column: column for column in columns}], rows):
        writer.writerow({column: literal(cell) for column, cell in row.items()})
        yield buffer.getvalue()
        buffer.seek(0)
        buffer.truncate()


def read_table(
    path: Path, is_header: Callable[[list[str]], bool]
) -> Iterator[tuple[int, list[str]]]:
    """Line numbers and cells, from the header on, less empty rows. None without a header."""
    try:
        lines = text_lines(path.read_bytes())
    except OSError as error:
        raise InputError(f"it cannot be opened: {error.strerror}") from error
    for above, line in enumerate(lines[:LINES_ABOVE_HEADER]):
        for separator in SEPARATORS:
            if is_header(line.split(separator)):
                return split_rows(lines[above:], separator, above)
    return iter(())


def text_lines(content: bytes) -> list[str]:
    try:
        return io.StringIO(content.decode("utf-8-sig"), newline="").readlines()
    except UnicodeDecodeError as error:
        raise InputError("it is not UTF-8 text: save it as `CSV UTF-8`") from error


def split_rows(lines: list[str], separator: str, above: int = 0) -> Iterator[tuple[int, list[str]]]:
    """Line numbers and cells, less empty rows. `above` lines came before these."""
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    number = above + 1
    try:
        for row in reader:
            if any(cells := [_plain(cell).strip() for cell in row]):
                yield number, cells
            number = above + reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"line {number}: check its quotation marks ({error})") from error


def literal(cell: object) -> str:
    text = "" if cell is None else str(cell)
    return f"'{text}" if _FORMULA.match(text) and not _NUMBER.fullmatch(text) else text


def _plain(cell: str) -> str:
    return cell.removeprefix("'") if _FORMULA.match(cell) else cell
