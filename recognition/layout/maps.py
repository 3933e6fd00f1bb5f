"""What the page network is given, and what its maps mean."""

import cv2
import numpy as np

from recognition.arrays import Floats, Grey

# The maps. All are logits but SIZE, the logarithm of a line's size over WORKING_SIZE.
# TURNED is text that needs one, two or three quarter turns anticlockwise.
LINE, SIZE, VERTICAL, HORIZONTAL = range(4)
TURNED, UPSIDE_DOWN = slice(4, 7), 5
MAPS = 7
MAP_STRIDE = 2
MULTIPLE = 16  # of which the input's sides must be
WORKING_SIZE = 22  # pages are scaled until their lines have about this size
BAND_RISE = 0.1  # how far above the baseline the LINE map runs, in line sizes


def page_ink(page: Grey) -> Floats:
    """Strokes against the paper around them, so that shadows and black borders are no ink."""
    paper = cv2.blur(cv2.morphologyEx(page, cv2.MORPH_CLOSE, np.ones((9, 9))), (3, 3))
    darkness = cv2.subtract(paper, page).astype(np.float32) / (paper.astype(np.float32) + 24)
    return np.asarray(cv2.sqrt(darkness + 0.01) * 1.5 - 0.15)
