"""Cut a line out of its page, straight and at the size that the reader expects."""

import cv2
import numpy as np

from recognition.arrays import Floats, Grey, Ink
from recognition.results import ABOVE_BASELINE

HEIGHT = 40
SQUEEZE = 0.875  # lines are read a little narrower than written, which saves that much time
STRIDE = 4  # pixels of a crop for each frame that the reader gives
SIDE_MARGIN = 0.2  # in line sizes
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
    x0, y0 = (int(np.clip(v.min() - 2, 0, n - 1)) for v, n in zip((xs, ys), page.shape[::-1]))
    window = page[y0 : max(y0 + 1, int(ys.max()) + 3), x0 : max(x0 + 1, int(xs.max()) + 3)]
    if step > 1.3:
        window = cv2.GaussianBlur(window, (0, 0), 0.35 * step)
    map_x = np.broadcast_to(xs - x0, ys.shape).copy()
    grey = cv2.remap(window, map_x, ys - y0, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    return to_ink(grey, height)


def line_ends(baseline: Floats, size: float) -> tuple[float, float]:
    """Where a crop starts and stops on the page."""
    return baseline[0, 0] - SIDE_MARGIN * size, baseline[-1, 0] + SIDE_MARGIN * size


def to_ink(grey: Grey, height: int) -> Ink:
    """Remove the paper's tone and shadows, and stretch the strokes to full contrast."""
    reach = height // 3 | 1
    closed = cv2.morphologyEx(cv2.blur(grey, (3, 3)), cv2.MORPH_CLOSE, np.ones((reach, reach)))
    paper = cv2.blur(closed, (reach, reach)).astype(np.float32) + 8
    ink = 1 - (grey.astype(np.float32) + 8) / paper
    grain, stroke = np.percentile(ink[::2, ::2], [40, 99])
    return np.clip((ink - grain) * (235 / max(stroke - grain, FAINTEST_INK)), 0, 255).astype(
        np.uint8
    )
