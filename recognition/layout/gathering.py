"""Gather a table's lines of writing into records, where the rows are not evenly ruled."""

from collections.abc import Sequence

import numpy as np

from recognition.arrays import Floats
from recognition.layout.columns import Table
from recognition.layout.rows import TableRow, table_rows
from recognition.layout.scaling import View
from recognition.layout.tiers import BASELINE, MIDDLE, TallTable
from recognition.layout.tracing import Trace, level_rules, skew_of, usual_size
from recognition.record_templates import RecordTemplate

SHORT_TYPES = ("date", "age", "number", "choice", "ticks")  # which seldom run on to a second line
CLOSEST, WIDEST = 0.6, 1.5  # lines of one cell, in line sizes


def gathered(
    table: Table, traces: Sequence[Trace], view: View, template: RecordTemplate
) -> TallTable | None:
    size = usual_size(traces)
    left, right = (edge.x_at(table.top) for edge in (table.edges[0], table.edges[-1]))
    rules, middle = level_rules(view, left, right, size), (left + right) / 2
    ceiling = max((y for y in rules if -size < y - table.top < MIDDLE * size), default=0)
    lines = [line for line in table_rows(table, traces)[0] if _level(line, 0, 0) > ceiling]
    if not lines:
        return None
    slope = skew_of([cell for line in lines for cell in line if cell])
    ys = np.array([_level(line, slope, middle) for line in lines])
    leading = float(np.clip(np.percentile([*np.diff(ys), size], 30), CLOSEST * size, WIDEST * size))
    parting = _parting(rules, table.top + size, leading, template)
    firsts = _firsts(lines, ys - MIDDLE * size, parting, leading, template)
    uppers = ys[firsts] - BASELINE * leading
    lasts = ys[[*(first - 1 for first in firsts[1:]), -1]]
    lowers = np.maximum(uppers + template.row_height * leading, lasts + (1 - BASELINE) * leading)
    lowers = np.minimum(lowers, [*uppers[1:], np.inf])
    frames = [
        [_across(table, y, slope, middle) for y in row] for row in zip(uppers, lowers, strict=True)
    ]
    return TallTable(np.array(frames), leading, ruled=False)


def _level(line: TableRow, slope: float, x: float) -> float:
    return float(np.median([cell.level(slope) for cell in line if cell])) + slope * x


def _firsts(
    lines: Sequence[TableRow], ys: Floats, rules: Floats, leading: float, template: RecordTemplate
) -> list[int]:
    """The lines that start a record. Two rules that are a row apart hold just one."""
    bands = np.searchsorted(rules, ys)
    boxed = np.diff([-np.inf, *rules, np.inf]) < (template.row_height + 1) * leading
    firsts = [0]
    for n in range(1, len(lines)):
        too_low = ys[n] - ys[firsts[-1]] > (template.row_height - 0.4) * leading
        anew = too_low or _starts_anew(lines[n], lines[firsts[-1] : n], template)
        if bands[n] != bands[n - 1] or (anew and not boxed[bands[n]]):
            firsts.append(n)
    return firsts


def _parting(
    rules: Sequence[float], heading: float, leading: float, template: RecordTemplate
) -> Floats:
    """Those with room for a record on one side, or under the heading. Others guide the pen."""
    needed = max(2, *(line for field in template.fields for line in field.on_lines or [0]))
    gaps = np.diff([-np.inf, *rules, np.inf])
    parts = np.maximum(gaps[:-1], gaps[1:]) > (needed - 0.5) * leading
    if any(column.heading for column in template.columns):
        parts[np.searchsorted(rules, heading) :][:1] = True
    return np.compress(parts, rules)


def _starts_anew(line: TableRow, record: Sequence[TableRow], template: RecordTemplate) -> bool:
    """It fills in again what the record has already, and has only once."""
    filled = [
        (number, [template.field(name) for name in column.fields])
        for number, column in enumerate(template.columns)
        if column.fields and any(own[number] for own in record)
    ]
    once = [(n, fields) for n, fields in filled if not any(field.on_lines for field in fields)]
    short = [line[n] is not None for n, fields in once if fields[0].type in SHORT_TYPES]
    if short:
        return 2 * sum(short) >= len(short)
    return len(once) > 1 and all(line[n] for n, _ in once)


def _across(table: Table, y: float, slope: float, middle: float) -> list[tuple[float, float]]:
    xs = [edge.x_at(y) for edge in table.edges]
    return [(x, y + slope * (x - middle)) for x in xs]
