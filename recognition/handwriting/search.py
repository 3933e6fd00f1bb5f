"""Beam search for the likeliest readings of a stretch of lattice, given a lexicon."""

import math
from dataclasses import dataclass

import numpy as np

from recognition.arrays import Floats
from recognition.handwriting.lattice import BLANK, SPACE, SYMBOLS, Lattice
from recognition.handwriting.lexicon import Lexicon


@dataclass(frozen=True)
class Effort:
    beam: int
    faintest: float  # a reading this much less likely than the best is dropped


QUICK = Effort(beam=8, faintest=4e-3)
THOROUGH = Effort(beam=20, faintest=4e-4)
WRONG_CASE = 0.85  # what a name loses for a small first letter, or a capital further on
Option = tuple[float, str, float]  # a symbol's chance, the symbol, and the chance of its capital


@dataclass(frozen=True)
class Candidate:
    symbols: str
    frames: tuple[int, ...]  # where each symbol is
    score: float  # log probability by the reader, plus the lexicon's score


def search(
    lattice: Lattice, start: int, stop: int, lexicon: Lexicon, effort: Effort
) -> list[Candidate]:
    """Best first. There is always at least one."""
    # For each text: its probability ending in a blank, and ending in its last symbol.
    beam = {"": [1.0, 0.0]}
    frames: dict[str, tuple[int, ...]] = {"": ()}
    scale, step, capitalised = 0.0, lexicon.step, lexicon.trust.names
    for frame, blank, options in _frames(lattice, start, stop, effort.faintest):
        grown = {text: [(closed + open_) * blank, 0.0] for text, (closed, open_) in beam.items()}
        for text, (closed, open_) in beam.items() if options else ():
            last, word, mass = text[-1:] or " ", text[text.rfind(" ") + 1 :], closed + open_
            for chance, symbol, initial in options:
                if mass * chance < effort.faintest:
                    break
                if symbol == last == " ":
                    grown[text][0] += mass * chance
                    continue
                if symbol == last:
                    grown[text][1] += open_ * chance
                gain = (closed if symbol == last else mass) * chance * step(word + symbol)
                if capitalised and symbol != " ":
                    gain *= 1 - WRONG_CASE * (initial if word else 1 - initial)
                longer = text + symbol
                if longer not in grown:
                    grown[longer] = [0.0, gain]
                    frames[longer] = (*frames[text], frame)
                else:
                    if gain > sum(grown[longer]):
                        frames[longer] = (*frames[text], frame)
                    grown[longer][1] += gain
        kept = sorted([(a + b, text) for text, (a, b) in grown.items()], reverse=True)[
            : effort.beam
        ]
        top = kept[0][0]
        scale += math.log(top)
        least = top * effort.faintest
        beam = {
            text: [grown[text][0] / top, grown[text][1] / top]
            for mass, text in kept
            if mass > least
        }
    totals: dict[str, float] = {}
    places: dict[str, tuple[int, ...]] = {}
    for text, ends in beam.items():
        word, whole = text[text.rfind(" ") + 1 :], text.rstrip()
        totals[whole] = totals.get(whole, 0) + sum(ends) * (step(word + " ") if word else 1)
        places.setdefault(whole, frames[text][: len(whole)])
    found = [
        Candidate(text, places[text], scale + math.log(total)) for text, total in totals.items()
    ]
    return sorted(found, key=lambda candidate: -candidate.score)


def _frames(
    lattice: Lattice, start: int, stop: int, faintest: float
) -> list[tuple[int, float, list[Option]]]:
    """Each frame's chance of a blank and its symbols worth trying. Runs of blanks count once."""
    window = lattice.folded[start:stop]
    options: list[list[Option]] = [[] for _ in window]
    rows, symbols = np.nonzero(window[:, SPACE:] > faintest)
    chances = window[rows, symbols + SPACE]
    capitals = lattice.capitals[start + rows, symbols + SPACE]
    found = zip(chances.tolist(), rows.tolist(), symbols.tolist(), capitals.tolist(), strict=True)
    for chance, row, symbol, capital in sorted(found, reverse=True):
        options[row].append((chance, SYMBOLS[symbol + SPACE], capital))
    return [
        (start + row, blank, options[row])
        for row, blank in enumerate(window[:, BLANK].tolist())
        if options[row] or (row and options[row - 1])
    ]


def shares(scores: list[float] | Floats) -> Floats:
    """Log scores as probabilities that sum to one."""
    weights = np.exp(np.subtract(scores, np.max(scores)))
    return np.asarray(weights / weights.sum())


def spelt_out(lattice: Lattice, candidate: Candidate) -> str:
    """With the case, the accents and the inner punctuation that the reader saw."""
    letters = []
    for place, (symbol, frame) in enumerate(zip(candidate.symbols, candidate.frames, strict=True)):
        if symbol == " ":
            between = lattice.marks(candidate.frames[place - 1] + 1, candidate.frames[place + 1])
            letters.append(between or " ")
        else:
            letters.append(lattice.character(frame, symbol))
    return "".join(letters)
