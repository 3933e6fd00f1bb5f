"""Make a stored line look as if another pen wrote it and another camera took it."""

import cv2
import numpy as np

from recognition.arrays import Floats, Ink
from recognition.handwriting.crops import HEIGHT, SQUEEZE
from recognition.results import ABOVE_BASELINE
from recognition.training.marks import clerks_mark
from recognition.training.shards import STORED_HEIGHT, STORED_MARGIN

SHRINK = HEIGHT / STORED_HEIGHT
NATURAL_STRETCH = SHRINK * SQUEEZE
ROWS = np.arange(HEIGHT, dtype=np.float32)[:, None] - ABOVE_BASELINE * HEIGHT
STORED_BASELINE = STORED_MARGIN + ABOVE_BASELINE * STORED_HEIGHT


def plain(stored: Ink) -> Ink:
    """The line as the reader would be given it."""
    size = (max(8, round(stored.shape[1] * NATURAL_STRETCH)), HEIGHT)
    return cv2.resize(stored[STORED_MARGIN:-STORED_MARGIN], size, interpolation=cv2.INTER_AREA)


class Augmenter:
    def __init__(self, rng: np.random.Generator, strength: float = 1.0) -> None:
        self.rng, self.strength = rng, strength
        self.grain = rng.normal(0, 1, (HEIGHT * 8, 4096)).astype(np.float32)

    def __call__(self, stored: Ink, width: int, other: Ink, clean: bool) -> Floats:
        """HEIGHT x width, from 0 to 1. `other` lends stray strokes. `clean` gets more wear."""
        wear = self.strength * (2 if clean else 1)
        if width > 90 and self._chance(0.07 * wear):
            stored = self._marked(stored)
        ink = self._warp(self._nib(stored), width).astype(np.float32) / 255
        if self._chance(0.5):
            ink *= np.clip(0.9 + self._field(2, width, 24, 0.2), 0.35, 1.2)
        if self._chance(0.65 if clean else 0.08):
            self._neighbours(ink, other)
        if self._chance(0.1 * wear):
            behind = cv2.blur(_tiled(other[10:50, ::-1], width), (3, 3))
            np.maximum(ink, behind * np.float32(self.rng.uniform(0.1, 0.35) / 255), out=ink)
        if self._chance(0.22 * wear):
            self._ruling(ink)
        if self._chance(0.04 * wear):
            centre = (int(self.rng.integers(width)), int(self.rng.integers(HEIGHT)))
            cv2.circle(ink, centre, int(self.rng.integers(1, 5)), self.rng.uniform(0.3, 1), -1)
        return self._film(ink, wear)

    def _chance(self, probability: float) -> bool:
        return bool(self.rng.random() < probability)

    def _field(self, rows: int, width: int, step: int, amount: float) -> Floats:
        coarse = self.rng.standard_normal((rows, width // step + 2), np.float32) * np.float32(
            amount
        )
        return cv2.resize(coarse, (width, HEIGHT))

    def _marked(self, stored: Ink) -> Ink:
        """A later clerk's mark just before or after the writing."""
        side, room = len(stored), int(self.rng.integers(22, 50))
        before = self._chance(0.5)
        marked = np.pad(stored, ((0, 0), (room, 0) if before else (0, room)))
        end = marked[:, :side] if before else marked[:, -side:]
        shifted = np.roll(clerks_mark(side, self.rng), -14 if before else 14, axis=1)
        np.maximum(end, shifted[:, : end.shape[1]], out=end)
        return marked

    def _nib(self, stored: Ink) -> Ink:
        if self._chance(0.15 * self.strength):
            return cv2.dilate(stored, np.ones((2, self.rng.integers(1, 3))))
        if self._chance(0.12 * self.strength):
            return cv2.addWeighted(cv2.erode(stored, np.ones((2, 2))), 0.8, stored, 0.35, 0)
        return stored

    def _warp(self, stored: Ink, width: int) -> Ink:
        """Slant, height, a wandering baseline and elastic distortion, in one resampling."""
        rng, strength = self.rng, self.strength
        before, after = rng.uniform(-3, 9, 2)
        xs = np.linspace(-before, stored.shape[1] + after, width, dtype=np.float32)
        map_x = xs + (ROWS + 5) * rng.normal(0, 0.22 * strength)
        map_y = ROWS * float(np.exp(rng.normal(0, 0.13 * strength)) / SHRINK)
        map_y = map_y + (STORED_BASELINE + rng.normal(0, 1.8)) + self._field(1, width, 90, 1.1)
        if self._chance(0.6):
            map_x = map_x + self._field(4, width, 12, 1.25 * strength)
            map_y = map_y + self._field(4, width, 12, 1.1 * strength)
        return cv2.remap(stored, map_x, map_y, cv2.INTER_LINEAR)

    def _neighbours(self, ink: Floats, other: Ink) -> None:
        strokes = _tiled(other, ink.shape[1]) * np.float32(1 / 255)
        above, below = self.rng.integers(1, 13), self.rng.integers(1, 10)
        np.maximum(ink[:above], strokes[52 - above : 52], out=ink[:above])
        np.maximum(ink[-below:], strokes[16 : 16 + below], out=ink[-below:])

    def _ruling(self, ink: Floats) -> None:
        rng, width = self.rng, ink.shape[1]
        rules = np.zeros(ink.shape, np.uint8)
        if self._chance(0.75):
            y = int(rng.normal(ABOVE_BASELINE * HEIGHT + 1, 3))
            cv2.line(rules, (0, y), (width, y + int(rng.integers(-2, 3))), 255, 1, cv2.LINE_AA)
            if self._chance(0.25):
                rules[:, np.arange(width) % rng.integers(4, 8) > 1] = 0
        if self._chance(0.45):
            x = int(rng.choice([rng.integers(8), width - rng.integers(8), rng.integers(width)]))
            cv2.line(
                rules, (x, 0), (x + int(rng.integers(-1, 2)), HEIGHT), 255, int(rng.integers(1, 3))
            )
        np.maximum(ink, rules * np.float32(rng.uniform(0.15, 0.9) / 255), out=ink)

    def _film(self, ink: Floats, wear: float) -> Floats:
        rng, width = self.rng, ink.shape[1]
        if self._chance(0.2 * wear):
            ink = cv2.GaussianBlur(ink, (5, 5), rng.uniform(0.5, 1.0))
            ink = ink / max(float(ink.max()), 0.4)
        if self._chance(0.3):
            ink = cv2.pow(ink, rng.uniform(0.7, 1.6))
        if self._chance(0.3 * wear):
            top = rng.integers(len(self.grain) - HEIGHT)
            ink += _tiled(self.grain[top : top + HEIGHT], width) * np.float32(
                rng.uniform(0.01, 0.08)
            )
        return np.clip(ink * np.float32(rng.uniform(0.8, 1.2)), 0, 1)


def _tiled(image: Ink, width: int) -> Ink:
    return cv2.copyMakeBorder(
        image[:, :width], 0, 0, 0, max(0, width - image.shape[1]), cv2.BORDER_WRAP
    )
