"""Strips of synthetic census sheets, crowded and filmed as real ones are, cut into cells."""

import random
from collections.abc import Callable, Iterator

import cv2
import numpy as np

from recognition.arrays import Floats, Grey, Ink
from recognition.entities.listed import listed
from recognition.handwriting.alphabet import spell
from recognition.layout.cells import LARGEST_WRITING
from recognition.training.augment import STORED_BASELINE
from recognition.training.marks import any_mark
from recognition.training.shards import STORED_HEIGHT, Sample, cut_stored
from recognition.training.sheets import Sheet
from recognition.training.synthetic.lines import Hand, can_draw, write
from recognition.training.synthetic.phrases import Phrases

PITCH = STORED_HEIGHT / LARGEST_WRITING
ROWS = 8
LETTERS = ["M", "M", "F", "F", "W", "W", "S", "S", "Wd", "D", "m", "f", "w", "s", "Neg", "B", "Mex"]
# Fonts whose capitals are those that American schools taught.
SCHOOL_HANDS = ("playwrite-us", "homemade", "cedarville", "league", "meddon", "la-belle", "dawning",
"mr-bed", "mrs-saint", "herr-von", "beth", "zeyada", "sacramento", "mr-de-hav")  # fmt: skip
Kind = tuple[Callable[[], str], float]  # what a column says, and its width in row heights


class CellTexts:
    def __init__(self, phrases: Phrases) -> None:
        self.phrases, self.rng = phrases, phrases.rng
        self.language = "en"

    def columns(self) -> list[Kind]:
        self.language = "es" if self.rng.random() < 0.1 else "en"
        kinds: list[Kind] = [
            *[(self.name, 9.3)] * 4,
            *[(self.age, 1.3), (self.letter, 1.15), (self.number, 1.4)],
            (lambda: self.entry("relationships"), 3.8),
            (lambda: self.entry("places"), 5.4),
            (lambda: self.entry("occupations"), 5.2),
        ]
        return self.rng.sample(kinds, 6)

    def name(self) -> str:
        rng, phrases = self.rng, self.phrases
        given = phrases.given[self.language].draw(rng)
        given += rng.choices(["", " {}", " {}."], [5, 3, 2])[0].format(
            rng.choice("ABCDEEFGHJLLMMNOPRSTVW")
        )
        surname = (
            phrases.surnames[self.language].draw(rng) if rng.random() < 0.85 else phrases.surname()
        )
        forms = ["{s} {g}", "{s}, {g}", "- {g}", '" {g}', "{g}", "{g} {s}"]
        return rng.choices(forms, [9, 6, 7, 1, 1, 1])[0].format(s=surname, g=given)

    def age(self) -> str:
        months = f"{self.rng.choice(['', '', '1 ', '2 ', '3 ', '4 '])}{self.rng.randint(0, 11)}/12"
        return months if self.rng.random() < 0.07 else str(int(self.rng.triangular(1, 95, 12)))

    def letter(self) -> str:
        return self.rng.choice([*LETTERS, "yes", "no", "X", "H", "C", "V", '"'])

    def number(self) -> str:
        return str(self.rng.randint(1, self.rng.choice([100, 100, 500])))

    def entry(self, name: str) -> str:
        entries = listed(self.language, name)
        text = self.rng.choices(list(entries), [each.weight**0.4 for each in entries.values()])[0]
        if name == "relationships" and self.rng.random() < 0.08:
            text += self.rng.choice(["-H", " H", " - H"])
        if self.rng.random() < 0.03:
            return self.rng.choice(['"', "do"])
        return text.lower() if name != "places" and self.rng.random() < 0.25 else text


def synthetic_cells(hands: list[Hand], phrases: Phrases, count: int) -> Iterator[Sample]:
    texts = CellTexts(phrases)
    while count > 0:
        page, cells = _strip(hands, texts)
        size = STORED_HEIGHT * phrases.rng.uniform(0.92, 1.05)
        for text, baseline in cells:
            yield Sample.of(text, cut_stored(page, baseline, size))
        count -= len(cells)


