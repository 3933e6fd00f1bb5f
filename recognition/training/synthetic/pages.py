"""Synthetic pieces of registers. Unlike the real sets, they say where their ruling is."""

import cv2
import numpy as np

from recognition.arrays import Floats, Ink
from recognition.training.augment import STORED_BASELINE
from recognition.training.marks import any_mark
from recognition.training.shards import STORED_HEIGHT, Sample
from recognition.training.sheets import Sheet

LINE_SIZE = 32


def synthetic_sheet(samples: list[Sample], side: int, rng: np.random.Generator) -> Sheet:
    sheet = Sheet(np.full((side, side), rng.integers(150, 250), np.uint8))
    edges = np.cumsum(np.exp(rng.uniform(3.4, 6.2, 30))) - rng.uniform(0, 200)
    edges = edges[: np.searchsorted(edges, side) + 1]
    pitch = LINE_SIZE * rng.uniform(0.65, 1.5)
    rows = np.arange(rng.choice([0, rng.uniform(0, side / 2)]), side + pitch, pitch)
    ruled, darkness = rng.random() < 0.85, rng.uniform(0.12, 0.9)
    for x in edges if ruled else []:
        ends = np.array([[x, rows[0] - pitch], [x + rng.normal(0, 1), side]])
        sheet.rule(ends, rng, darkness * rng.uniform(0.6, 1.1), int(rng.choice([1, 1, 1, 2, 4])))
        if rng.random() < 0.2:
            sheet.rule(ends + [rng.uniform(4, 9), 0], rng, darkness)
    if rng.random() < 0.6:
        darkness, drop = rng.uniform(0.08, 0.7), rng.uniform(0, 6)
        for y in rows + drop:
            sheet.rule(np.array([[0, y], [side, y]]), rng, darkness)
    if rng.random() < 0.93:
        _fill(sheet, edges, rows, samples, rng)
    if rng.random() < 0.3:
        behind = samples[rng.integers(len(samples))].ink()[:, ::-1]
        for y in rows[rng.random(len(rows)) < 0.5]:
            sheet.stamp(cv2.blur(behind, (5, 5)), int(rng.integers(side)) - 100, int(y), 0.15)
    for _ in range(rng.choice([0, 4, 25])):
        mark, x = any_mark(rng), int(rng.choice(edges) + rng.normal(-14, 14))
        sheet.stamp(mark, x, int(rng.integers(side)), rng.uniform(0.3, 0.9))
    return sheet


def _fill(
    sheet: Sheet, edges: Floats, rows: Floats, samples: list[Sample], rng: np.random.Generator
) -> None:
    darkness, pitch = rng.uniform(0.3, 1), rows[1] - rows[0]
    inserted = rows[rng.random(len(rows)) < (0.12 if pitch > LINE_SIZE else 0)] + pitch / 2
    for left, right in zip(edges, edges[1:], strict=False):
        filled = rng.choice([0, 0.3, 0.9, 1, 1, 1])
        for y in [*rows, *inserted]:
            if rng.random() < filled:
                ink = samples[rng.integers(len(samples))].ink()
                x = left + rng.uniform(-3, 3) + rng.exponential(0.05) * (right - left)
                size = LINE_SIZE * rng.uniform(0.85, 1.15)
                limit = right + rng.uniform(-6, 3)
                _write(sheet, ink, x, limit, y + rng.normal(0, 1.3), size, darkness)


def _write(
    sheet: Sheet, ink: Ink, x: float, limit: float, y: float, size: float, darkness: float
) -> None:
    scale = size / STORED_HEIGHT
    ink = ink[:, : max(12, int((limit - x) / scale))]
    ink = cv2.resize(ink, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    inked = np.flatnonzero(ink.max(0) > 80)
    if len(inked) > 3:
        sheet.stamp(ink, int(x), round(y - STORED_BASELINE * scale), darkness)
        sheet.lines.append((np.array([[x + inked[0], y], [x + inked[-1], y]]), size))
