"""Cut a line out of its page, straight and at the size that the reader expects."""

import cv2
import numpy as np

from recognition.arrays import Floats, Grey, Ink
from recognition.results import ABOVE_BASELINE

HEIGHT = 40
SQUEEZE = 0.875  # lines are read a little narrower than written, which saves that much time
STRIDE = 4  # pixels of a crop for each frame that the reader gives
SIDE_MARGIN = 0.2  # in line sizes
VIEWS = ((1, 0), (0.87, 0.13), (1.15, -0.13))  # of a line that is read with care
FAINTEST_INK = 0.12  # contrast is stretched no further than this, so bare paper stays bare


def cut_line(
    page: Grey,
    baseline: Floats,
    size: float,
    height: int = HEIGHT,
    margin: int = 0,
    squeeze: float = SQUEEZE,
) -> Ink:
    """The ink along a left-to-right baseline, `size` page pixels becoming `height`.

    `margin` adds that many rows above and below, for augmentation to move into.
    """
    step = float(size) / height
    left, right = line_ends(baseline, size)
    xs = np.linspace(left, right, max(8, round((right - left) * squeeze / step)), dtype=np.float32)
    rows = np.arange(-margin, height + margin, dtype=np.float32) - ABOVE_BASELINE * height
    ys = np.interp(xs, baseline[:, 0], baseline[:, 1]).astype(np.float32) + rows[:, None] * step
    x0 = min(max(int(xs[0]) - 2, 0), page.shape[1] - 1)
    y0 = min(max(int(ys[0].min()) - 2, 0), len(page) - 1)
    window = page[y0 : max(y0 + 1, int(ys.max()) + 3), x0 : max(x0 + 1, int(xs.max()) + 3)]
    if step > 1.3:
        window = cv2.GaussianBlur(window, (0, 0), 0.35 * step)
    map_x = np.broadcast_to(xs - x0, ys.shape).copy()
    grey = cv2.remap(window, map_x, ys - y0, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    return to_ink(grey, height)


def cut_views(page: Grey, baseline: Floats, size: float) -> list[Ink]:
    """The line at several heights and slants, all of one width, so that their frames agree."""
    margin = HEIGHT // 6
    whole = cut_line(page, baseline, size, margin=margin, squeeze=0.95)
    foot, flags = ABOVE_BASELINE * HEIGHT, cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    moves = (
        np.array([[1, slant, -0.6 * HEIGHT * slant], [0, zoom, margin + foot * (1 - zoom)]])
        for zoom, slant in VIEWS
    )
    return [cv2.warpAffine(whole, move, (whole.shape[1], HEIGHT), flags=flags) for move in moves]


def line_ends(baseline: Floats, size: float) -> tuple[float, float]:
    """Where a crop starts and stops on the page."""
    return baseline[0, 0] - SIDE_MARGIN * size, baseline[-1, 0] + SIDE_MARGIN * size


def to_ink(grey: Grey, height: int) -> Ink:
    """Remove the paper's tone and shadows, and stretch the strokes to full contrast."""
    reach = height // 3 | 1
    closed = cv2.morphologyEx(cv2.blur(grey, (3, 3)), cv2.MORPH_CLOSE, np.ones((reach, reach)))
    paper = cv2.blur(closed, (reach, reach)).astype(np.float32) + 8
    ink = 1 - (grey.astype(np.float32) + 8) / paper
    tones = np.sort(ink[::2, ::2], None)
    grain, stroke = tones[len(tones) * 40 // 100], tones[len(tones) * 99 // 100]
    gain = 235 / max(stroke - grain, FAINTEST_INK)
    return np.asarray(np.clip((ink - grain) * gain, 0, 255), np.uint8)
