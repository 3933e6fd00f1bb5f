"""The index as CSV: for a spreadsheet, which would reinterpret some texts, or for a program."""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import chain

from archive.exports.export import Export, Progress, unreported
from archive.exports.table import Row, Table
from recognition.entities.months import MONTH_NAMES
from recognition.formats.spreadsheets import literal

LINES_A_PIECE = 300
CELLS_REMEMBERED = 50_000
LONGEST_CONVERTED = 32
_GERMAN_MONTHS = ("Januar", "Februar", "März", "Juni", "Juli", "Oktober", "Dezember")
_MONTHS = chain(*MONTH_NAMES.values(), _GERMAN_MONTHS)
_MONTH = "|".join(sorted({name[:end] for name in _MONTHS for end in (3, 4, None)}))
_KEPT_RIGHTLY = re.compile(r"-?(0|[1-9]\d{0,10})|-\d+\.\d+|\d{4}-\d\d-\d\d", re.ASCII)
_CONVERTED = re.compile(
    rf"""(true|false|vrai|faux|wahr|falsch|verdadero|falso)
    | (?=.*\d) [\d\s.,:/%$€£()'-]*
      ( e[+-]?\d+ | \s[ap] | [ap]m | ({_MONTH}) [\d\s.,/-]* )?""",
    re.IGNORECASE | re.VERBOSE,
)
_NEEDS_QUOTES = re.compile(r'[",\r\n\t;]')  # some programs split at any of these


def for_spreadsheets(export: Export, progress: Progress = unreported) -> Iterator[bytes]:
    """Excel needs the BOM to recognise UTF-8."""
    return _pieces(export, progress, "\ufeff", lambda cell: _quoted(_guarded(cell)))


def for_programs(export: Export, progress: Progress = unreported) -> Iterator[bytes]:
    return _pieces(export, progress, "", _quoted)


def _pieces(
    export: Export, progress: Progress, mark: str, spell: Callable[[object], str]
) -> Iterator[bytes]:
    """Most cells recur, so joining remembered spellings is much faster than `csv.writer`."""
    table, spelt = Table(export.templates, export.options), lru_cache(CELLS_REMEMBERED, True)(spell)

    def line(row: Row) -> str:
        uuid, row[table.id_column] = row[table.id_column], ""  # it never recurs, and is plain
        cells = [*map(spelt, row)]
        cells[table.id_column] = str(uuid)
        return ",".join(cells)

    lines = [mark + ",".join(table.columns)]
    for page in export.pages(progress, table.detail):
        lines += map(line, table.rows(page))
        if len(lines) >= LINES_A_PIECE:
            yield "\r\n".join([*lines, ""]).encode()
            lines = []
    yield "\r\n".join([*lines, ""]).encode()


def _quoted(cell: object) -> str:
    text = str(cell)
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text


def _guarded(cell: object) -> object:
    """A tab stops 3/12 from becoming a date. It does not show, and most readers trim it."""
    if not isinstance(cell, str):
        return cell
    if (marked := literal(cell)) != cell:
        return marked
    converted = len(cell) <= LONGEST_CONVERTED and _CONVERTED.fullmatch(cell)
    return f"\t{cell}" if converted and not _KEPT_RIGHTLY.fullmatch(cell) else cell
