"""Leave out what the blank form prints at the start of every cell, such as `Father` or `11`."""

from bisect import bisect_left
from collections.abc import Sequence

import numpy as np

from recognition.handwriting.lattice import Lattice, to_symbols
from recognition.results import Cell

SLACK = 1.5  # frames


def without_print(lattices: list[Lattice], cells: Sequence[Cell], printed: str) -> list[Lattice]:
    """Print keeps its place, so the cells in which it is read show where it ends in the others."""
    wanted = to_symbols(printed).replace(" ", "")
    ends = [_end_of(wanted, lattice) for lattice in lattices] if wanted else []
    seen = [end - cell.box.x for end, cell in zip(ends, cells, strict=False) if end is not None]
    if not seen:
        return lattices
    usual = float(np.median(seen))
    return [
        _silent_until(cell.box.x + usual if end is None else end, lattice)
        for lattice, cell, end in zip(lattices, cells, ends, strict=True)
    ]


def _silent_until(x: float, lattice: Lattice) -> Lattice:
    frames = range(len(lattice.log_probs))
    return lattice.silent_before(bisect_left(frames, x, key=lattice.x_at))


def _end_of(symbols: str, lattice: Lattice) -> float | None:
    letters = [(to_symbols(letter), frame) for letter, frame in lattice.path if to_symbols(letter)]
    start = letters[: len(symbols)]
    if "".join(letter for letter, _ in start) != symbols:
        return None
    return lattice.x_at(start[-1][1] + SLACK)
