"""The layout of one page."""

from dataclasses import dataclass, field, replace
from itertools import groupby

import numpy as np

from recognition.arrays import Floats, Grey
from recognition.layout.cells import cell_box, column_traces, inked, struck_rows
from recognition.layout.columns import Table, fit_tables
from recognition.layout.gathering import gathered
from recognition.layout.grid import Grid, fit_grids
from recognition.layout.order import join, reading_order
from recognition.layout.rows import TableRow, table_rows
from recognition.layout.scaling import View, put_right
from recognition.layout.sideways import sideways_notes
from recognition.layout.strays import Rows, stray_rows
from recognition.layout.ticks import marked
from recognition.layout.tiers import TallTable, Tiers, table_of
from recognition.layout.tracing import Trace, skew_of, trace_lines, trace_rules, usual_size
from recognition.record_templates import NAME_TYPES, RecordTemplate
from recognition.results import Box, Cell, Layout, Line, Point, Row, Rule, Stray

GRID_COLUMNS = 6  # a table with this many is known by the pattern of its rules alone
CAREFUL_TYPES = (*NAME_TYPES, "date", "age")  # which no short list can put right


@dataclass
class _Found:
    """The tables of a page, as they are gathered."""

    width: int
    height: int
    outside: list[Trace]
    top: float = np.inf
    rows: list[Row] = field(default_factory=list)
    lines: list[Line] = field(default_factory=list)
    body: tuple[Point, ...] = ()
    strays: list[Stray] = field(default_factory=list)

    def add(self, trace: Trace) -> int:
        self.lines.append(trace.as_line(self.width, self.height))
        return len(self.lines) - 1


def lay_out(
    scan: Grey, view: View, template: RecordTemplate | None, turns: int | None = None
) -> Layout:
    height, width = np.rot90(scan, view.turns).shape
    traces = trace_lines(view)
    if not traces:
        return Layout(*scan.shape[::-1]) if turns is None else Layout(width, height, turns)
    rules = trace_rules(view, usual_size(traces))
    found = _Found(width, height, traces)
    if template and template.columns:
        _add_rows(found, view, rules, template)
        _mark_careful(found, template)
        _add_strays(found, traces, view, template)
        if any(column.tick for column in template.columns):
            _read_ticks(found, put_right(scan, view.turns, view.negative), template)
    rest = reading_order(join(found.outside, rules))
    above = [trace.as_line(width, height) for trace in rest if trace.ys.mean() < found.top]
    below = [trace.as_line(width, height) for trace in rest if trace.ys.mean() >= found.top]
    return Layout(
        width,
        height,
        view.turns,
        view.negative,
        (*above, *found.lines, *below),
        tuple(rules),
        tuple(_renumbered(row, len(above)) for row in found.rows),
        found.body,
        strays=tuple(found.strays),
    )


def _add_rows(found: _Found, view: View, rules: list[Rule], template: RecordTemplate) -> None:
    printed = len(template.columns) >= GRID_COLUMNS
    size = usual_size(found.outside)
    grids = fit_grids(view, template, size) if template.lines or printed else []
    misfit = template.lines or (printed and len(rules) >= GRID_COLUMNS)
    tables = [] if grids or misfit else fit_tables(found.outside, rules, template.columns)
    if template.row_height == 1:
        _add_grids(found, grids, view, template)
        _add_tables(found, tables)
    elif template.lines:
        for grid in grids:
            pitch = float(np.median(np.diff(grid.cells[..., 1], axis=1)))
            _add_tall(
                found, TallTable(grid.cells, pitch / template.row_height, True), view, template
            )
    else:
        traces = found.outside
        for table in tables or [table_of(grid.cells) for grid in grids]:
            if tall := gathered(table, traces, view, template):
                _add_tall(found, tall, view, template)
    if template.lines and grids:
        found.body = tuple((round(x, 1), round(y, 1)) for x, y in _corners(grids[0].cells).tolist())


def _corners(cells: Floats) -> Floats:
    return cells[[0, 0, -1, -1], [0, 0, 1, 1], [0, -1, -1, 0]]


def _add_tall(found: _Found, table: TallTable, view: View, template: RecordTemplate) -> None:
    if not found.outside:
        return
    tiers, page = Tiers(table, found.outside, view, template), (found.width, found.height)
    number = found.rows[-1].table + 1 if found.rows else 0
    for row in range(len(table.frames)):
        cells = (tiers.cell(row, n, page, found.add) for n in range(len(template.columns)))
        found.rows.append(Row(tuple(cells), number, table.ruled))
    found.outside = tiers.outside
    found.top = min(found.top, float(table.frames[0, 0, :, 1].mean()))


