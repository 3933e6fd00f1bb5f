"""Show the page to the network the right way up, and at the scale that suits its writing."""

from dataclasses import dataclass, field, replace

import cv2
import numpy as np

from recognition.arrays import Floats, Grey
from recognition.layout import maps
from recognition.runtime import Runner

GLANCE_PIXELS = 400_000
MOST_PIXELS = 5_000_000
MOST_LOOKS = 4
SIZE_TOLERANCE = 0.22  # as a logarithm
LEAST_WRITING = 25  # map pixels


@dataclass(frozen=True)
class View:
    found: Floats  # the maps
    step: float  # page pixels for each of theirs
    turns: int
    negative: bool
    _chances: dict[int, Floats] = field(default_factory=dict)

    def chances(self, channel: int) -> Floats:
        if channel not in self._chances:
            chances = 1 / (1 + np.exp(-np.clip(self.found[channel], -12, 12)))
            if channel == maps.LINE:  # on an upright page, what looks upside down is writing too
                chances = np.minimum(chances + np.roll(self.chances(maps.UPSIDE_DOWN), 1, 0), 1)
            self._chances[channel] = chances
        return self._chances[channel]

    def to_page(self, places: Floats) -> Floats:
        return (places + 0.5) * self.step


def put_right(scan: Grey, turns: int, negative: bool) -> Grey:
    page = np.ascontiguousarray(np.rot90(scan, turns))
    return 255 - page if negative else page


def look_at(scan: Grey, network: Runner, known_turns: int | None = None) -> View:
    """A scan that needs putting right is seen afresh, exactly as if it had come that way."""
    pyramid, turns = _pyramid(scan), known_turns or 0
    negative = _is_negative(pyramid[-1])
    if turns or negative:
        pyramid = _pyramid(put_right(scan, turns, negative))
    view = _look(pyramid, network, may_turn=known_turns is None)
    if view.turns:
        turns = view.turns
        view = _look(_pyramid(put_right(scan, turns, negative)), network, may_turn=False)
    return replace(view, turns=turns, negative=negative)


def _pyramid(scan: Grey) -> list[Grey]:
    pyramid = [scan]
    while pyramid[-1].size > 4 * GLANCE_PIXELS and min(pyramid[-1].shape) > 1:
        even = pyramid[-1][: len(pyramid[-1]) // 2 * 2, : pyramid[-1].shape[1] // 2 * 2]
        pyramid.append(cv2.resize(even, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA))
    return pyramid


def _look(pyramid: list[Grey], network: Runner, may_turn: bool) -> View:
    scan, turns = pyramid[0], 0
    scale = min(float(np.sqrt(GLANCE_PIXELS / scan.size)), 2.0)
    largest = min(float(np.sqrt(MOST_PIXELS / scan.size)), 3.0)
    for look in range(MOST_LOOKS):
        small = put_right(_scaled(pyramid, scale), turns, negative=False)
        view = View(_maps_of(small, network), maps.MAP_STRIDE / scale, turns, negative=False)
        writing = view.found[[maps.LINE, *range(maps.MAPS)[maps.TURNED]]] > 0
        amounts = writing.sum((1, 2)) * [2, 1, 1, 1]  # a page is upright unless it is clearly not
        if amounts.max() < LEAST_WRITING:
            if look:
                break
            scale = min(2.5 * scale, largest)  # the writing may be too small to see
            continue
        likeliest = int(amounts.argmax())
        further = likeliest if may_turn else 0
        excess = float(np.median(view.found[maps.SIZE][writing[likeliest]]))
        better = min(scale / float(np.exp(excess)), largest)
        if not further and abs(np.log(better / scale)) < SIZE_TOLERANCE:
            break
        scale, turns = better, (turns + further) % 4
    return view


def _scaled(pyramid: list[Grey], scale: float) -> Grey:
    level = int(np.clip(-np.log2(scale), 0, len(pyramid) - 1))
    rest = scale * 2**level
    size = [max(1, round(side * rest)) for side in pyramid[level].shape[::-1]]
    return cv2.resize(
        pyramid[level], size, interpolation=cv2.INTER_AREA if rest < 1 else cv2.INTER_CUBIC
    )


def _maps_of(page: Grey, network: Runner) -> Floats:
    height, width = page.shape
    padded = np.pad(
        maps.page_ink(page), ((0, -height % maps.MULTIPLE), (0, -width % maps.MULTIPLE))
    )
    return network([padded])[0][
        :, : (height + 1) // maps.MAP_STRIDE, : (width + 1) // maps.MAP_STRIDE
    ]


def _is_negative(page: Grey) -> bool:
    """Strokes stand out from the median around them; a black border, being wide, does not."""
    contrast = cv2.subtract(page, cv2.medianBlur(page, 15), dtype=cv2.CV_16S)
    return bool(np.count_nonzero(contrast > 25) > 1.3 * np.count_nonzero(contrast < -25) + 50)
