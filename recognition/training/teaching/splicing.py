"""New lines in the collection's own hand, spliced from pieces of the taught ones.

A few pages hold few different names, and a sorted register few initials. Splicing shows each letter
beside many others, so that the reader learns the letters and not the names. Capitals that the pages
lack are borrowed from synthetic lines, or the reader would learn that this clerk never writes them.
"""

import random
import string
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from recognition.arrays import Ink
from recognition.handwriting.alignment import align
from recognition.handwriting.alphabet import ALPHABET
from recognition.handwriting.crops import STRIDE
from recognition.handwriting.lattice import SPACE, Lattice, symbol_of, to_symbols
from recognition.handwriting.reader import reader_input
from recognition.runtime import Runner
from recognition.training.augment import NATURAL_STRETCH, plain
from recognition.training.shards import STORED_HEIGHT, STORED_MARGIN, Sample
from recognition.training.teaching.examples import QUALITY

Read = Callable[[Sample], Lattice]  # its x are the sample's columns
Piece = tuple[str, Ink]
MOST_LINES_CUT = 1000
BORROWED_LINES = 16  # for each capital
AS_GOOD_AS_BORROWED = 3  # so many of the clerk's own are drawn as often as the borrowed ones
# How far a letter's ink may reach from the frame on which it is read.
SMALL_REACH, CAPITAL_REACH = 0.25 * STORED_HEIGHT, 0.75 * STORED_HEIGHT


@dataclass(frozen=True)
class CutLine:
    text: str
    ink: Ink
    edges: list[int]  # the column where each character starts, and where the last ends


class TypeCase:
    """Where each character of some lines is."""

    def __init__(self, samples: Iterable[Sample], read: Read) -> None:
        self.places: defaultdict[str, list[tuple[CutLine, int]]] = defaultdict(list)
        for line in (_cut(sample, read(sample)) for sample in samples if to_symbols(sample.text)):
            for place, character in enumerate(line.text):
                self.places[character].append((line, place))

    def any_of(self, kind: Callable[[str], bool], rng: random.Random) -> str:
        """Rare characters are drawn more often than their share."""
        counts = {c: len(found) ** 0.5 for c, found in self.places.items() if found and kind(c)}
        return rng.choices(list(counts), list(counts.values()))[0] if counts else ""

    def piece(self, first: str, longest: int, rng: random.Random, margin: bool = False) -> Piece:
        """With `margin`, a piece that starts its line brings the ruling and marks before it."""
        if not self.places[first]:
            return _gap(0)
        line, start = rng.choice(self.places[first])
        word = line.text[start : start + rng.randint(1, longest)].split()[0]
        left = 0 if margin and not start else line.edges[start]
        return word, line.ink[:, left : line.edges[start + len(word)]]


def spliced(
    own: Sequence[Sample], synthetic: Sequence[Sample], read: Read, count: int
) -> list[Sample]:
    rng = random.Random(0)
    hand = TypeCase(rng.sample(own, min(len(own), MOST_LINES_CUT)), read)
    fonts = TypeCase(_with_each_capital(synthetic), read)

    def word(first: bool) -> list[Piece]:
        if rng.random() < 0.2 and hand.any_of(str.isdigit, rng):
            return [run(str.isdigit, 2) for _ in range(rng.randint(1, 3))]
        start = capital(first) if rng.random() < 0.8 else run(str.islower, 4)
        return [start, *(run(str.islower, 5) for _ in range(rng.randint(1, 2)))]

    def run(kind: Callable[[str], bool], longest: int) -> Piece:
        return hand.piece(hand.any_of(kind, rng), longest, rng)

    def capital(first: bool) -> Piece:
        letter = rng.choice(string.ascii_uppercase)
        seen = len(hand.places[letter])
        if rng.random() < seen / (seen + AS_GOOD_AS_BORROWED):
            return hand.piece(letter, 3, rng, margin=first)
        return fonts.piece(letter, 1, rng)

    lines = []
    for _ in range(count):
        pieces: list[Piece] = []
        for number in range(rng.randint(1, 3)):
            pieces += [*word(first=not number), _gap(rng.randint(10, 26))]
        text = " ".join("".join(text for text, _ in pieces).split())
        if text:
            lines.append(Sample.of(text, np.hstack([ink for _, ink in pieces]), QUALITY))
    return lines


def stored_lattice(run: Runner, sample: Sample) -> Lattice:
    """Its x are the sample's columns."""
    log_probs = run([reader_input(plain(sample.ink()))])[0]
    return Lattice(log_probs, ALPHABET, 0, len(log_probs) * STRIDE / NATURAL_STRETCH)


def _gap(width: int) -> Piece:
    return " " * bool(width), np.zeros((STORED_HEIGHT + 2 * STORED_MARGIN, width), np.uint8)


def _with_each_capital(samples: Sequence[Sample]) -> list[Sample]:
    mixed = [sample for sample in samples if not sample.text.isupper()]
    holding = ([s for s in mixed if letter in s.text] for letter in string.ascii_uppercase)
    return list(dict.fromkeys(s for found in holding for s in found[:BORROWED_LINES]))


def _cut(sample: Sample, lattice: Lattice) -> CutLine:
    xs = lattice.x_at(1) * (_frames(lattice, sample.text) + 0.5)
    reaches = np.array([CAPITAL_REACH if c.isupper() else SMALL_REACH for c in sample.text])
    follows_space = np.array([c == " " for c in sample.text[:-1]], bool)
    earliest = np.r_[0, np.where(follows_space, xs[:-1], (xs[:-1] + xs[1:]) / 2)]
    edges = np.r_[np.maximum(earliest, xs - reaches), xs[-1] + 1.5 * SMALL_REACH]
    return CutLine(sample.text, sample.ink(), edges.astype(int).tolist())


def _frames(lattice: Lattice, text: str) -> np.ndarray:
    """Where each character is. Marks and spaces, which the reader may not see, lie in between."""
    symbols = to_symbols(text)
    placed = zip(align(lattice.folded, symbols), symbols, strict=True)
    frames = [frame for frame, symbol in placed if symbol != " "]
    letters = [place for place, character in enumerate(text) if symbol_of(character) != SPACE]
    return np.interp(
        np.arange(len(text)), [-1, *letters, len(text)], [frames[0] - 3, *frames, frames[-1] + 3]
    )