def _strip(hands: list[Hand], texts: CellTexts) -> tuple[Grey, list[tuple[str, np.ndarray]]]:
    rng, noise = texts.rng, np.random.default_rng(texts.rng.getrandbits(32))
    scripts, presses = ([h for h in hands if h.printed == printed] for printed in (False, True))
    scripts += 4 * [hand for hand in scripts if hand.name.startswith(SCHOOL_HANDS)]
    columns = texts.columns()
    edges = PITCH * np.cumsum([1, *(width * rng.uniform(0.85, 1.2) for _, width in columns)])
    sheet = _ruled(edges, rng, noise)
    cells, ink, rise = [], rng.uniform(0.45, 1), rng.uniform(0.03, 0.25) * PITCH
    for (say, _), left, right in zip(columns, edges, edges[1:], strict=False):
        hand = rng.choice(presses if say == texts.number and rng.random() < 0.4 else scripts)
        scale = rng.uniform(0.75, 1.15)
        for row in range(ROWS):
            text, y = spell(say()) if rng.random() < 0.95 else "", PITCH * (row + 2) - rise
            capitals = hand.lender_of_capitals(scripts, rng)
            if not can_draw(text, hand, capitals):
                text = ""
            if text:
                drawn = _fitted(_drawn(text, hand, capitals, rng), scale, right - left, rng)
                indent = (right - left - drawn.shape[1]) * rng.betavariate(1.2, 3)
                x = left + indent + rng.gauss(0, 1.5)
                top = y - STORED_BASELINE * scale + rng.gauss(0, 1)
                sheet.stamp(drawn, round(x), round(top), ink)
            if rng.random() < 0.02 and right - left > 3 * PITCH:
                sheet.stamp(any_mark(noise), int(right - 45), int(y - 30), rng.uniform(0.2, 0.6))
            cells.append((text, np.array([[left, y], [right, y]])))
    return _filmed(sheet.grey, rng, noise), cells


def _ruled(edges: Floats, rng: random.Random, noise: np.random.Generator) -> Sheet:
    sheet = Sheet(np.full((round(PITCH * (ROWS + 2)), round(edges[-1] + PITCH)), 235, np.uint8))
    darkness = rng.uniform(0.15, 0.9)
    for x in edges:
        ends = np.array([[x, 0], [x, len(sheet.grey)]])
        sheet.rule(ends, noise, min(1, darkness * rng.uniform(0.8, 1.5)), rng.choice([1, 1, 2, 3]))
    for y in PITCH * np.arange(1, ROWS + 2):
        sheet.rule(np.array([[0, y], [edges[-1] + PITCH, y]]), noise, darkness)
    return sheet


def _drawn(text: str, hand: Hand, capitals: Hand, rng: random.Random) -> Ink:
    """A ditto dash is a long stroke, which no font has."""
    dashed = text.startswith("- ")
    drawn = write(text.removeprefix("- "), hand, capitals, rng)
    inked = np.flatnonzero(drawn.max(0) > 60)
    drawn = drawn[:, inked[0] : inked[-1] + 1] if len(inked) else drawn
    if dashed:
        length, y = rng.randint(25, 120), int(STORED_BASELINE) - rng.randint(0, 14)
        drawn = np.pad(drawn, ((0, 0), (length + rng.randint(0, 35), 0)))
        cv2.line(
            drawn, (0, y), (length, y + rng.randint(-4, 2)), 230, rng.choice([1, 2]), cv2.LINE_AA
        )
    return drawn


def _fitted(drawn: Ink, scale: float, room: float, rng: random.Random) -> Ink:
    width = min(drawn.shape[1] * scale * rng.uniform(1, 1.7), room * rng.uniform(0.85, 1.06))
    size = (max(2, round(width)), round(len(drawn) * scale))
    return cv2.resize(drawn, size, interpolation=cv2.INTER_AREA)


def _filmed(page: Grey, rng: random.Random, noise: np.random.Generator) -> Grey:
    """Microfilm blurs, and then its steep contrast thickens dark strokes and breaks faint ones."""
    blurred = cv2.GaussianBlur(page, (5, 5), rng.uniform(0.4, 1.1)).astype(np.float32)
    grain = noise.standard_normal((len(page) // 2, page.shape[1] // 2), np.float32)
    blurred += cv2.resize(grain, page.shape[::-1]) * rng.uniform(1, 8)
    white = rng.uniform(205, 245)
    black = white - rng.uniform(70, 220)
    return np.asarray(np.clip((blurred - black) * 245 / (white - black), 0, 245).astype(np.uint8))
