"""Running text from a lattice: words, each with its box and confidence."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from recognition.handwriting.lattice import SPACE, Lattice, Span, to_symbols
from recognition.handwriting.lexicon import Lexicon
from recognition.handwriting.search import QUICK, Candidate, search, shares
from recognition.results import Line, LineReading, Word

SURE_SPACE = 0.9
LEAD, TRAIL = 0.3, 0.3  # how far a word's ink lies outside its first and last frame, in line sizes


def likeliest_language(lattices: Sequence[Lattice], common: Mapping[str, set[str]]) -> str:
    """The one whose common words cover most of the page."""
    words = to_symbols(" ".join(lattice.best_path() for lattice in lattices)).split()
    return max(common, key=lambda key: sum(len(word) for word in words if word in common[key]))


def read_words(
    lattices: Sequence[Lattice], lines: Sequence[Line], lexicon: Lexicon
) -> tuple[LineReading, ...]:
    spans = [between_spaces(Span(lattice, 0, len(lattice.folded))) for lattice in lattices]
    found = iter(search([span for own in spans for span in own], lexicon, QUICK))
    return tuple(
        _line_reading(lattice, line, [next(found) for _ in own])
        for lattice, line, own in zip(lattices, lines, spans, strict=True)
    )


def less_grain(lines: tuple[LineReading, ...]) -> tuple[LineReading, ...]:
    """A doubtful letter or two, with nothing else on the page, is the grain of blank paper."""
    words = [word for line in lines for word in line.words]
    if sum(len(word.text) for word in words) > 2 or any(word.confidence > 0.5 for word in words):
        return lines
    return tuple(replace(line, words=(), confidence=0) for line in lines)


def _line_reading(lattice: Lattice, line: Line, found: list[list[Candidate]]) -> LineReading:
    characters: list[tuple[str, int, float]] = []  # each with its frame and its word's confidence
    done = 0
    for candidates in found:
        best = candidates[0]
        confidence = float(shares([candidate.score for candidate in candidates])[0])
        parted = True
        for symbol, frame in zip(best.symbols, best.frames, strict=True):
            if symbol != " ":
                if parted:
                    characters += _marks(lattice, done, frame) or [(" ", frame, 1)]
                characters.append((lattice.character(frame, symbol), frame, confidence))
                done = frame + 1
            parted = symbol == " "
    characters += _marks(lattice, done, len(lattice.log_probs))
    text = "".join(character[:1] for character, _, _ in characters)
    spans = [characters[match.start() : match.end()] for match in re.finditer(r"\S+", text)]
    if not any(character.isalnum() for character in text):
        spans = []
    words = tuple(_word(span, lattice, line) for span in spans)
    overall = math.prod(word.confidence for word in words) ** (1 / len(words)) if words else 0
    return LineReading(words, round(overall, 4), lattice.pack())


def between_spaces(span: Span) -> list[Span]:
    """Stretches of frames that no word can run across, so that each is searched by itself."""
    spaces = (span.start + np.flatnonzero(span.folded[:, SPACE] > SURE_SPACE)).tolist()
    return [
        Span(span.lattice, before + 1, after)
        for before, after in pairwise([span.start - 1, *spaces, span.stop])
        if after > before + 1
    ]


def _marks(lattice: Lattice, start: int, stop: int) -> list[tuple[str, int, float]]:
    return [
        (mark, frame, float(lattice.folded[frame, SPACE]))
        for mark, frame in lattice.placed_marks(start, stop)
    ]


def _word(characters: list[tuple[str, int, float]], lattice: Lattice, line: Line) -> Word:
    letters, frames, confidences = zip(*characters, strict=True)
    left = lattice.x_at(frames[0]) - LEAD * line.size
    box = line.box_between(left, lattice.x_at(frames[-1] + 1) + TRAIL * line.size)
    return Word("".join(letters), round(min(confidences), 4), box)
