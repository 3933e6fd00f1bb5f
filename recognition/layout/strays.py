"""Lines of writing under a table's columns that are none of its rows: above, between or below."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import compress
from math import floor
from statistics import fmean

import numpy as np

from recognition.arrays import Floats
from recognition.entities.body import key_columns
from recognition.layout.tracing import Trace
from recognition.record_templates import RecordTemplate
from recognition.results import Box, Cell, Line, Row, Stray

# In row heights.
SAME_LEVEL = 0.2
DRIFT = 0.45  # of a line from one column to another, where no rule guides it
READ_WITHIN = 0.35  # of the baseline along which a cell is read
SHORTEST_NAME = 1.3
HEADING, HEADING_LEADING = -1.5, 0.75  # above the first, lines closer than the second are print


@dataclass(frozen=True)
class _Level:
    """What is written at one height in one column."""

    column: int
    place: float  # in rows, from the middle of the first
    trace: Trace


class Rows:
    """One table's rows, with the lines that their cells point into."""

    def __init__(self, rows: Sequence[Row], lines: Sequence[Line]) -> None:
        self.rows, self.lines = rows, lines
        boxes = np.array(
            [[(c.box.x, c.box.right, c.box.y, c.box.bottom) for c in r.cells] for r in rows]
        )
        self.sides, self.middles = boxes[..., :2], boxes[..., 2:].mean(2)
        steps = np.diff(self.middles, axis=0) if len(rows) > 1 else np.diff(boxes[..., 2:])
        self.pitch = max(float(np.median(steps)), 1)
        across = self.sides[0].mean(1)
        self.slope = np.polyfit(across, self.middles.mean(0), 1)[0] if len(across) > 1 else 0

    def nearest(self, place: float) -> int:
        return min(max(round(place), 0), len(self.rows) - 1)

    def reads(self, row: int, level: _Level) -> bool:
        if not 0 <= row < len(self.rows) or not self.rows[row].ruled:
            return False
        line = self.rows[row].cells[level.column].line
        ys = [] if line is None else [y for _, y in self.lines[line].baseline]
        depth = (fmean(ys or [np.inf]) - self.middles[row, level.column]) / self.pitch
        return bool(abs(row + depth - level.place) < READ_WITHIN)

    def reached(self, column: int, ends: Floats) -> Floats:
        """Which of these stretches, each a left and a right, run into the column."""
        sides = self.sides[:, column]
        return np.asarray((ends[:, 0] < sides.max()) & (ends[:, 1] > sides.min()))

    def levels(self, column: int, traces: Sequence[Trace]) -> list[_Level]:
        """From top to bottom."""
        groups: list[list[_Level]] = []
        for piece in sorted(self._pieces(column, traces), key=lambda piece: -piece.trace.length):
            near = (own for own in groups if abs(own[0].place - piece.place) < SAME_LEVEL)
            if group := next(near, None):
                group.append(piece)
            else:
                groups.append([piece])
        groups.sort(key=lambda own: own[0].place)
        return [
            replace(own[0], trace=Trace.joined([p.trace for p in own])) if own[1:] else own[0]
            for own in groups
        ]

    def _pieces(self, column: int, traces: Sequence[Trace]) -> Iterator[_Level]:
        middles, sides = self.middles[:, column], self.sides[:, column]
        for trace in traces:
            row = int(np.abs(middles - trace.ys[0]).argmin())
            part = slice(*trace.xs.searchsorted(sides[row]))
            if part.stop > part.start + 1:
                y = trace.level(self.slope, part) + self.slope * sides[row].mean()
                place = row + (y - middles[row]) / self.pitch
                yield _Level(column, place, Trace(trace.xs[part], trace.ys[part], trace.size))

    def box(self, column: int, place: float, page: tuple[int, int]) -> Box:
        """The cell that a row at this place would have."""
        row = self.nearest(place)
        box, drop = self.rows[row].cells[column].box, (place - row) * self.pitch
        top = min(box.y + drop, page[1] - 1)
        return Box.between(box.x, top, box.right, min(box.bottom + drop, page[1]))


def stray_rows(
    table: Rows, traces: Sequence[Trace], template: RecordTemplate, page: tuple[int, int]
) -> list[Stray]:
    """One for each spare line in a column of names. `page` is a width and a height."""
    read = template.read_columns
    ends = np.array([(trace.left, trace.right) for trace in traces]).reshape(-1, 2)
    levels = {n: table.levels(n, list(compress(traces, table.reached(n, ends)))) for n in read}
    keys = key_columns(template)
    sunk = _usual_depth([level for key in keys for level in levels[key]], table)
    spare = {column: _spare(own, table, sunk) for column, own in levels.items()}
    places: list[float] = []
    for level in (level for key in keys for level in spare[key]):
        known = any(abs(level.place - place) < SAME_LEVEL for place in places)
        if level.trace.length > SHORTEST_NAME * table.pitch and not known:
            places.append(level.place)
    return [
        _stray(place, sunk, spare, table, page)
        for place in sorted(places)
        if place > HEADING or sum(abs(place - other) < HEADING_LEADING for other in places) == 1
    ]


def _usual_depth(levels: Sequence[_Level], table: Rows) -> float:
    """How far below the middle of its row a baseline lies."""
    within = [level.place for level in levels if 0 < level.place < len(table.rows) - 0.2]
    depths: Floats = (np.array(within or [0.3]) + 0.2) % 1 - 0.2
    return float(np.median(depths)) if table.rows[0].ruled else 0.2


def _spare(levels: Sequence[_Level], table: Rows, sunk: float) -> list[_Level]:
    """Of the lines that a cell of a grid reads, it takes the one nearest its usual baseline."""
    taken: dict[int, _Level] = {}
    for level in sorted(levels, key=lambda level: _astray(level, sunk, table), reverse=True):
        above = floor(level.place - sunk)
        taken |= {row: level for row in (above, above + 1) if table.reads(row, level)}
    own = {level.place for level in taken.values()}
    return [level for level in levels if level.place not in own]


def _astray(level: _Level, sunk: float, table: Rows) -> float:
    scrap = level.trace.length < SHORTEST_NAME * table.pitch
    return abs((level.place - sunk + 0.5) % 1 - 0.5) + 0.3 * scrap


def _stray(
    place: float, sunk: float, spare: dict[int, list[_Level]], table: Rows, page: tuple[int, int]
) -> Stray:
    cells: list[Cell] = []
    lines: list[Line] = []
    for column in range(len(table.rows[0].cells)):
        box = table.box(column, place - sunk, page)
        near = [level for level in spare.get(column, ()) if abs(level.place - place) < DRIFT]
        cells.append(Cell(box, len(lines), 1) if near else Cell(box, None))
        if near:
            level = min(near, key=lambda level: abs(level.place - place))
            lines.append(level.trace.as_line(*page))
    row = Row(tuple(cells), table.rows[0].table)
    return Stray(Box.around(cell.box for cell in cells), tuple(lines), row)
