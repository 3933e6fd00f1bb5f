"""Where each field of a table is written: its cell, or its share of a cell."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from recognition.entities.guesses import Decoder
from recognition.entities.spans import FIELD_LEFT_EMPTY, split_cells
from recognition.handwriting.lattice import BLANK, SPACE, Lattice, Span
from recognition.record_templates import Column
from recognition.results import Box, Cell, Layout, Line, PageReading

UNSEEN_WRITING = 0.5  # the confidence that a field is empty because no line was found in it
# For the log odds that a cell's first field is left out. Indents are in line sizes.
EVEN_INDENT, FOR_EACH_SIZE, MOST_FROM_INDENT = 1.0, 7.0, 4.0
DITTO_MARK = 7.0


@dataclass(frozen=True)
class Place:
    box: Box
    span: Span | None = None
    certainty: float = UNSEEN_WRITING
    inked: float = 0  # the chance that there is writing, by the page network


def column_places(
    cells: Sequence[Cell],
    column: Column,
    layout: Layout,
    reading: PageReading,
    decoders: Mapping[str, Decoder],
) -> dict[str, list[Place]]:
    places = {name: [Place(cell.box) for cell in cells] for name in column.fields}
    written = {
        row: (layout.lines[cell.line], Lattice.unpack(reading.lines[cell.line].lattice))
        for row, cell in enumerate(cells)
        if cell.line is not None
    }
    starts = {row: _start(*written[row], cells[row]) for row in written}
    margin = float(np.percentile([x for x in starts.values() if x is not None] or [0], 8))
    scorers = [decoders[name].score for name in column.fields]
    lattices = [lattice for _, lattice in written.values()]
    indents = [(start or margin) - min(margin, EVEN_INDENT) for start in starts.values()]
    splits = split_cells(lattices, scorers, list(map(_left_out, lattices, indents)))
    for (row, (line, _)), (spans, certainty) in zip(written.items(), splits, strict=True):
        for name, span in zip(column.fields, spans, strict=True):
            box = _box_of(span, line) if span else cells[row].box
            places[name][row] = Place(box, span, certainty, cells[row].marked if span else 0)
    return places


def _start(line: Line, lattice: Lattice, cell: Cell) -> float | None:
    """How far into its cell the first letter is."""
    letters = np.flatnonzero(lattice.folded[:, BLANK] + lattice.folded[:, SPACE] < 0.5)
    return (lattice.x_at(letters[0]) - cell.box.x) / line.size if len(letters) else None


def _left_out(lattice: Lattice, indent: float) -> float:
    marked = lattice.best_path().strip()[:1] in tuple("\"-',")
    odds = np.clip(FOR_EACH_SIZE * (indent - EVEN_INDENT), FIELD_LEFT_EMPTY - 3, MOST_FROM_INDENT)
    return float(odds + DITTO_MARK * marked)


def _box_of(span: Span, line: Line) -> Box:
    return line.box_between(span.lattice.x_at(span.start - 1), span.lattice.x_at(span.stop + 1))
