"""From the page network's maps to baselines and ruling."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from recognition.arrays import Floats, Integers
from recognition.handwriting.crops import line_ends
from recognition.layout import maps
from recognition.layout.ruling import BAND, Ruling
from recognition.layout.scaling import View
from recognition.results import ABOVE_BASELINE, Box, Line, Rule

FAINT, CLEAR = 0.25, 0.55  # a ridge is followed while it is faint, if it is clear somewhere
FAINTEST_RULE = 0.12
SHORTEST_RULE = 4  # in line sizes


@dataclass(frozen=True, eq=False)
class Trace:
    """A stretch of baseline, with a point at every step."""

    xs: Floats
    ys: Floats
    size: float

    @property
    def left(self) -> float:
        return float(self.xs[0])

    @property
    def right(self) -> float:
        return float(self.xs[-1])

    @property
    def length(self) -> float:
        return self.right - self.left

    def level(self, slope: float, part: slice = slice(None)) -> float:
        """How far down the page it is, with the page's skew taken out."""
        return float((self.ys[part] - slope * self.xs[part]).mean())

    @classmethod
    def joined(cls, traces: Sequence["Trace"]) -> "Trace":
        xs = np.concatenate([trace.xs for trace in traces])
        order = xs.argsort()
        size = np.average([t.size for t in traces], weights=[len(t.xs) for t in traces])
        return cls(xs[order], np.concatenate([trace.ys for trace in traces])[order], float(size))

    def as_line(self, width: int, height: int) -> Line:
        """The baseline is smoothed, as it was in the lines that the reader learnt from."""
        knots = np.linspace(self.left, self.right, 2 + int(self.length / self.size))
        weights = np.exp(-np.abs(knots[:, None] - self.xs) / self.size) + 1e-9
        rise = float(np.polyfit(self.xs, self.ys, 1)[0]) if self.length > 3 * self.size else 0.0
        ys = weights @ (self.ys - rise * self.xs) / weights.sum(1) + rise * knots
        baseline = np.column_stack([knots, ys]).clip(0, [width - 1, height - 1]).round(1)
        left, right = line_ends(baseline, self.size)
        top, bottom = (
            ys.min() - ABOVE_BASELINE * self.size,
            ys.max() + (1 - ABOVE_BASELINE) * self.size,
        )
        box = Box.between(left, min(top, height - 1), min(right, width), min(bottom, height))
        return Line(tuple((x, y) for x, y in baseline.tolist()), round(self.size, 1), box)


def trace_lines(view: View) -> list[Trace]:
    traces = []
    chances = cv2.GaussianBlur(view.chances(maps.LINE), (5, 3), 1.2, sigmaY=0.6)
    for xs, rows, ys in _ridges(chances):
        size = maps.WORKING_SIZE * float(np.exp(view.found[maps.SIZE, rows, xs].mean()))
        if (len(xs) + 1) * maps.MAP_STRIDE > 0.3 * size:
            size *= view.step / maps.MAP_STRIDE
            traces.append(Trace(view.to_page(xs), view.to_page(ys) + maps.BAND_RISE * size, size))
    return traces


def trace_rules(view: View, size: float) -> list[Rule]:
    chances = cv2.blur(view.chances(maps.VERTICAL), (1, 9)).T
    pieces = [
        (view.to_page(ys), view.to_page(xs))
        for ys, _, xs in _ridges(chances)
        if len(ys) * view.step > 1.5 * size
    ]
    rules: list[tuple[Floats, Floats, Floats]] = []  # the points of each, and the line through them
    for ys, xs in sorted(pieces, key=lambda piece: -len(piece[0])):
        for place, (known_ys, known_xs, fit) in enumerate(rules):
            away = max(known_ys.min() - ys[-1], ys[0] - known_ys.max(), 0)
            if (
                away < 8 * size
                and abs(np.mean(np.polyval(fit, ys) - xs)) < 0.25 * size + 0.01 * away
            ):
                ys, xs = np.r_[known_ys, ys], np.r_[known_xs, xs]
                rules[place] = (ys, xs, np.polyfit(ys, xs, 1))
                break
        else:
            rules.append((ys, xs, np.polyfit(ys, xs, 1)))
    found = [
        Rule(
            *(
                (round(float(np.polyval(fit, y)), 1), round(float(y), 1))
                for y in (ys.min(), ys.max())
            )
        )
        for ys, _, fit in rules
        if np.ptp(ys) > SHORTEST_RULE * size
    ]
    return sorted(found, key=lambda rule: rule.top[0])


def level_rules(view: View, left: float, right: float, size: float) -> list[float]:
    """Where the rules that run across a table cross its middle."""
    start, _, stop = (round(x / view.step) for x in np.linspace(left, right, 5)[1:4])
    strip = view.chances(maps.HORIZONTAL)[:, start : max(stop, start + 1)]
    strip = cv2.resize(strip, (max(strip.shape[1], BAND), len(strip)))
    profile = Ruling(strip.T).chances.mean(0)
    reach = 2 * round(0.3 * size / view.step) + 1
    highest = cv2.dilate(profile[:, None], np.ones((reach, 1)))[:, 0]
    peaks = np.flatnonzero((profile == highest) & (profile > FAINTEST_RULE))
    if len(peaks):  # a line of writing, too, may look a little like a rule
        peaks = peaks[profile[peaks] > 0.35 * np.median(profile[peaks])]
    return [float(y) for y in view.to_page(peaks)]


def skew_of(traces: Sequence[Trace]) -> float:
    """The slope of a typical line."""
    slopes = [np.polyfit(t.xs, t.ys, 1)[0] for t in traces if t.length > 2.5 * t.size]
    return float(np.median(slopes)) if slopes else 0.0


def usual_size(traces: Sequence[Trace]) -> float:
    return float(np.median(np.repeat([t.size for t in traces], [len(t.xs) for t in traces])))


def _ridges(chances: Floats) -> Iterator[tuple[Integers, Integers, Floats]]:
    """Crests that run from left to right: their columns, their rows, and the rows to a fraction."""
    padded = np.pad(chances, ((1, 1), (0, 0)))
    above, below = padded[:-2], padded[2:]
    crest = (chances > FAINT) & (chances >= above) & (chances > below)
    labels = cv2.connectedComponents(crest.astype(np.uint8))[1]
    rows, columns = np.nonzero(crest)
    order = np.lexsort((-chances[rows, columns], columns, labels[rows, columns]))
    rows, columns = rows[order], columns[order]
    at = (rows, columns)
    exact = rows + (below[at] - above[at]) / (below[at] + chances[at] + above[at])
    for part in np.split(np.arange(len(rows)), np.flatnonzero(np.diff(labels[at])) + 1):
        part = part[np.diff(columns[part], prepend=-1) > 0]
        if len(part) > 1 and chances[rows[part], columns[part]].max() > CLEAR:
            yield columns[part], rows[part], exact[part]
