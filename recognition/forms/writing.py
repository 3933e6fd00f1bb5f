"""Find the writing in a spot, apart from its label, its dotted leader and its neighbours."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from recognition.arrays import Floats, Grey, Ink
from recognition.forms.labels import SPOT_BASELINE
from recognition.handwriting.crops import to_ink
from recognition.layout.tracing import Trace
from recognition.results import Box, Line

# A spot is examined as a level strip in which its box is HEIGHT pixels high.
HEIGHT, MARGIN = 48, 24
BASELINE = MARGIN + round(SPOT_BASELINE * HEIGHT)
SMALL_LETTERS = slice(BASELINE - 22, BASELINE - 3)
INK, THIN = 70, 5
LEAST_HEIGHT, LEAST_INK = 9, 30
WIDEST_SPACE, RUNNING_ON = 40, 20
NEXT_LINE = 0.6  # in line sizes


@dataclass(frozen=True)
class Frame:
    """A spot as it lies on the page."""

    start: complex  # of its baseline
    width: float
    height: float
    slope: float
    room: float  # further right, for writing that runs on

    def y_at(self, xs: Floats) -> Floats:
        return self.start.imag + self.slope * (xs - self.start.real)

    def box(self, left: float, right: float) -> Box:
        ys = self.y_at(np.array([left, right])) - SPOT_BASELINE * self.height
        return Box.between(left, ys.min(), right, ys.max() + self.height)


def writing_in(page: Grey, frame: Frame, lines: Sequence[Line]) -> list[Line]:
    """Its stretches in reading order. `lines` are the page's, which run through labels too."""
    return [
        _line(row, left, right, page.shape)
        for row in _rows(frame, lines)
        for left, right in _stretches(page, row)
    ]


def _rows(frame: Frame, lines: Sequence[Line]) -> list[Frame]:
    """A frame for each line of writing, where the spot holds several or is far higher than one."""
    xs = np.linspace(frame.start.real, frame.start.real + frame.width, 40)
    crossing = []
    for line in lines:
        under = xs[(xs > line.baseline[0][0]) & (xs < line.baseline[-1][0])]
        if len(under) > 2:
            drop = float(
                np.mean(np.interp(under, *np.transpose(line.baseline)) - frame.y_at(under))
            )
            depth = drop + SPOT_BASELINE * frame.height
            if 0.35 * line.size < depth < frame.height:
                crossing.append((len(under), drop, line.size))
    levels: list[tuple[float, float]] = []
    for _, drop, size in sorted(crossing, reverse=True):
        if all(abs(drop - other) > NEXT_LINE * max(size, s) for other, s in levels):
            levels.append((drop, size))
    if not levels or (len(levels) == 1 and frame.height < 1.4 * levels[0][1]):
        return [frame]
    pitch = np.diff(sorted(drop for drop, _ in levels)).min(initial=frame.height)
    return [
        replace(frame, start=frame.start + 1j * drop, height=min(1.1 * size, 1.1 * float(pitch)))
        for drop, size in sorted(levels)
    ]


def _stretches(page: Grey, frame: Frame) -> list[tuple[float, float]]:
    step = frame.height / HEIGHT
    inside = MARGIN + frame.width / step
    strokes = _own_strokes(without_leaders(_strip(page, frame) > INK))
    amounts = strokes[SMALL_LETTERS].sum(0)
    amounts[:MARGIN] = 0
    runs: list[list[int]] = []
    for x in np.flatnonzero(amounts).tolist():
        if runs and x - runs[-1][1] < (WIDEST_SPACE if x < inside else RUNNING_ON):
            runs[-1][1] = x + 1
        elif x < inside:
            runs.append([x, x + 1])
    return [
        (frame.start.real + (left - MARGIN) * step, frame.start.real + (right - MARGIN) * step)
        for left, right in runs
        if amounts[left:right].sum() > LEAST_INK
    ]


def _strip(page: Grey, frame: Frame) -> Ink:
    zoom = max(1, round(frame.height / HEIGHT))  # warping alone would lose thin strokes
    step = frame.height / HEIGHT / zoom
    x = frame.start.real - MARGIN * step * zoom
    y = float(frame.y_at(np.array(x))) - BASELINE * step * zoom
    size = np.array([MARGIN + (frame.width + frame.room) / step // zoom, HEIGHT + 2 * MARGIN], int)
    strip = cv2.warpAffine(
        page,
        np.array([[step, 0, x], [frame.slope * step, step, y]]),
        (size * zoom).tolist(),
        flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
        borderMode=cv2.BORDER_REPLICATE,
    )
    return to_ink(cv2.resize(strip, size.tolist(), interpolation=cv2.INTER_AREA), HEIGHT)


def without_leaders(inked: Ink) -> Ink:
    """Less the ruled, dashed and dotted lines: thin ink that keeps on at one level, and uprights."""
    ink = inked.astype(np.uint8)
    thin = ink - cv2.morphologyEx(ink, cv2.MORPH_OPEN, np.ones((THIN + 2, 1)))
    dashes = cv2.dilate(thin, np.ones((3, 7))).astype(np.float32)
    level = cv2.dilate(cv2.blur(dashes, (4 * HEIGHT, 1)), np.ones((1, 2 * HEIGHT))) > 0.75
    upright = cv2.morphologyEx(cv2.dilate(ink, np.ones((1, 3))), cv2.MORPH_OPEN, np.ones((69, 1)))
    return np.asarray(ink * (1 - thin * level) * (1 - upright), np.uint8)


def _own_strokes(ink: Ink) -> Ink:
    """Less specks, the end of the label, and what reaches in from the lines above and below."""
    _, labels, stats, middles = cv2.connectedComponentsWithStats(cv2.dilate(ink, np.ones((2, 2))))
    tops, heights = stats[:, cv2.CC_STAT_TOP], stats[:, cv2.CC_STAT_HEIGHT]
    own = (heights > LEAST_HEIGHT) & (middles[:, 0] > MARGIN + 2)
    own &= (tops < BASELINE - 7) & ((tops > MARGIN - 6) | (tops + heights > BASELINE - 10))
    return np.asarray(ink * own[labels])


def _line(frame: Frame, left: float, right: float, shape: Sequence[int]) -> Line:
    xs = np.array([left, right])
    return Trace(xs, frame.y_at(xs), frame.height).as_line(shape[1], shape[0])
