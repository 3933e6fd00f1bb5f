"""How tall a table's records are, from the words between its rules."""

from collections.abc import Sequence

import numpy as np

from recognition.record_templates import TALLEST_ROW
from recognition.results import Word

Cells = Sequence[Sequence[Word]]  # of one ruled row
MOST_PARTS = 4
ALIKE = 0.6  # rows a record apart differ by less than this share of what neighbours do
NEXT_LINE, ROOM_FOR_TWO = 0.5, 1.3  # in line sizes


def rows_to_a_record(rows: Sequence[Cells]) -> int:
    """A record that takes several ruled rows fills the same ones in the same columns each time."""
    amounts = np.sqrt([[sum(len(word.text) for word in cell) for cell in row] for row in rows])
    written = np.flatnonzero(amounts.any(1))
    amounts = amounts[: written.max(initial=0) + 1]
    for parts in range(2, MOST_PARTS + 1):
        if len(rows) % parts or len(amounts) < 3 * parts:
            continue
        totals = [amounts[part::parts].mean() for part in range(parts)]
        near, far = (np.abs(amounts[step:] - amounts[:-step]).mean() for step in (1, parts))
        if far < ALIKE * near and min(totals) > 0.2 * max(totals):
            return parts
    return 1


def lines_to_a_row(rows: Sequence[Cells], pitch: float, size: float) -> int:
    """The lines of writing that the fuller rows have in their fullest cell."""
    counts = [max(_lines(cell, size) for cell in row) for row in rows if any(row)]
    if pitch < ROOM_FOR_TWO * size or not counts:
        return 1
    lines = int(np.percentile(counts, 80, method="lower"))
    return lines if 1 <= lines <= TALLEST_ROW else 1


def _lines(words: Sequence[Word], size: float) -> int:
    feet = np.sort([word.box.bottom for word in words if len(word.text) > 2])
    return int(np.count_nonzero(np.diff(feet, prepend=-np.inf) > NEXT_LINE * size))
