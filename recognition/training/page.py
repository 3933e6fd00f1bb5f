"""Training the page network on squares cut from real and synthetic pages."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import cv2
import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from recognition.arrays import Floats, Grey
from recognition.device import choose_device, mixed_precision
from recognition.layout import maps
from recognition.training.loop import Job
from recognition.training.marks import any_mark
from recognition.training.shards import Sample, read_shards
from recognition.training.sheets import Sheet
from recognition.training.synthetic.pages import LINE_SIZE, synthetic_sheet

SIDE = 224
BATCH = 12
RATE = 3e-3
Squares = tuple[Tensor, Tensor, Tensor]  # ink, the wanted maps, and each pixel's weight in the loss


def page_job(network: nn.Module, packed: Path, rate: float = RATE) -> Job[Squares]:
    def images(split: str) -> list[Path]:
        return sorted((packed / "pages" / split).glob("*.jpg"))

    samples = read_shards(packed / "lines" / "synthetic")
    unseen = list(islice(_batches(images("validation"), [], 0), 10)) if images("validation") else []

    @torch.no_grad()
    def validate(network: nn.Module) -> dict[str, float]:
        shared = total = 0.0
        for ink, wanted, _ in unseen:
            with mixed_precision(choose_device()):
                found = network(ink.to(choose_device()))[:, maps.LINE].cpu() > 0
            shared += float((found * wanted[:, maps.LINE]).sum())
            total += float(found.sum() + wanted[:, maps.LINE].sum())
        return {"line_overlap": 200 * shared / max(total, 1)}

    return Job(
        network, lambda seed: _batches(images("train"), samples, seed), _loss, validate, rate
    )


def _loss(network: nn.Module, batch: Squares) -> Tensor:
    ink, wanted, weights = (part.to(choose_device()) for part in batch)
    found = network(ink)
    losses = functional.binary_cross_entropy_with_logits(found, wanted, reduction="none")
    losses[:, maps.SIZE] = (found[:, maps.SIZE] - wanted[:, maps.SIZE]).abs()
    return 10 * (losses * weights).mean()


def _batches(images: list[Path], samples: list[Sample], seed: int) -> Iterator[Squares]:
    """Sheets are slow to make, so each stays for a while and gives several squares."""
    rng = np.random.default_rng(seed)

    def fresh() -> Sheet:
        if samples and rng.random() < 0.33:
            return synthetic_sheet(samples, 640, rng)
        return Sheet.load(images[rng.integers(len(images))])

    sheets = [fresh() for _ in range(48)]
    while True:
        sheets = [*sheets[2:], fresh(), fresh()]
        squares = [_square(sheets[place], rng) for place in rng.choice(len(sheets), BATCH, False)]
        ink, wanted, weights = (
            torch.from_numpy(np.stack(part)) for part in zip(*squares, strict=True)
        )
        yield ink, wanted, weights


def _square(sheet: Sheet, rng: np.random.Generator) -> tuple[Floats, Floats, Floats]:
    sheet = sheet.moved(_view(sheet, rng), SIDE, int(rng.choice([10, 200, 255])))
    unlisted = _straight_strokes(sheet.grey) if sheet.real else None
    if sheet.real and rng.random() < 0.3:
        across = rng.uniform(0, SIDE) + np.array([0, rng.normal(0, 5)])
        ends = np.column_stack([across, [0, SIDE]])
        sheet.rule(ends if rng.random() < 0.7 else ends[:, ::-1], rng, rng.uniform(0.1, 0.6))
    for _ in range(rng.choice([0, 0, 0, 3])):
        x, y = rng.integers(SIDE, size=2)
        sheet.stamp(any_mark(rng), x, y, rng.uniform(0.3, 0.9))
    turns = int(rng.choice(4, p=[0.82, 0.04, 0.1, 0.04]))
    wanted, weights = _targets(sheet, turns, unlisted)
    ink = maps.page_ink(_photographed(sheet.grey, rng))[None]
    first, second, third = (np.rot90(part, -turns, (1, 2)) for part in (ink, wanted, weights))
    return first, second, third


def _view(sheet: Sheet, rng: np.random.Generator) -> Floats:
    centre = rng.uniform(0, 1, 2) * sheet.grey.shape[::-1]
    if not sheet.real:
        centre = (centre + sheet.grey.shape) / 3
    elif rng.random() < 0.75:
        baseline = sheet.lines[rng.integers(len(sheet.lines))][0]
        centre = baseline[0] + (baseline[-1] - baseline[0]) * rng.random() + rng.normal(0, 40, 2)
    scale = maps.WORKING_SIZE / LINE_SIZE * rng.lognormal(0, 0.2 if rng.random() < 0.7 else 0.6)
    angle = rng.normal(0, 1.5 if rng.random() < 0.8 else 6)
    turn = np.vstack([cv2.getRotationMatrix2D((0, 0), angle, scale), [*rng.normal(0, 1e-4, 2), 1]])
    to_origin, to_middle = np.eye(3), np.eye(3)
    to_origin[:2, 2], to_middle[:2, 2] = -centre, SIDE / 2
    return np.asarray(to_middle @ turn @ to_origin)


def _photographed(grey: Grey, rng: np.random.Generator) -> Grey:
    image: Floats = grey.astype(np.float32)
    if rng.random() < 0.4:
        image = 230 + (image - 230) * rng.uniform(0.25, 1.3)
    if rng.random() < 0.4:
        image *= cv2.resize(
            rng.uniform(0.35, 1.1, rng.integers(2, 6, 2)).astype(np.float32), (SIDE, SIDE)
        )
    if rng.random() < 0.3:
        image = cv2.GaussianBlur(image, (5, 5), rng.uniform(0.4, 1))
    if rng.random() < 0.5:
        grain = rng.standard_normal((rng.choice([SIDE, SIDE // 2, SIDE // 4]),) * 2, np.float32)
        image += cv2.resize(grain, (SIDE, SIDE)) * rng.uniform(0.5, 6)
    return np.clip(image, 0, 255).astype(np.uint8)


def _straight_strokes(grey: Grey) -> list[Grey]:
    """Where a real page may have vertical and horizontal ruling, which nobody labelled."""
    ink = maps.page_ink(grey)
    found = []
    for along, across in (((41, 1), (1, 3)), ((1, 41), (3, 1))):
        straight = cv2.erode(cv2.dilate(ink, np.ones(across)), np.ones(along)) > 0.1
        found.append(cv2.dilate(straight.astype(np.uint8), np.ones(along))[::2, ::2])
    return found


def _targets(sheet: Sheet, turns: int, unlisted: list[Grey] | None) -> tuple[Floats, Floats]:
    side = SIDE // maps.MAP_STRIDE
    drawn = np.zeros((3, side, side), np.uint8)
    wanted = np.zeros((maps.MAPS, side, side), np.float32)
    for baseline, size in sheet.lines:
        if baseline.max(0).min() > 0 and baseline.min(0).max() < SIDE:
            middle, half = (
                baseline - [0, maps.BAND_RISE * size],
                np.array([0, max(0.055 * size, 0.6)]),
            )
            band = [_fixed_point(np.vstack([middle - half, (middle + half)[::-1]]))]
            cv2.fillPoly(drawn[0], band, 1, shift=4)
            cv2.fillPoly(wanted[maps.SIZE], band, np.log(size / maps.WORKING_SIZE), shift=4)
    for ends in sheet.rules:
        run, rise = np.abs(ends[1] - ends[0])
        cv2.polylines(drawn[1 + int(run > rise)], [_fixed_point(ends)], False, 1, 1, shift=4)
    weights = np.ones_like(wanted)
    wanted[maps.TURNED.start + turns - 1 if turns else maps.LINE] = drawn[0]
    weights[maps.LINE] = 2 + 2 * wanted[maps.LINE]
    weights[maps.SIZE] = 2 * drawn[0]
    for way, channel in enumerate((maps.VERTICAL, maps.HORIZONTAL)[:: -1 if turns % 2 else 1]):
        wanted[channel] = drawn[1 + way]
        paper = 1 if unlisted is None else 0.3 * (1 - unlisted[way])
        weights[channel] = np.where(drawn[1 + way], 4, paper)
    return wanted, weights


def _fixed_point(points: Floats) -> Floats:
    return np.asarray(np.clip((points - 0.5) / maps.MAP_STRIDE, -2000, 2000) * 16, np.int32)
