"""Where each field of a table is written: its cell, or its share of a cell."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from recognition.entities.dittos import leading_word_end
from recognition.entities.guesses import Decoder
from recognition.entities.prompts import without_print
from recognition.entities.spans import FIELD_LEFT_EMPTY, split_cells
from recognition.handwriting.lattice import BLANK, SPACE, Lattice, Span, joined
from recognition.record_templates import Field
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
    dittoed: bool = False  # a ditto stands for it, before the next field


@dataclass(frozen=True)
class _Writing:
    lattice: Lattice
    start: float | None  # how far into its cell the first letter is
    dittoed: bool = False  # it starts with a mark or a word for `the same`


def column_places(
    cells: Sequence[Cell],
    fields: Sequence[Field],
    language: str,
    layout: Layout,
    reading: PageReading,
    decoders: Mapping[str, Decoder],
) -> dict[str, list[Place]]:
    """`fields` are written one after another in each cell, on as many lines as it has."""
    places = {field.id: [Place(cell.box) for cell in cells] for field in fields}
    rows = [row for row, cell in enumerate(cells) if cell.lines]
    writings = _writings([cells[row] for row in rows], fields[0].after, layout, reading)
    starts = [each.start for each in writings if each.start is not None]
    margin = float(np.percentile(starts or [0], 8))
    if named := len(fields) > 1 and fields[0].type == "surname":
        writings = [_less_ditto_word(each, margin, language) for each in writings]
    splits = split_cells(
        [each.lattice for each in writings],
        [decoders[field.id].score for field in fields],
        [_left_out(each, margin) for each in writings],
    )
    for row, writing, (spans, certainty) in zip(rows, writings, splits, strict=True):
        for field, span in zip(fields, spans, strict=True):
            box, inked = _box_of(span, cells[row], layout), cells[row].marked if span else 0
            dittoed = named and writing.dittoed and field is fields[0] and any(spans)
            places[field.id][row] = Place(box, span, certainty, inked, dittoed and not span)
    return places


def _writings(
    cells: Sequence[Cell], printed: str, layout: Layout, reading: PageReading
) -> list[_Writing]:
    parts = [[Lattice.unpack(reading.lines[n].lattice) for n in cell.lines] for cell in cells]
    firsts = without_print([own[0] for own in parts], cells, printed)
    return [
        _Writing(
            joined([first, *rest]) if rest else first,
            _start(layout.lines[cell.lines[0]], first, cell),
            first.best_path().strip()[:1] in tuple("\"-',"),
        )
        for cell, first, (_, *rest) in zip(cells, firsts, parts, strict=True)
    ]


def _less_ditto_word(writing: _Writing, margin: float, language: str) -> _Writing:
    lattice = writing.lattice
    end = leading_word_end(lattice, (writing.start or margin) - margin, language)
    return _Writing(lattice.silent_before(end), writing.start, True) if end else writing


def _start(line: Line, lattice: Lattice, cell: Cell) -> float | None:
    letters = np.flatnonzero(lattice.folded[:, BLANK] + lattice.folded[:, SPACE] < 0.5)
    return (lattice.x_at(letters[0]) - cell.box.x) / line.size if len(letters) else None


def _left_out(writing: _Writing, margin: float) -> float:
    indent = (writing.start or margin) - min(margin, EVEN_INDENT)
    odds = np.clip(FOR_EACH_SIZE * (indent - EVEN_INDENT), FIELD_LEFT_EMPTY - 3, MOST_FROM_INDENT)
    return float(odds + DITTO_MARK * writing.dittoed)


def _box_of(span: Span | None, cell: Cell, layout: Layout) -> Box:
    """In a tall cell it is all the field's room, so that a person sees a line that was missed."""
    lines = [layout.lines[number] for number in cell.lines]
    if cell.tiers:
        return Box.around([cell.box, *(line.box for line in lines)])
    if not span:
        return cell.box
    return lines[0].box_between(span.lattice.x_at(span.start - 1), span.lattice.x_at(span.stop + 1))
