"""Read each entry's stretches of writing into one lattice."""

from collections.abc import Sequence
from dataclasses import replace

from recognition.arrays import Grey
from recognition.handwriting.engine import Engine
from recognition.handwriting.lattice import joined
from recognition.results import Entry


def read_entries(page: Grey, entries: Sequence[Entry], engine: Engine) -> tuple[bytes, ...]:
    lines = [replace(line, careful=True) for entry in entries for line in entry.lines]
    lattices = iter(engine.read(page, lines))
    return tuple(
        joined([next(lattices) for _ in entry.lines]).pack() if entry.lines else b""
        for entry in entries
    )
