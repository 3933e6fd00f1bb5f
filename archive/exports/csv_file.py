"""The index as CSV: for a spreadsheet, which would reinterpret some texts, or for a program."""

import csv
import io
import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Any

from archive.exports.export import Export, Progress, unreported
from archive.exports.table import Table
from recognition.formats.spreadsheets import literal

PIECE = 65_536  # characters sent at a time
LONGEST_CONVERTED = 40
_MONTH = "jan|ene|gen|f[eé][bv]|m[aäe][riyj]|a[pbv]r|ju[nli]|a[ugo]|se[pt]|o[ck]t|nov|d[eéi][cz]"
_KEPT_RIGHTLY = re.compile(r"-?(0|[1-9]\d{0,10})|-\d+\.\d+|\d{4}-\d\d-\d\d", re.ASCII)
_CONVERTED = re.compile(
    rf"""(true|false|vrai|faux|wahr|falsch|verdadero|falso)
    | (?=.*\d) [\d\s.,:/%$€£()'-]*
      ( e[+-]?\d+ | \s[ap] | [ap]m | ({_MONTH})[^\W\d]* [\d\s.,/-]* )?""",
    re.IGNORECASE | re.VERBOSE,
)


def for_spreadsheets(export: Export, progress: Progress = unreported) -> Iterator[bytes]:
    """Excel needs the BOM to recognise UTF-8."""
    return _pieces(export, progress, "\ufeff", lru_cache(50_000, typed=True)(_guarded))


def for_programs(export: Export, progress: Progress = unreported) -> Iterator[bytes]:
    return _pieces(export, progress, "", None)


def _pieces(
    export: Export, progress: Progress, mark: str, guard: Callable[[Any], object] | None
) -> Iterator[bytes]:
    table, buffer = Table(export.templates, export.options), io.StringIO()
    buffer.write(mark)
    writer = csv.writer(buffer)
    writer.writerow(table.columns)
    for page in export.pages(progress, table.detail):
        rows = table.rows(page)
        writer.writerows((map(guard, row) for row in rows) if guard else rows)
        if buffer.tell() > PIECE:
            yield buffer.getvalue().encode()
            buffer.seek(0)
            buffer.truncate()
    yield buffer.getvalue().encode()


def _guarded(cell: object) -> object:
    """A tab stops 3/12 from becoming a date. It does not show, and most readers trim it."""
    if not isinstance(cell, str):
        return cell
    if (marked := literal(cell)) != cell:
        return marked
    converted = len(cell) <= LONGEST_CONVERTED and _CONVERTED.fullmatch(cell)
    return f"\t{cell}" if converted and not _KEPT_RIGHTLY.fullmatch(cell) else cell
