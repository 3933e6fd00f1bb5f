"""The layout of one page."""

import numpy as np

from recognition.arrays import Grey
from recognition.layout.columns import Table, fit_tables
from recognition.layout.order import join, reading_order
from recognition.layout.rows import TableRow, table_rows
from recognition.layout.scaling import look_at
from recognition.layout.tracing import Trace, skew_of, trace_lines, trace_rules, usual_size
from recognition.record_templates import RecordTemplate
from recognition.results import Box, Cell, Layout, Line, Row
from recognition.runtime import Runner


def lay_out(scan: Grey, network: Runner, template: RecordTemplate | None) -> Layout:
    view = look_at(scan, network)
    height, width = np.rot90(scan, view.turns).shape
    traces = trace_lines(view)
    if not traces:
        return Layout(*scan.shape[::-1])
    rules = trace_rules(view, usual_size(traces))
    tables = fit_tables(traces, rules, template.columns) if template else []
    found = []
    for table in tables:
        rows, traces = table_rows(table, traces) if traces else ([], [])
        found.append(rows)
    rest = reading_order(join(traces, rules))
    top = min((table.top for table in tables), default=height)
    lines = [trace.as_line(width, height) for trace in rest if trace.ys.mean() < top]
    placed = []
    for number, (table, rows) in enumerate(zip(tables, found, strict=True)):
        slope = skew_of([cell for row in rows for cell in row if cell])
        for row in rows:
            placed.append(Row(_cells(row, table, slope, lines, width, height), number))
    lines += [trace.as_line(width, height) for trace in rest if trace.ys.mean() >= top]
    return Layout(
        width, height, view.turns, view.negative, tuple(lines), tuple(rules), tuple(placed)
    )


def _cells(
    row: TableRow, table: Table, slope: float, lines: list[Line], width: int, height: int
) -> tuple[Cell, ...]:
    """Adds each cell's line to `lines`."""
    whole = Trace.joined([cell for cell in row if cell])
    cells = []
    for column, trace in enumerate(row):
        left, right = (
            edge.x_at(float(whole.ys.mean())) for edge in table.edges[column : column + 2]
        )
        xs = np.clip([left, right], 0, width - 1)
        box = Trace(xs, whole.level(slope) + slope * xs, whole.size).as_line(width, height).box
        if trace:
            lines.append(trace.as_line(width, height))
            box = lines[-1].box
        cells.append(
            Cell(Box.between(xs[0], box.y, xs[1], box.bottom), len(lines) - 1 if trace else None)
        )
    return tuple(cells)
