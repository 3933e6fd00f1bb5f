"""Names for the array types passed between stages, and taking an even sample."""

from collections.abc import Sequence
from typing import Any, TypeVar

from numpy.typing import NDArray

# OpenCV's stubs do not keep element types, so these aliases document them instead of checking them.
Grey = NDArray[Any]  # uint8, height x width, dark ink on light paper
Ink = NDArray[Any]  # uint8, height x width, 0 for paper and 255 for full ink
Floats = NDArray[Any]
Integers = NDArray[Any]
Item = TypeVar("Item")


def thinned(items: Sequence[Item], most: int) -> list[Item]:
    """Evenly spaced."""
    return list(items[:: len(items) // most + 1])
