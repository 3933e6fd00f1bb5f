"""Labels from a page's transcript, which need not have the page's line breaks, or all its text."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import msgspec
import numpy as np
from rapidfuzz.distance import Levenshtein

from recognition.errors import InputError
from recognition.formats.xml_lines import read_xml_lines
from recognition.handwriting.lattice import SPACE, SYMBOLS, Lattice, symbol_of
from recognition.results import Box, Line, PageResult, Point
from recognition.training.teaching.examples import Label, matches

SUFFIXES = (".xml", ".json", ".txt")
LONGEST = 20_000_000  # bytes
LEAST_PART = 2  # letters of a hyphenated word that must have been read on each of its lines


@dataclass(frozen=True)
class Piece:
    text: str
    start: Point | None = None  # a point inside its first word


class _JsonWord(msgspec.Struct):
    text: str
    bounding_box: Box


def read_transcript(path: Path, page_width: int) -> list[Piece]:
    if path.stat().st_size > LONGEST:
        raise InputError(f"it is over the limit of {LONGEST // 10**6} MB for a page's transcript")
    if path.suffix.lower() == ".xml":
        truth = read_xml_lines(path)
        scale = page_width / (truth.width or page_width)
        starts = (scale * _inside(line.baseline, line.outline) for line in truth.lines)
        return [Piece(line.text, (x, y)) for line, (x, y) in zip(truth.lines, starts, strict=True)]
    try:
        text = path.read_text("utf-8-sig")
        if path.suffix.lower() == ".txt":
            return [Piece(text)]
        boxed = [
            (word.text, word.bounding_box)
            for word in msgspec.json.decode(text, type=list[_JsonWord])
        ]
    except UnicodeDecodeError as error:
        raise InputError("it is not UTF-8 text: save it as UTF-8") from error
    except msgspec.DecodeError as error:
        raise InputError(f"it is not word JSON: {error}") from error
    return [Piece(text, box.middle) for text, box in boxed]


def transcript_labels(page: PageResult, pieces: Sequence[Piece]) -> Iterator[Label]:
    """Each word of the transcript goes to the line that most of its letters were read in."""
    lattices = [Lattice.unpack(line.lattice) for line in page.reading.lines]
    if not lattices:
        return
    words = " ".join(piece.text for piece in _in_our_order(pieces, page.layout.lines)).split()
    parts, homes = zip(*_housed(words, lattices), strict=True) if words else ((), ())
    for number, (line, lattice) in enumerate(zip(page.layout.lines, lattices, strict=True)):
        own = [place for place, home in enumerate(homes) if home == number]
        text = " ".join(parts[own[0] : own[-1] + 1]) if own else ""
        if matches(lattice.best_path(), text) and not re.search(r"[\[\]]", text):
            yield Label(line, text)


def _housed(words: Sequence[str], lattices: Sequence[Lattice]) -> Iterator[tuple[str, int | None]]:
    """Each word with its line. One that the page hyphenates and the transcript joins is cut."""
    read, lines = _letters([lattice.best_path() for lattice in lattices])
    known, owners = _letters(words)
    votes = np.zeros((len(words), len(lattices) + 1))
    shares = np.zeros_like(votes)  # how many of each word's letters were read in each line
    for op in Levenshtein.opcodes(read, known):
        if op.tag in ("equal", "replace"):
            at = (owners[op.dest_start : op.dest_end], lines[op.src_start : op.src_end])
            np.add.at(votes, at, 1 if op.tag == "equal" else 0.3)
            np.add.at(shares, at, 1)
    for word, own, letters in zip(words, votes, shares, strict=True):
        first = int((own >= LEAST_PART).argmax())
        if min(own[first : first + 2]) >= LEAST_PART and word[:-1].isalpha():
            cut = int(letters[first])
            yield from [(f"{word[:cut]}-", first), (word[cut:], first + 1)]
        else:
            yield word, int(own.argmax()) if own.any() else None


def _inside(baseline: np.ndarray, outline: np.ndarray) -> np.ndarray:
    if len(baseline) > 1:
        return np.asarray(
            0.9 * baseline[0] + 0.1 * baseline[-1] - [0, 0.15 * np.ptp(outline[:, 1])]
        )
    return (
        np.asarray(outline.min(0) + np.ptp(outline, axis=0) * [0.1, 0.5])
        if len(outline)
        else np.zeros(2)
    )


def _in_our_order(pieces: Sequence[Piece], lines: Sequence[Line]) -> list[Piece]:
    """Another tool may have read a table by columns, or the margin last."""

    def place(piece: Piece) -> tuple[int, float]:
        if piece.start is None:
            return 0, 0
        x, y = piece.start
        distances = [
            max(line.box.x - x, x - line.box.right, 0)
            + 2 * abs(_baseline_at(line, x) - 0.15 * line.size - y)
            for line in lines
        ]
        return int(np.argmin(distances)), x

    return sorted(pieces, key=place)


def _baseline_at(line: Line, x: float) -> float:
    xs, ys = np.array(line.baseline).T
    return float(np.interp(x, xs, ys))


def _letters(texts: Sequence[str]) -> tuple[str, list[int]]:
    """Folded letters and figures end to end, with the number of the text that each came from."""
    found = [
        (SYMBOLS[symbol_of(c)], n)
        for n, text in enumerate(texts)
        for c in text
        if symbol_of(c) != SPACE
    ]
    return "".join(letter for letter, _ in found), [number for _, number in found]
