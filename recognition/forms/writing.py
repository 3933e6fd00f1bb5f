"""Find the writing in a spot, apart from its label, its dotted leader and its neighbours."""

import functools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from recognition.arrays import Floats, Grey, Ink
from recognition.forms.labels import SPOT_BASELINE
from recognition.handwriting.crops import SIDE_MARGIN, to_ink
from recognition.handwriting.engine import Engine
from recognition.handwriting.lattice import SPACE, Lattice
from recognition.layout.tracing import Trace
from recognition.results import Box, Line

# A spot is examined as a level strip in which its box is HEIGHT pixels high.
HEIGHT, MARGIN = 48, 24
BASELINE = MARGIN + round(SPOT_BASELINE * HEIGHT)
SMALL_LETTERS = slice(BASELINE - 28, BASELINE - 3)
INK, THIN = 70, 5
LEAST_HEIGHT, LEAST_INK = 9, 30
WIDEST_SPACE, RUNNING_ON = 40, 24
NEXT_LINE, TALL = 0.6, 1.5  # in line sizes
# The cuts that are tried, in heights of the spot, the usual one first.
SIZES, RISES = (1.25, 0.7, 0.95, 1.6), (0.14, -0.08, 0.03, 0.25)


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


def writing_in(page: Grey, frame: Frame, lines: Sequence[Line], engine: Engine) -> list[Line]:
    """Its stretches in reading order. `lines` are the page's, which run through labels too."""
    return [line for row in _rows(frame, lines) for line in _best_cut(page, row, engine)]


def _best_cut(page: Grey, frame: Frame, engine: Engine) -> list[Line]:
    """A spot does not say how large the writing is, or how far above the line: the reader does."""
    stretches = _stretches(page, frame)

    def cut(size: float, rise: float) -> list[Line]:
        return [_line(frame, ends, size, rise, page.shape) for ends in stretches]

    @functools.cache
    def legibility(size: float, rise: float) -> float:
        return sum(map(_sure_letters, engine.read(page, cut(size, rise))))

    if not stretches:
        return []
    size = max(SIZES, key=lambda size: legibility(size, RISES[0]))
    return cut(size, max(RISES, key=lambda rise: legibility(size, rise)))


def _sure_letters(lattice: Lattice) -> float:
    """The letters that are expected to be right, less those expected to be wrong."""
    chances = lattice.folded[:, SPACE + 1 :].max(1)
    return sum(2 * chances[at : at + 2].max() - 1 for read, at in lattice.path if read.isalnum())


def _rows(frame: Frame, lines: Sequence[Line]) -> list[Frame]:
    """A frame for each line of writing, if the spot is high enough for more than one."""
    crossing = list(_crossing(frame, lines))
    if not crossing:
        return [frame]
    # A dotted leader is sometimes traced as a line of tiny writing, so the page has a say too.
    size = max(float(np.percentile([e.size for e in lines], 75)), *(s for _, _, s in crossing))
    if frame.height < TALL * size:
        return [frame]
    drops: list[float] = []
    for _, drop, _ in sorted(crossing, reverse=True):
        if all(abs(drop - other) > NEXT_LINE * size for other in drops):
            drops.append(drop)
    height = float(np.diff(sorted(drops)).min(initial=TALL * size))
    return [replace(frame, start=frame.start + 1j * drop, height=height) for drop in sorted(drops)]


def _crossing(frame: Frame, lines: Sequence[Line]) -> Iterator[tuple[int, float, float]]:
    """For each line in the frame: its length there, its drop below the baseline, its size."""
    xs = np.linspace(frame.start.real, frame.start.real + frame.width, 40)
    for line in lines:
        under = xs[(xs > line.baseline[0][0]) & (xs < line.baseline[-1][0])]
        if len(under) > 2:
            ys = np.interp(under, *np.transpose(line.baseline))
            drop = float(np.mean(ys - frame.y_at(under)))
            if 0.35 * line.size < drop + SPOT_BASELINE * frame.height < frame.height:
                yield len(under), drop, line.size


def _stretches(page: Grey, frame: Frame) -> list[tuple[float, float]]:
    step = frame.height / HEIGHT
    inside = MARGIN + frame.width / step
    amounts, own = _strokes(_without_ruling(_strip(page, frame) > INK))
    runs: list[list[int]] = []
    for x in np.flatnonzero(amounts).tolist():
        if runs and x - runs[-1][1] < (WIDEST_SPACE if x < inside else RUNNING_ON):
            runs[-1][1] = x + 1
        elif x < inside:
            runs.append([x, x + 1])
    return [
        (frame.start.real + (left - MARGIN) * step, frame.start.real + (right - MARGIN) * step)
        for left, right in runs
        if own[left:right].sum() > LEAST_INK or np.count_nonzero(amounts[left:right]) > HEIGHT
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


def _without_ruling(inked: Ink) -> Ink:
    """Less the upright rules, and the level ones, which may be dashed or dotted."""
    ink = inked.astype(np.uint8)
    thin = ink - cv2.morphologyEx(ink, cv2.MORPH_OPEN, np.ones((THIN + 2, 1)))
    dashes = cv2.dilate(thin, np.ones((3, 7))).astype(np.float32)
    cover = cv2.dilate(cv2.blur(dashes, (4 * HEIGHT, 1)), np.ones((1, 2 * HEIGHT)))
    level = (cover > 0.75) & (cover > cv2.dilate(cover, np.ones((15, 1))) - 0.12)
    upright = cv2.morphologyEx(cv2.dilate(ink, np.ones((1, 3))), cv2.MORPH_OPEN, np.ones((69, 1)))
    return np.asarray(ink * (1 - thin * level) * (1 - upright), np.uint8)


def _strokes(ink: Ink) -> tuple[Floats, Floats]:
    """Each column's ink without specks or the label's end, then without other lines' too."""
    _, labels, stats, middles = cv2.connectedComponentsWithStats(cv2.dilate(ink, np.ones((2, 2))))
    tops, heights = stats[:, cv2.CC_STAT_TOP], stats[:, cv2.CC_STAT_HEIGHT]
    strokes = (heights > LEAST_HEIGHT) & (middles[:, 0] > MARGIN + 2) & (tops < BASELINE - 7)
    hanging = (tops == 0) | ((tops < MARGIN - 6) & (tops + heights < BASELINE - 20))
    foreign = hanging | (middles[:, 1] > BASELINE + 4)
    band = ink[SMALL_LETTERS] * (np.arange(ink.shape[1]) >= MARGIN)
    owners = labels[SMALL_LETTERS].astype(int)
    return (band * strokes[owners]).sum(0), (band * (strokes & ~foreign)[owners]).sum(0)


def _line(
    frame: Frame, ends: tuple[float, float], size: float, rise: float, shape: Sequence[int]
) -> Line:
    """The reader looks a little past a line's ends, which must not take in the print there."""
    margin = (SIDE_MARGIN * size - 0.05) * frame.height
    left = max(ends[0], frame.start.real + margin)
    right = min(ends[1], frame.start.real + frame.width + frame.room - margin)
    xs = np.array([left, max(right, left + 1)])
    trace = Trace(xs, frame.y_at(xs) - rise * frame.height, size * frame.height)
    return trace.as_line(shape[1], shape[0])
