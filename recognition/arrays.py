"""Names for the array types passed between stages."""

from typing import Any

from numpy.typing import NDArray

# OpenCV's stubs do not keep element types, so these aliases document them instead of checking them.
Grey = NDArray[Any]  # uint8, height x width, dark ink on light paper
Ink = NDArray[Any]  # uint8, height x width, 0 for paper and 255 for full ink
Floats = NDArray[Any]
Integers = NDArray[Any]
