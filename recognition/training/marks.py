"""Ink that is not writing."""

import cv2
import numpy as np

from recognition.arrays import Ink


def any_mark(rng: np.random.Generator) -> Ink:
    if rng.random() < 0.4:
        return _blot(rng)
    side = int(rng.integers(28, 56))
    return cv2.resize(clerks_mark(64, rng), (side, side), interpolation=cv2.INTER_AREA)


def _blot(rng: np.random.Generator) -> Ink:
    """A stain or a seal."""
    reach = int(rng.choice([8, 12, 16, 50]))
    ink = np.zeros((2 * reach + 8,) * 2, np.uint8)
    middle = reach + 4
    if reach == 50:
        cv2.circle(ink, (middle, middle), reach, 255, 2)
    for _ in range(1 if reach == 50 else rng.integers(1, 4)):
        points = middle + rng.uniform(-0.75, 0.75, (rng.integers(4, 6 + reach), 2)) * reach
        cv2.polylines(
            ink, [points.astype(np.int32)], True, 255, 1 if reach == 50 else int(rng.integers(2, 6))
        )
    return cv2.blur(ink, (3, 3))


def clerks_mark(side: int, rng: np.random.Generator) -> Ink:
    """A star, a smudged stamp or a scribble, in a square."""
    ink = np.zeros((side, side), np.uint8)
    points = int(rng.integers(4, 8))
    angles = rng.uniform(0, 6) + np.arange(2 * points) * np.pi / points
    reach = np.resize([1, rng.uniform(0.15, 0.55)], 2 * points) * rng.normal(1, 0.15, 2 * points)
    star = np.column_stack([np.cos(angles), np.sin(angles)]) * reach[:, None] * rng.uniform(9, 19)
    for _ in range(rng.choice([1, 1, 2, 3])):
        outline = [(side / 2 + rng.normal(0, 4, 2) + star).astype(np.int32)]
        if rng.random() < 0.75:
            cv2.fillPoly(ink, outline, int(rng.integers(110, 255)))
        else:
            cv2.polylines(ink, [rng.permutation(outline[0])[:7]], False, 230, 2)
    patches = cv2.resize(rng.uniform(0.45, 1, (12, 12)), (side, side))
    return (cv2.blur(ink, (3, 3)) * patches).astype(np.uint8)
