"""The CTC lattice of one line: for each frame, the probability of each character."""

import functools
import math
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import msgspec
import numpy as np

from recognition.arrays import Floats, Integers
from recognition.text import unaccented

STEPS_PER_NAT = 16  # a stored log probability is one byte
FLOOR = -255 / STEPS_PER_NAT
# Decoders search over folded symbols: case and accents are merged, and all punctuation is a space.
SYMBOLS = "\0 abcdefghijklmnopqrstuvwxyz0123456789"
BLANK, SPACE = 0, 1
_CODES = np.array([max(SYMBOLS.find(chr(code)), 0) for code in range(128)], np.int8)


@dataclass(frozen=True, eq=False)
class Lattice:
    log_probs: Floats  # frames x alphabet
    alphabet: Sequence[str]  # the blank comes first
    left: float  # the stretch of the page that the frames cover
    right: float

    @classmethod
    def of_text(
        cls, text: str, confidences: Sequence[float], left: float, right: float
    ) -> "Lattice":
        """For engines that give only text. Their doubt is spread evenly over the other symbols."""
        alphabet = list(dict.fromkeys(SYMBOLS + text))
        log_probs = np.full((2 * len(text) + 1, len(alphabet)), FLOOR, np.float32)
        log_probs[::2, BLANK] = 0
        for place, (character, confidence) in enumerate(zip(text, confidences, strict=True)):
            sure = min(max(confidence, 0.1), 1 - 1e-5)
            log_probs[2 * place + 1] = np.log((1 - sure) / (len(alphabet) - 1))
            log_probs[2 * place + 1, alphabet.index(character)] = np.log(sure)
        return cls(log_probs, alphabet, left, right)

    def x_at(self, frame: float) -> float:
        return self.left + (self.right - self.left) * frame / len(self.log_probs)

    def silent_before(self, frame: int) -> "Lattice":
        log_probs = self.log_probs.copy()
        log_probs[:frame] = FLOOR
        log_probs[:frame, BLANK] = 0
        return replace(self, log_probs=log_probs)

    @functools.cached_property
    def path(self) -> list[tuple[str, int]]:
        """The characters of the best path, each with its first frame."""
        labels = self.log_probs.argmax(1)
        frames = np.flatnonzero((np.diff(labels, prepend=-1) != 0) & (labels != BLANK))
        return [(self.alphabet[labels[frame]], frame) for frame in frames.tolist()]

    def best_path(self, start: int = 0, stop: float = math.inf) -> str:
        return "".join(character for character, frame in self.path if start <= frame < stop)

    def placed_marks(self, start: int, stop: int) -> list[tuple[str, int]]:
        """The best path's spaces and punctuation."""
        within = [placed for placed in self.path if start <= placed[1] < stop]
        return [placed for placed in within if symbol_of(placed[0]) == SPACE]

    def marks(self, start: int, stop: int) -> str:
        return "".join(mark for mark, _ in self.placed_marks(start, stop))

    @functools.cached_property
    def folded(self) -> Floats:
        """Probabilities, frames x SYMBOLS."""
        return np.asarray(self._cases.sum(1) / self._cases.sum((1, 2))[:, None])

    @functools.cached_property
    def capitals(self) -> Floats:
        """The share of each of those that is for a capital."""
        return np.asarray(self._cases[:, 1] / self._cases.sum(1))

    @functools.cached_property
    def _cases(self) -> Floats:
        merging = _merging(tuple(self.alphabet))
        merged = np.exp(np.maximum(self.log_probs, FLOOR)) @ merging + np.exp(FLOOR)
        return np.asarray(merged, np.float64).reshape(-1, 2, len(SYMBOLS))

    def character(self, frame: int, symbol: str) -> str:
        """The likeliest case and accent of `symbol` at this frame."""
        variants = self._variants[SYMBOLS.index(symbol)]
        if not len(variants):
            return symbol
        return self.alphabet[int(variants[self.log_probs[frame, variants].argmax()])]

    @functools.cached_property
    def _variants(self) -> list[Integers]:
        return _variants_of(tuple(self.alphabet))

    def pack(self) -> bytes:
        """Characters that are unlikely on every frame are left out."""
        kept = self.log_probs.max(0) > FLOOR
        kept[BLANK] = True
        steps = np.minimum(0.5 - self.log_probs[:, kept] * STEPS_PER_NAT, 255).astype(np.uint8)
        alphabet = [self.alphabet[label] for label in np.flatnonzero(kept).tolist()]
        packed = zlib.compress(steps.tobytes(), 1)
        return msgspec.msgpack.encode((alphabet, float(self.left), float(self.right), packed))

    @classmethod
    def unpack(cls, packed: bytes) -> "Lattice":
        alphabet, left, right, steps = msgspec.msgpack.decode(packed)
        table = np.frombuffer(zlib.decompress(steps), np.uint8).reshape(-1, len(alphabet))
        return cls(table / np.float32(-STEPS_PER_NAT), alphabet, left, right)


