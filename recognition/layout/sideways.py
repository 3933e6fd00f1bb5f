"""Writing that runs up or down the margins of a table."""

from collections.abc import Sequence

import numpy as np

from recognition.layout import maps
from recognition.layout.order import join
from recognition.layout.scaling import View
from recognition.layout.tracing import Trace, trace_lines
from recognition.results import Box, Row, Stray

FAVOUR = 1.5  # log odds; the network is shy of a turned line on an upright page
# In line sizes.
SHORTEST, WIDEST_SPACE, UNSEEN_END = 2.0, 4.0, 2.0


def sideways_notes(
    view: View, tables: Sequence[Sequence[Row]], page: tuple[int, int]
) -> list[Stray]:
    """Headings stand on end above a table, and streets inside it, so only its sides count."""
    notes = []
    for turns in (1, 3):
        for trace in join(trace_lines(_turned(view, turns)), widest=WIDEST_SPACE):
            line = _lengthened(trace).as_line(*page[::-1])
            box = _turned_back(line.box, turns, page)
            if trace.length > SHORTEST * trace.size and all(_beside(box, rows) for rows in tables):
                notes.append(Stray(box, (line,), turns=turns))
    return notes


def _turned(view: View, turns: int) -> View:
    """The maps of the page after these turns, with the text that needed them as its lines."""
    found = np.full_like(np.rot90(view.found, turns, (1, 2)), -12, order="C")
    found[maps.LINE] = np.rot90(view.found[maps.TURNED][turns - 1], turns) + FAVOUR
    found[maps.SIZE] = np.rot90(view.found[maps.SIZE], turns)
    return View(found, view.step, view.turns + turns, view.negative)


def _lengthened(trace: Trace) -> Trace:
    more = UNSEEN_END * trace.size
    xs = np.r_[max(trace.left - more, 0), trace.xs, trace.right + more]
    return Trace(xs, np.pad(trace.ys, 1, "edge"), trace.size)


def _turned_back(box: Box, turns: int, page: tuple[int, int]) -> Box:
    width, height = page
    if turns == 1:
        return Box.between(width - box.bottom, box.x, width - box.y, box.right)
    return Box.between(box.y, height - box.right, box.bottom, height - box.x)


def _beside(box: Box, rows: Sequence[Row]) -> bool:
    row = min(rows, key=lambda row: abs(row.cells[0].box.y - box.y - box.h / 2))
    return not row.cells[0].box.x < box.middle[0] < row.cells[-1].box.right
