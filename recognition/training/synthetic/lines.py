"""Draw a phrase in a script font, so that it passes for pen work."""

import io
import random
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np
from fontTools.ttLib import TTFont
from PIL import Image, ImageDraw, ImageFont

from recognition.arrays import Ink
from recognition.handwriting.alphabet import can_write, spell
from recognition.results import ABOVE_BASELINE
from recognition.training.shards import STORED_HEIGHT, STORED_MARGIN, Sample
from recognition.training.synthetic.phrases import Phrases

PRINT_FONTS = ("special-elite", "cutive", "courier", "old-standard", "libre-", "im-fell", "eb-gara")
ZOOM = 2  # drawn larger, so that strokes can be thinned by less than a pixel
CANVAS = (STORED_HEIGHT + 2 * STORED_MARGIN) * ZOOM
BASELINE = round((STORED_MARGIN + ABOVE_BASELINE * STORED_HEIGHT) * ZOOM)


class Hand:
    def __init__(self, path: Path) -> None:
        font = TTFont(path)
        font.flavor = None
        font.save(plain := io.BytesIO())
        self.name = path.name
        self.printed = path.name.startswith(PRINT_FONTS)
        self.characters = {chr(code) for code in font.getBestCmap()}
        probe = ImageFont.truetype(io.BytesIO(plain.getvalue()), 100)
        sample = "Marguerite Bernard de Juillet"
        _, top, right, _ = probe.getbbox(sample, anchor="ls")
        size = min(9.5 * STORED_HEIGHT / 40 * len(sample) / right, 0.62 * STORED_HEIGHT / -top)
        self.font = ImageFont.truetype(io.BytesIO(plain.getvalue()), size * 100 * ZOOM)

    def draw(self, text: str) -> Ink:
        left, _, right, _ = self.font.getbbox(text, anchor="ls")
        image = Image.new("L", (int(right - left) + 2, CANVAS))
        ImageDraw.Draw(image).text((1 - left, BASELINE), text, 255, self.font, "ls")
        return np.asarray(image)

    def lender_of_capitals(self, scripts: list["Hand"], rng: random.Random) -> "Hand":
        return self if self.printed or rng.random() < 0.6 else rng.choice(scripts)


def load_hands(fonts: Path) -> list[Hand]:
    return [Hand(path) for path in sorted(fonts.iterdir()) if path.suffix in (".woff2", ".ttf")]


def synthetic_lines(hands: list[Hand], phrases: Phrases, count: int) -> Iterator[Sample]:
    rng = phrases.rng
    scripts = [hand for hand in hands if not hand.printed]
    while count:
        hand, text = rng.choice(hands), spell(phrases.any())
        if hand.printed and rng.random() < 0.35:
            text = text.upper()
        capitals = hand.lender_of_capitals(scripts, rng)
        if text and can_draw(text, hand, capitals):
            yield Sample.of(text, write(text, hand, capitals, rng))
            count -= 1


def can_draw(text: str, hand: Hand, capitals: Hand) -> bool:
    return can_write(text) and set(text) <= hand.characters & capitals.characters


def write(text: str, hand: Hand, capitals: Hand, rng: random.Random) -> Ink:
    """`capitals` lends its capitals, which multiplies the scripts that each one is seen in."""
    spacing = rng.uniform(8, 30)
    figures = rng.uniform(0.55, 1.05)  # clerks write them narrower than fonts do
    pieces: list[tuple[int, Ink]] = []
    x = rng.randint(8, 26)
    for word in text.split():
        borrowed = capitals is not hand and word[0].isupper() and len(word) > 1
        parts = [(capitals, word[0]), (hand, word[1:])] if borrowed else [(hand, word)]
        for font, part in parts:
            drawn = font.draw(part)
            if part == "-" and not hand.printed:
                drawn = cv2.resize(drawn, None, fx=rng.uniform(1, 4), fy=1)
                drawn = np.roll(drawn, rng.randint(0, 12), axis=0)
            if part[0].isdigit() and not hand.printed:
                drawn = cv2.resize(drawn, None, fx=figures, fy=1, interpolation=cv2.INTER_AREA)
            pieces.append((x, drawn))
            x += int(
                drawn.shape[1] * (rng.uniform(0.62, 0.92) if borrowed and part == word[0] else 1)
            )
        if word.isdigit() and rng.random() < 0.3 and not text.replace(" ", "").isdigit():
            continue  # a day often touches its month
        x += int(spacing * rng.uniform(0.5, 1.5) * (rng.uniform(2, 7) if rng.random() < 0.1 else 1))
    line = np.zeros((CANVAS, max(x + part.shape[1] for x, part in pieces) + 18), np.uint8)
    for x, drawn in pieces:
        window = line[:, x : x + drawn.shape[1]]
        np.maximum(window, drawn, out=window)
    if not hand.printed:
        line = _pen(_tremble(line, rng), rng)
    width = round(line.shape[1] / ZOOM * (1 if hand.printed else rng.uniform(0.95, 1.4)))
    small = cv2.resize(line, (width, CANVAS // ZOOM), interpolation=cv2.INTER_AREA)
    return cv2.convertScaleAbs(small, alpha=235 / max(int(small.max()), 1))


def _tremble(line: Ink, rng: random.Random) -> Ink:
    """Give each letter its own width, lean and height, and the line its own ascender length."""
    height, width = line.shape
    noise = np.random.default_rng(rng.getrandbits(32))

    def field(rows: int, step: int, amount: float) -> Ink:
        coarse = noise.normal(0, amount, (rows, width // step + 2)).astype(np.float32)
        return cv2.resize(coarse, (width, height), interpolation=cv2.INTER_CUBIC)

    ys = np.arange(height, dtype=np.float32)[:, None] - BASELINE
    small_letters = np.clip(ys, -18, 0)
    ys = small_letters * rng.uniform(0.85, 1.35) + (ys - small_letters) * rng.uniform(0.7, 1.1)
    strength = rng.uniform(0.5, 1.4)
    map_x = np.arange(width, dtype=np.float32) + ys * rng.uniform(-0.3, 0.35)
    map_x = map_x + field(1, 22, 2.6 * strength) + field(7, 18, 1.5 * strength)
    map_y = ys + BASELINE + field(7, 20, 1.7 * strength)
    return cv2.remap(line, map_x, map_y, cv2.INTER_LINEAR)


def _pen(line: Ink, rng: random.Random) -> Ink:
    """Most fonts are bolder than a nib: keep the middle of their thick strokes."""
    depth = cv2.distanceTransform((line > 90).astype(np.uint8), cv2.DIST_L2, 3)
    ridge = cv2.dilate(depth, np.ones((5, 5)))
    if rng.random() < 0.65:
        line = np.where(depth >= ridge - rng.uniform(0.6, 1.6), line, 0).astype(np.uint8)
    nib = rng.choice([(1, 1), (2, 2), (2, 2), (1, 3), (2, 3), (3, 3)])
    return cv2.dilate(line, np.ones(nib))
