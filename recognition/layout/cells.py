"""The cells of a grid, as lines for the reader. An empty cell is read too, as nothing."""

import numpy as np

from recognition.arrays import Floats
from recognition.layout import maps
from recognition.layout.grid import USUAL_RISE
from recognition.layout.ruling import sampled
from recognition.layout.scaling import View
from recognition.layout.tracing import Trace
from recognition.results import Box

# In row heights.
LARGEST_WRITING = 1.35
DEPTHS = np.linspace(0.3, 1.0, 15)  # at which a cell is searched for its writing
STRUCK_SHARE = 0.55  # of a row's length


def cell_box(row: Floats, column: int, width: int, height: int) -> Box:
    corners = row[:, column : column + 2].clip(0, [width - 1, height - 1])
    left, right = corners[..., 0].mean(0)
    return Box.between(left, corners[0, :, 1].min(), right, corners[1, :, 1].max())


def column_traces(view: View, cells: Floats, column: int, writing_size: float) -> list[Trace]:
    """From top to bottom. Writing drifts, so each baseline is pulled to what its cell holds."""
    upper, lower = cells[:, :, column : column + 2].swapaxes(0, 1)
    pitch = float(np.median((lower - upper)[..., 1]))
    size = min(LARGEST_WRITING * pitch, 1.25 * writing_size)
    ink = _probed(view, maps.LINE, cells, column, DEPTHS).mean(2) ** 2
    depths = DEPTHS + maps.BAND_RISE * size / pitch
    usual = ((ink @ depths).sum() + 1 - USUAL_RISE) / (ink.sum() + 1)
    own = (ink @ depths + 0.3 * usual) / (ink.sum(1) + 0.3)
    return [
        Trace(ends[:, 0], ends[:, 1], size) for ends in upper + (lower - upper) * own[:, None, None]
    ]


def inked(view: View, cells: Floats, column: int) -> list[float]:
    """For each cell of a column, the chance that something is written in it."""
    found = _probed(view, maps.LINE, cells, column, DEPTHS[2:-2])
    return [round(chance, 3) for chance in found.max((1, 2)).tolist()]


def struck_rows(view: View, cells: Floats) -> list[bool]:
    """Whether a stroke runs through the middle of most of each row."""
    widths, depths = np.diff(cells[0, 0, :, 0]), np.linspace(0.3, 0.7, 5)
    crossed = [
        _probed(view, maps.HORIZONTAL, cells, n, depths).max(1).mean(1) for n in range(len(widths))
    ]
    return [bool(share > STRUCK_SHARE) for share in np.average(crossed, 0, widths)]


def _probed(view: View, channel: int, cells: Floats, column: int, depths: Floats) -> Floats:
    """A map inside each cell of a column: rows x depths x places across."""
    upper, lower = cells[:, :, column : column + 2].swapaxes(0, 1)
    sides = upper[:, None] + (lower - upper)[:, None] * depths[:, None, None]
    probes = np.linspace(sides[:, :, 0], sides[:, :, 1], 14, axis=2)[:, :, 1:-1] / view.step - 0.5
    return sampled(view.chances(channel), probes.reshape(-1, 12, 2)).reshape(probes.shape[:3])
