"""Read each entry's stretches of writing into one lattice."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from recognition.arrays import Grey
from recognition.handwriting.engine import Engine
from recognition.handwriting.lattice import FLOOR, Lattice
from recognition.results import Entry


def read_entries(page: Grey, entries: Sequence[Entry], engine: Engine) -> tuple[bytes, ...]:
    lines = [replace(line, careful=True) for entry in entries for line in entry.lines]
    lattices = iter(engine.read(page, lines))
    return tuple(
        joined([next(lattices) for _ in entry.lines]).pack() if entry.lines else b""
        for entry in entries
    )


def joined(parts: Sequence[Lattice]) -> Lattice:
    """End to end, with a space between. Engines that give only text differ in their alphabets."""
    space = Lattice.of_text(" ", [1], 0, 0)
    spaced = [each for part in parts for each in (space, part)][1:]
    alphabet = list(dict.fromkeys(character for part in spaced for character in part.alphabet))
    blocks = []
    for part in spaced:
        block = np.full((len(part.log_probs), len(alphabet)), FLOOR, np.float32)
        block[:, [alphabet.index(character) for character in part.alphabet]] = part.log_probs
        blocks.append(block)
    return Lattice(np.vstack(blocks), alphabet, parts[0].left, parts[-1].right)
