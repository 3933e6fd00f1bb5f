"""Whether the cell of a tick column holds a mark."""

import math

import cv2
import numpy as np

from recognition.arrays import Grey
from recognition.results import Box

INSET = 0.2  # of a cell's width, which keeps its rules out
FAINTEST = 0.16  # darkness against the paper
HALF_MARKED = 0.27  # of the height searched


def marked(page: Grey, cell: Box) -> float:
    """A mark is tall. Ruling, specks and the tail of a stroke from the row above are not."""
    inset = min(INSET * cell.w, 0.25 * cell.h)
    inside = Box.between(cell.x + inset, cell.y + 0.2 * cell.h, cell.right - inset, cell.bottom)
    window = page[inside.y : inside.bottom, inside.x : inside.right]
    if min(window.shape) < 3:
        return 0.0
    darkness = 1 - cv2.blur(window, (2, 2)) / (float(np.percentile(window, 80)) + 1)
    inked = (darkness > max(FAINTEST, 0.4 * darkness.max())).astype(np.uint8)
    heights = cv2.connectedComponentsWithStats(inked)[2][1:, cv2.CC_STAT_HEIGHT]
    tallest = max(heights, default=0) / len(window)
    return round(1 / (1 + math.exp(-18 * (tallest - HALF_MARKED))), 4)
