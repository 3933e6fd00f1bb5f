"""Which of a table's rows hold records."""

from collections.abc import Sequence

from rapidfuzz import fuzz

from recognition.arrays import thinned
from recognition.handwriting.lattice import Lattice
from recognition.handwriting.lettering import Hand, Lettered, lettered
from recognition.record_templates import NAME_TYPES, RecordTemplate
from recognition.results import Cell, Layout, PageReading, Row
from recognition.text import fold

HEADING_ROWS = 5
FEWEST_HEADINGS = 3
SAMPLED_ROWS = 20
HEADING_LIKENESS = 68
REMARK_LIKENESS, LIKENESS_ACROSS = 62, 48  # the second for a row that has no name to lose
LEAST_WRITING = 3  # characters
LEAST_INK = 0.25


def body_rows(layout: Layout, reading: PageReading, template: RecordTemplate) -> list[Row]:
    """The rows with something to read, below each table's printed heading."""
    body = []
    for table in sorted({row.table for row in layout.rows}):
        rows = [row for row in layout.rows if row.table == table]
        texts = [written_cells(row, reading, template) for row in rows]
        searched = [] if template.lines else texts[:HEADING_ROWS]
        headings = [n for n, cells in enumerate(searched) if _is_heading(cells, template)]
        first = max(headings, default=-1) + 1
        first += _printed_rows(rows[first:], searched[first:], reading, template)
        body += [
            row
            for row, cells in zip(rows[first:], texts[first:], strict=True)
            if _has_writing(row, cells) and not _is_remark(row, cells, reading, template)
        ]
    return body


def written_cells(row: Row, reading: PageReading, template: RecordTemplate) -> list[str]:
    """Each cell's folded text, less what the blank form prints."""
    return [
        ""
        if column.fields and template.field(column.fields[0]).printed
        else fold(" ".join(reading.lines[line].text for line in cell.lines))
        for cell, column in zip(row.cells, template.columns, strict=True)
    ]


def hand_in(rows: Sequence[Row], reading: PageReading, template: RecordTemplate) -> Hand:
    """That of the names in these rows."""
    cells = (row.cells[n] for row in thinned(rows, SAMPLED_ROWS) for n in key_columns(template))
    return Hand.of(word for cell in cells for word in _lettered(cell, reading))


def _lettered(cell: Cell, reading: PageReading) -> list[Lettered]:
    lattices = (Lattice.unpack(reading.lines[line].lattice) for line in cell.lines)
    return [word for lattice in lattices for word in lettered(lattice)]


def names_in(cells: Sequence[str], template: RecordTemplate) -> list[str]:
    return [cells[number] for number in _name_columns(template)]


def key_columns(template: RecordTemplate) -> list[int]:
    """Those that hold names, or else the widest that is read."""
    read = template.read_columns
    return _name_columns(template) or sorted(read, key=lambda n: -template.columns[n].width)[:1]


def _name_columns(template: RecordTemplate) -> list[int]:
    return [
        number
        for number, column in enumerate(template.columns)
        if any(template.field(name).type in NAME_TYPES for name in column.fields)
    ]


def _has_writing(row: Row, cells: list[str]) -> bool:
    """Every cell of a grid is read, and a speck in an empty one may read as a letter or two."""
    if not row.ruled:
        return len("".join(cells)) >= LEAST_WRITING
    read = [(text, cell) for text, cell in zip(cells, row.cells, strict=True) if cell.lines]
    worded = any(len(text) >= LEAST_WRITING and cell.marked > LEAST_INK for text, cell in read)
    return worded or 2 * sum(bool(text) for text, _ in read) > len(read)


def _is_heading(cells: list[str], template: RecordTemplate) -> bool:
    """A heading may be printed on several lines, so a part of one counts. So do column numbers."""
    if len(template.columns) > 3 and max(map(len, cells)) <= 2:
        return any(text.isdecimal() for text in names_in(cells, template))
    headings = [fold(column.heading) for column in template.columns]
    alike = [
        fuzz.ratio(text, heading) > HEADING_LIKENESS or f" {text} " in f" {heading} "
        for text, heading in zip(cells, headings, strict=True)
        if len(text) > 3
    ]
    return any(alike) and 2 * sum(alike) >= len(alike) and not _is_dated(cells)


def _printed_rows(
    rows: Sequence[Row], texts: Sequence[list[str]], reading: PageReading, template: RecordTemplate
) -> int:
    """Small print may be misread past knowing, but no cell of it is like the hand below."""
    for count, (row, cells) in enumerate(zip(rows, texts, strict=False)):
        worded = [words for cell in row.cells if (words := _lettered(cell, reading))]
        if len(worded) < FEWEST_HEADINGS or _is_dated(cells):
            return count
        hand = hand_in(rows, reading, template)
        if 4 * sum(hand.share_of(words) > 0.5 for words in worded) > len(worded):
            return count
    return 0


def _is_dated(cells: list[str]) -> bool:
    return any(character.isdigit() for character in "".join(cells)[-2:])


def _is_remark(row: Row, cells: list[str], reading: PageReading, template: RecordTemplate) -> bool:
    across = "" if row.across is None else fold(reading.lines[row.across].text)
    return any(
        fuzz.ratio(text.replace(" ", "")[: len(remark)], remark) > likeness
        for remark in (fold(remark).replace(" ", "") for remark in template.remarks)
        for text, likeness in ((across, LIKENESS_ACROSS), ("".join(cells), REMARK_LIKENESS))
    )