def _add_grids(found: _Found, grids: list[Grid], view: View, template: RecordTemplate) -> None:
    size = usual_size(found.outside)
    for number, grid in enumerate(grids):
        read = template.read_columns
        traces = {n: column_traces(view, grid.cells, n, size) for n in read}
        inks = [inked(view, grid.cells, n) for n in range(len(template.columns))]
        widest = max(read, key=lambda n: template.columns[n].width, default=0)
        for row, struck in enumerate(struck_rows(view, grid.cells)):
            boxes = [
                cell_box(grid.cells[row], n, found.width, found.height)
                for n in range(len(template.columns))
            ]
            cells = (
                Cell(box, found.add(traces[n][row]), inks[n][row]) if n in read else Cell(box, None)
                for n, box in enumerate(boxes)
            )
            bare = inks[widest][row] < 0.5 and bool(template.remarks)
            across = _across(grid.cells[row], found) if bare else None
            found.rows.append(Row(tuple(cells), number, True, struck, across))
        corners = _corners(grid.cells)
        found.outside = [trace for trace in found.outside if not _within(trace, corners)]
        found.top = min(found.top, float(corners[:2, 1].mean()))


def _across(row: Floats, found: _Found) -> int | None:
    """A row whose main column is bare may hold a remark."""
    corners = row[[0, 0, 1, 1], [0, -1, -1, 0]]
    lines = join([trace for trace in found.outside if _within(trace, corners)], widest=3)
    longest = max(lines, key=lambda trace: trace.length, default=None)
    return found.add(longest) if longest and longest.length > 5 * longest.size else None


def _within(trace: Trace, corners: Floats) -> bool:
    middle = np.array([trace.xs.mean(), trace.ys.mean() - 0.2 * trace.size])
    sides, towards = np.roll(corners, -1, 0) - corners, middle - corners
    return bool((sides[:, 0] * towards[:, 1] >= sides[:, 1] * towards[:, 0]).all())


def _add_tables(found: _Found, tables: list[Table]) -> None:
    for number, table in enumerate(tables):
        rows, found.outside = table_rows(table, found.outside) if found.outside else ([], [])
        slope = skew_of([cell for row in rows for cell in row if cell])
        found.rows += [Row(_cells(row, table, slope, found), number) for row in rows]
        found.top = min(found.top, table.top)


def _cells(row: TableRow, table: Table, slope: float, found: _Found) -> tuple[Cell, ...]:
    whole = Trace.joined([cell for cell in row if cell])
    cells = []
    for column, trace in enumerate(row):
        edges = [edge.x_at(float(whole.ys.mean())) for edge in table.edges[column : column + 2]]
        xs = np.clip(edges, 0, found.width - 1)
        level = trace or Trace(xs, whole.level(slope) + slope * xs, whole.size)
        box = level.as_line(found.width, found.height).box
        line = found.add(trace) if trace else None
        cells.append(Cell(Box.between(xs[0], box.y, xs[1], box.bottom), line))
    return tuple(cells)


def _mark_careful(found: _Found, template: RecordTemplate) -> None:
    for number, column in enumerate(template.columns):
        if any(template.field(name).type in CAREFUL_TYPES for name in column.fields):
            for line in (line for row in found.rows for line in row.cells[number].lines):
                found.lines[line] = replace(found.lines[line], careful=True)


def _add_strays(found: _Found, traces: list[Trace], view: View, template: RecordTemplate) -> None:
    page = found.width, found.height
    tables = [list(rows) for _, rows in groupby(found.rows, lambda row: row.table)]
    for rows in tables if template.row_height == 1 else ():  # tall rows hold all that is in them
        loose = traces if rows[0].ruled else found.outside
        found.strays += stray_rows(Rows(rows, found.lines), loose, template, page)
    if tables:
        found.strays += sideways_notes(view, tables, page)


def _read_ticks(found: _Found, page: Grey, template: RecordTemplate) -> None:
    found.rows = [_with_ticks(row, page, template) for row in found.rows]
    found.strays = [
        replace(stray, row=stray.row and _with_ticks(stray.row, page, template))
        for stray in found.strays
    ]


def _with_ticks(row: Row, page: Grey, template: RecordTemplate) -> Row:
    cells = list(row.cells)
    for number, cell in enumerate(cells):
        if template.columns[number].tick:
            (tiers,) = template.fields_by_tiers(number)
            rooms = cell.part(tiers).tiers or (cell,)
            cells[number] = replace(cell, marked=max(marked(page, room.box) for room in rooms))
    return replace(row, cells=tuple(cells))


def _renumbered(row: Row, before: int) -> Row:
    def moved(cell: Cell) -> Cell:
        tiers = (replace(t, lines=tuple(n + before for n in t.lines)) for t in cell.tiers)
        line = None if cell.line is None else cell.line + before
        return replace(cell, line=line, tiers=tuple(tiers))

    across = None if row.across is None else row.across + before
    return replace(row, cells=tuple(map(moved, row.cells)), across=across)
