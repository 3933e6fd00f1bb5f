"""A few numbers that tell one hand from another."""

import cv2
import numpy as np

from recognition.arrays import Grey, thinned
from recognition.handwriting.crops import cut_line
from recognition.results import Layout, PageReading, lines_in

MOST_LINES, FEWEST_LETTERS = 40, 5
DIRECTIONS = 12
WIDTH_WEIGHT = 0.25


def hand_of(page: Grey, layout: Layout, reading: PageReading) -> tuple[float, ...]:
    """The directions of its strokes and the width of its letters. Empty, if little is written."""
    long = [n for n, line in enumerate(reading.lines) if len(line.text) >= FEWEST_LETTERS]
    in_rows = lines_in(layout.rows)
    lines = (
        [layout.lines[n] for n in long if n in in_rows]
        or [line for entry in layout.entries for line in entry.lines]
        or [layout.lines[n] for n in long]
    )
    if not lines:
        return ()
    strokes = np.zeros(DIRECTIONS)
    for line in thinned(lines, MOST_LINES):
        ink = cv2.GaussianBlur(cut_line(page, np.array(line.baseline), line.size), (0, 0), 0.8)
        strength, angle = cv2.cartToPolar(
            cv2.Sobel(ink, cv2.CV_32F, 1, 0), cv2.Sobel(ink, cv2.CV_32F, 0, 1)
        )
        strokes += np.histogram(angle % np.pi, DIRECTIONS, (0, np.pi), weights=strength**2)[0]
    words = [word for line in reading.lines for word in line.words if len(word.text) > 3]
    width = np.median([word.box.w / word.box.h / len(word.text) for word in words] or [1])
    shares = np.sqrt(strokes / max(strokes.sum(), 1))
    return tuple(np.append(shares, WIDTH_WEIGHT * np.log(width)).round(4).tolist())