@dataclass(frozen=True)
class Span:
    """A stretch of a lattice's frames."""

    lattice: Lattice
    start: int
    stop: int

    @functools.cached_property
    def text(self) -> str:
        return self.lattice.best_path(self.start, self.stop).strip()

    @property
    def folded(self) -> Floats:
        return self.lattice.folded[self.start : self.stop]


def cut_out(span: Span) -> Lattice:
    return replace(span.lattice, log_probs=span.lattice.log_probs[span.start : span.stop])


def joined(parts: Sequence[Lattice]) -> Lattice:
    """End to end, with a space between. Engines that give only text differ in their alphabets."""
    space = Lattice.of_text(" ", [1], 0, 0)
    spaced = [each for part in parts for each in (space, part)][1:]
    alphabet = list(dict.fromkeys(character for part in spaced for character in part.alphabet))
    blocks = []
    for part in spaced:
        block = np.full((len(part.log_probs), len(alphabet)), FLOOR, np.float32)
        block[:, [alphabet.index(character) for character in part.alphabet]] = part.log_probs
        blocks.append(block)
    return Lattice(np.vstack(blocks), alphabet, parts[0].left, parts[-1].right)


def codes_of(symbols: str) -> Integers:
    return _CODES[np.frombuffer(symbols.encode("ascii"), np.uint8)]


@functools.cache
def symbol_of(character: str) -> int:
    """A letter that folds to no symbol of ours counts as punctuation, so it is kept as read."""
    return max(SYMBOLS.find(unaccented(character)[:1] or " "), SPACE)


def to_symbols(text: str) -> str:
    return " ".join("".join(SYMBOLS[symbol_of(character)] for character in text).split())


@functools.lru_cache(maxsize=64)
def _symbols_of(alphabet: tuple[str, ...]) -> Integers:
    return np.array([BLANK, *map(symbol_of, alphabet[1:])])


@functools.lru_cache(maxsize=64)
def _variants_of(alphabet: tuple[str, ...]) -> list[Integers]:
    """For each symbol, the characters that fold to it."""
    symbols = _symbols_of(alphabet)
    order, ends = symbols.argsort(kind="stable"), np.bincount(symbols, minlength=len(SYMBOLS))
    return [order[start:stop] for start, stop in pairwise([0, *ends.cumsum().tolist()])]


@functools.lru_cache(maxsize=8)
def _merging(alphabet: tuple[str, ...]) -> Floats:
    """From characters to small symbols, then capital ones."""
    upper = np.fromiter(map(str.isupper, alphabet), bool)
    merging = np.zeros((len(alphabet), 2 * len(SYMBOLS)), np.float32)
    merging[np.arange(len(alphabet)), _symbols_of(alphabet) + upper * len(SYMBOLS)] = 1
    return merging
