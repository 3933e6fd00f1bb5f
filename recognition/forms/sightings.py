"""Find given printed words on a page. Points are complex numbers, x + iy, on the baseline."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from rapidfuzz import fuzz
from rapidfuzz.distance import Levenshtein

from recognition.arrays import Grey
from recognition.handwriting.engine import Engine
from recognition.results import Line
from recognition.text import unaccented

# Any line has a stretch that shares this many of a text's letters, and then this many more.
CHANCE_SHARE, CHANCE_LETTERS = 0.46, 1.3
EXPECTED_SHARE = 0.36  # the same, of a line that was cut to hold just that text
FAINTEST = 0.1
NOTHING = "\0"


@dataclass(frozen=True)
class Print:
    """One reading of a line: its characters, less the spaces, and where each one is."""

    text: str
    places: tuple[complex, ...]
    expected: str = ""


@dataclass(frozen=True)
class Sighting:
    start: complex
    end: complex
    likeness: float
    evidence: float  # letters matched beyond what chance gives

    @property
    def middle(self) -> complex:
        return (self.start + self.end) / 2

    @property
    def length(self) -> float:
        return abs(self.end - self.start)


def letters(text: str) -> str:
    return "".join(unaccented(text).split())


def read_print(page: Grey, lines: Sequence[Line], engine: Engine) -> list[Print]:
    readings = []
    for line, lattice in zip(lines, engine.read(page, lines), strict=True):
        placed = [(one, frame) for read, frame in lattice.path for one in letters(read)]
        xs = np.array([lattice.x_at(frame + 0.5) for _, frame in placed])
        places = xs + 1j * np.interp(xs, *np.transpose(line.baseline))
        readings.append(Print("".join(one for one, _ in placed), tuple(places.tolist())))
    return readings


def sight(words: str, readings: Sequence[Print]) -> list[Sighting]:
    """Every place where the words may be printed, the likeliest first."""
    wanted = letters(words)
    found = [seen for reading in readings for seen in _within(wanted, reading)] if wanted else []
    kept: list[Sighting] = []
    for seen in sorted(found, key=lambda seen: -seen.evidence):
        if not any(abs(seen.middle - other.middle) < seen.length / len(wanted) for other in kept):
            kept.append(seen)
    return kept


def _within(wanted: str, reading: Print) -> Iterator[Sighting]:
    # Padded, because rapidfuzz would otherwise seek a short line inside the wanted text.
    text = NOTHING * len(wanted) + reading.text + NOTHING * len(wanted)
    share = EXPECTED_SHARE if letters(reading.expected) == wanted else CHANCE_SHARE
    least = min(share + CHANCE_LETTERS / len(wanted), 0.99)
    while match := fuzz.partial_ratio_alignment(wanted, text, score_cutoff=100 * least):
        start, stop = max(match.dest_start - 2, 0), match.dest_end + 2
        pairs = [
            (block.a + step, reading.places[start - len(wanted) + block.b + step])
            for block in Levenshtein.editops(wanted, text[start:stop]).as_matching_blocks()
            for step in range(block.size)
        ]
        if len(pairs) > 1:
            likeness = match.score / 100
            evidence = max((likeness - CHANCE_SHARE) * len(wanted) - CHANCE_LETTERS, FAINTEST)
            yield Sighting(*_ends(pairs, len(wanted)), likeness, evidence)
        text = text[: match.dest_start] + NOTHING * len(wanted) + text[match.dest_end :]


def _ends(pairs: Sequence[tuple[int, complex]], count: int) -> tuple[complex, complex]:
    """From the matched letters' numbers and places. One may be a stray, far along the line."""
    numbers, places = (np.array(each) for each in zip(*pairs, strict=True))
    half = len(pairs) // 2
    pitch = np.median((places[half:] - places[:-half]).real / (numbers[half:] - numbers[:-half]))
    origins = places - pitch * numbers
    close = np.abs(origins.real - np.median(origins.real)) <= max(2, count / 10) * pitch
    first, last = (origins[close] if close.any() else origins)[[0, -1]]
    return complex(first - pitch / 2), complex(last + pitch * (count - 0.5))
