"""The cells of a table whose rows are tall enough for several lines of writing."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from recognition.arrays import Floats
from recognition.layout import maps
from recognition.layout.cells import cell_box
from recognition.layout.columns import Table
from recognition.layout.rows import column_lines
from recognition.layout.ruling import sampled
from recognition.layout.scaling import View
from recognition.layout.tracing import Trace, usual_size
from recognition.record_templates import RecordTemplate
from recognition.results import Box, Cell, Rule, Tier

BASELINE = 0.8  # how far down its tier a line is expected, until the page shows better
# In line sizes.
MIDDLE = 0.25  # of the small letters, above the baseline
SAME_LINE, CLEARANCE = 0.45, 0.6


@dataclass(frozen=True)
class TallTable:
    frames: Floats  # corners: rows x (upper, lower) x column rules x (x, y)
    leading: float  # from one line of a cell to the next
    ruled: bool


def table_of(frames: Floats) -> Table:
    tops, bottoms = frames[0, 0].tolist(), frames[-1, 1].tolist()
    edges = (Rule(tuple(top), tuple(bottom)) for top, bottom in zip(tops, bottoms, strict=True))
    return Table(tuple(edges), float(np.mean(tops, 0)[1]), float(np.mean(bottoms, 0)[1]))


class Tiers:
    """Shares the writing out among a table's cells, and among the tiers of each."""

    def __init__(
        self, table: TallTable, traces: Sequence[Trace], view: View, template: RecordTemplate
    ) -> None:
        self.frames, self.view, self.template = table.frames, view, template
        self.size = usual_size(traces)
        columns, self.outside = column_lines(table_of(table.frames), traces)
        self.written = self._in_cells(columns)
        self.depths = self._usual_depths(table.leading)

    def cell(
        self, row: int, column: int, page: tuple[int, int], add: Callable[[Trace], int]
    ) -> Cell:
        """`add` keeps a line for the reader, and gives its number."""
        box = cell_box(self.frames[row], column, *page)
        lines = self._by_tier(row, column)
        inks = [float(bool(own)) for own in lines]
        if self.template.columns[column].is_read:
            for tiers in self.template.fields_by_tiers(column):
                free = [tier for tier in tiers if self._has_room(row, column, tier, box)]
                if free and not any(lines[tier] for tier in tiers):
                    probes = {tier: self._probe(row, column, tier) for tier in free}
                    best = max(probes, key=lambda tier: self._ink(probes[tier]))
                    lines[best], inks[best] = [probes[best]], self._ink(probes[best])
        boxes = self._tier_boxes(box)
        numbers = (tuple(map(add, own)) for own in lines)
        return Cell(box, None, max(inks), tuple(map(Tier, boxes, numbers, inks)))

    def _in_cells(self, columns: list[list[Trace]]) -> dict[tuple[int, int], list[Trace]]:
        cells: dict[tuple[int, int], list[Trace]] = {}
        for column, lines in enumerate(columns):
            uppers, lowers = self.frames[:, :, column : column + 2, 1].mean(2).T
            for line in lines:
                y = line.ys.mean() - MIDDLE * self.size
                if len(rows := np.flatnonzero((uppers <= y) & (y < lowers))):
                    cells.setdefault((int(rows[0]), column), []).append(line)
                else:
                    self.outside.append(line)
        return {place: self._in_order(lines, *place) for place, lines in cells.items()}

    def _in_order(self, pieces: list[Trace], row: int, column: int) -> list[Trace]:
        """A flourish or a raised letter is traced apart, and belongs to the longer line by it."""
        lines: dict[float, list[Trace]] = {}
        for piece in sorted(pieces, key=lambda piece: -piece.length):
            depth = self._depth(piece, row, column)
            near = (own for own in lines if abs(own - depth) < SAME_LINE * self.size)
            lines.setdefault(next(near, depth), []).append(piece)
        return [_as_one(lines[depth]) for depth in sorted(lines)]

    def _depth(self, line: Trace, row: int, column: int) -> float:
        upper = self.frames[row, 0, column : column + 2]
        return float((line.ys - np.interp(line.xs, *upper.T)).mean())

    def _usual_depths(self, leading: float) -> Floats:
        """Where the lines lie in those cells that have them all."""
        height = self.template.row_height
        full = [
            [self._depth(line, *place) for line in lines]
            for place, lines in self.written.items()
            if len(lines) == height
        ]
        return np.median(full, 0) if full else leading * (np.arange(height) + BASELINE)

    def _by_tier(self, row: int, column: int) -> list[list[Trace]]:
        lines = self.written.get((row, column), [])
        if len(lines) == len(self.depths):
            return [[line] for line in lines]
        tiers: list[list[Trace]] = [[] for _ in self.depths]
        for line in lines:
            tiers[np.abs(self.depths - self._depth(line, row, column)).argmin()].append(line)
        return tiers

    def _has_room(self, row: int, column: int, tier: int, box: Box) -> bool:
        """Or the halves of the lines beside it would be read as a word."""
        taken = (self._depth(line, row, column) for line in self.written.get((row, column), []))
        clear = all(abs(depth - self.depths[tier]) > CLEARANCE * self.size for depth in taken)
        return clear and bool(self.depths[tier] < box.h + MIDDLE * self.size)

    def _probe(self, row: int, column: int, tier: int) -> Trace:
        """A field with no line is read all the same: a figure or a ditto is seldom traced."""
        xs, ys = self.frames[row, 0, column : column + 2].T
        return Trace(xs, ys + self.depths[tier], self.size)

    def _ink(self, probe: Trace) -> float:
        start, end = np.column_stack([probe.xs, probe.ys])
        along = np.linspace(start, end, 14)[1:-1]
        points = along - [0, maps.BAND_RISE * self.size]
        found = sampled(self.view.chances(maps.LINE), points[None] / self.view.step - 0.5)
        return round(float(found.max()), 3)

    def _tier_boxes(self, cell: Box) -> list[Box]:
        between = cell.y + (self.depths[:-1] + self.depths[1:]) / 2 - MIDDLE * self.size
        ys = [cell.y, *between.clip(cell.y, cell.bottom - 1), cell.bottom]
        return [Box.between(cell.x, a, cell.right, b) for a, b in zip(ys, ys[1:], strict=False)]


def _as_one(pieces: list[Trace]) -> Trace:
    """The longest comes first, and gives the baseline wherever it reaches."""
    main, *others = pieces
    beyond = [(each, (each.xs < main.left) | (each.xs > main.right)) for each in others]
    return Trace.joined(
        [main, *(Trace(t.xs[kept], t.ys[kept], main.size) for t, kept in beyond if kept.any())]
    )
