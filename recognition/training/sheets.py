"""A labelled page, or a piece of one, and the marks that can be drawn on it."""

import json
from dataclasses import dataclass, field
from pathlib import Path

import cv2
import numpy as np

from recognition.arrays import Floats, Grey, Ink


@dataclass
class Sheet:
    grey: Grey
    lines: list[tuple[Floats, float]] = field(default_factory=list)  # baseline and size
    rules: list[Floats] = field(default_factory=list)  # the two ends of each
    real: bool = False  # then it may hold ruling that `rules` does not list

    @classmethod
    def load(cls, image: Path) -> "Sheet":
        grey = np.asarray(cv2.imdecode(np.fromfile(image, np.uint8), cv2.IMREAD_GRAYSCALE))
        labels = json.loads(image.with_suffix(".json").read_text())
        return cls(grey, [(np.array(line["baseline"]), line["size"]) for line in labels], real=True)

    def moved(self, matrix: Floats, side: int, paper: int) -> "Sheet":
        """A square seen through a 3 x 3 perspective `matrix`."""
        scale = float(np.sqrt(abs(np.linalg.det(matrix[:2, :2]))))

        def move(points: Floats) -> Floats:
            return np.asarray(cv2.perspectiveTransform(points[None].astype(np.float64), matrix)[0])

        zoom = int(np.clip(round(1.3 / scale), 1, 3))  # warping alone would alias thin strokes
        large = cv2.warpPerspective(
            self.grey, np.diag([zoom, zoom, 1]) @ matrix, (side * zoom,) * 2, borderValue=(paper,)
        )
        return Sheet(
            cv2.resize(large, (side, side), interpolation=cv2.INTER_AREA),
            [(move(baseline), size * scale) for baseline, size in self.lines],
            [move(rule) for rule in self.rules],
            self.real,
        )

    def stamp(self, ink: Ink, x: int, y: int, darkness: float) -> None:
        """Lay ink down with its top left corner at x, y."""
        window = self.grey[
            max(y, 0) : max(y + ink.shape[0], 0), max(x, 0) : max(x + ink.shape[1], 0)
        ]
        part = ink[max(-y, 0) :, max(-x, 0) :][: window.shape[0], : window.shape[1]]
        window[:] = window * (1 - part * np.float32(darkness / 255))

    def rule(self, ends: Floats, rng: np.random.Generator, darkness: float, width: int = 1) -> None:
        """Draw a ruled line, which may be worn away in places."""
        corner = ends.min(0).astype(int) - 4
        ink = np.zeros(np.ptp(ends, axis=0).astype(int)[::-1] + 9, np.uint8)
        start, end = ((ends - corner) * 16).astype(int).tolist()
        cv2.line(ink, start, end, 255, width, cv2.LINE_AA, 4)
        wear = rng.normal(0.9, rng.uniform(0, 0.4), (len(ink) // 20 + 1, ink.shape[1] // 20 + 1))
        worn = ink * np.clip(cv2.resize(wear.astype(np.float32), ink.shape[::-1]), 0, 1)
        self.stamp(worn, corner[0], corner[1], darkness)
        self.rules.append(ends)
