"""What anything that reads lines must offer."""

from collections.abc import Sequence
from typing import Protocol

from recognition.arrays import Grey
from recognition.handwriting.lattice import Lattice
from recognition.results import Line


class Engine(Protocol):
    @property
    def version(self) -> str:
        """Changes whenever the weights do."""

    def read(self, page: Grey, lines: Sequence[Line]) -> list[Lattice]:
        """One lattice for each line of an upright page."""
