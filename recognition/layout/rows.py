"""Find a table's rows from its writing, since many registers have no row lines."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from recognition.layout.columns import Table
from recognition.layout.order import END, join
from recognition.layout.tracing import Trace, skew_of, usual_size

# All in line sizes.
OVERHANG = 0.9  # writing that runs this far over a rule still belongs to its own cell
BEYOND_FRAME = 0.15  # past this, it is a mark in the margin
SAME_ROW = 0.6
LEAST_ROW = 1.2  # a row with less writing than this is a stray mark
TableRow = list[Trace | None]


def table_rows(table: Table, traces: Sequence[Trace]) -> tuple[list[TableRow], list[Trace]]:
    """The rows from top to bottom, and the writing that lies outside the table."""
    size = usual_size(traces)
    columns, outside = column_lines(table, traces)
    cells = [_within_height(column, table, size, outside) for column in columns]
    slope = skew_of([cell for column in cells for cell in column])
    rows: list[TableRow] = []
    for number, written in enumerate(cells):
        rows = _add_column(rows, written, number, slope, size)
    kept = [row for row in rows if sum(cell.length for cell in row if cell) > LEAST_ROW * size]
    outside += [cell for row in rows if row not in kept for cell in row if cell]
    return sorted(kept, key=lambda row: np.mean([c.level(slope) for c in row if c])), outside


def column_lines(table: Table, traces: Sequence[Trace]) -> tuple[list[list[Trace]], list[Trace]]:
    """The lines in each column, at any height, and the writing beside the table."""
    size = usual_size(traces)
    columns: list[list[Trace]] = [[] for _ in range(len(table.edges) + 1)]  # and the two margins
    for trace in traces:
        for column, piece in _pieces(trace, table, size):
            columns[column].append(piece)
    return [join(column, widest=np.inf) for column in columns[1:-1]], columns[0] + columns[-1]


def _pieces(trace: Trace, table: Table, size: float) -> list[tuple[int, Trace]]:
    y = float(trace.ys.mean())
    edges = [edge.x_at(y) for edge in table.edges]
    crossed = [
        x for x in edges[1:-1] if trace.left + OVERHANG * size < x < trace.right - OVERHANG * size
    ]
    crossed = [edges[0] - BEYOND_FRAME * size, *crossed, edges[-1] + BEYOND_FRAME * size]
    cuts = [0, *np.searchsorted(trace.xs, crossed).tolist(), len(trace.xs)]
    pieces = [
        Trace(trace.xs[a:b], trace.ys[a:b], trace.size) for a, b in pairwise(cuts) if b > a + 1
    ]
    return [(int(np.searchsorted(edges, (p.left + p.right) / 2)), p) for p in pieces]


def _within_height(
    cells: list[Trace], table: Table, size: float, outside: list[Trace]
) -> list[Trace]:
    """Ruling fades before the writing stops, so rows that follow on closely are kept too."""
    top, bottom = table.top, table.bottom
    for y in sorted(float(cell.ys.mean()) for cell in cells):
        bottom = max(bottom, y) if y < bottom + 1.5 * size else bottom
    for y in sorted((float(cell.ys.mean()) for cell in cells), reverse=True):
        top = min(top, y) if y > top - size else top
    outside += [cell for cell in cells if not top <= cell.ys.mean() <= bottom]
    return [cell for cell in cells if top <= cell.ys.mean() <= bottom]


def _add_column(
    rows: list[TableRow], cells: list[Trace], number: int, slope: float, size: float
) -> list[TableRow]:
    """Pair rows and cells, the most alike first; a cell left over starts a row of its own."""
    lasts = [next(cell for cell in reversed(row) if cell) for row in rows]
    ends = np.array([cell.level(slope, slice(-3 * END, None)) for cell in lasts])
    starts = np.array([cell.level(slope, slice(3 * END)) for cell in cells])
    drops = (starts - ends[:, None]) / size
    if (np.abs(drops) < SAME_ROW).any():
        drops -= np.median(drops[np.abs(drops) < SAME_ROW])  # a column may sit high or low
    scraps = np.add.outer(
        *([0.25 * (cell.length < 1.5 * size) for cell in side] for side in (lasts, cells))
    )
    extended: list[TableRow] = [[*row, None] for row in rows]
    free = set(range(len(cells)))
    near = np.argwhere(np.abs(drops) < SAME_ROW).tolist()
    for row, cell in sorted(near, key=lambda at: abs(drops[*at]) + scraps[*at]):
        if extended[row][-1] is None and cell in free:
            extended[row][-1] = cells[cell]
            free.remove(cell)
    return extended + [[*[None] * number, cells[cell]] for cell in sorted(free)]
