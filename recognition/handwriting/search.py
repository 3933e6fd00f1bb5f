"""Beam search for the likeliest readings of stretches of lattice, given a lexicon.

All of a page's stretches are searched together, a frame at a time, so that NumPy does the work.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from recognition.arrays import Floats, Integers
from recognition.handwriting.lattice import BLANK, SPACE, SYMBOLS, Lattice, Span
from recognition.handwriting.lexicon import Lexicon, Starts


@dataclass(frozen=True)
class Effort:
    beam: int
    faintest: float  # a reading this much less likely than the best is dropped
    kept: int
    softness: float = 1  # an exponent, since the reader is surer than it should be


QUICK = Effort(beam=16, faintest=1e-3, kept=3, softness=0.85)
THOROUGH = Effort(beam=64, faintest=1e-4, kept=10, softness=0.8)
CLEAR, SHARPNESS = 0.99, 1.6  # a frame as sure as this is sharpened: what is clearly written stands
WRONG_CASE = 0.85  # what a name loses for a small first letter, or a capital further on
MIXER = 0x5851F42D4C957F2D  # of the hash that tells texts apart


@dataclass(frozen=True)
class Candidate:
    symbols: str
    frames: tuple[int, ...]  # where each symbol is
    score: float  # log probability by the reader, plus the lexicon's score


class _Beam(NamedTuple):
    """One place in each array for each text that is still in the running."""

    span: Integers
    text: Integers  # a hash
    last: Integers  # symbol
    step: Integers  # its last symbol's place in the trail
    closed: Floats  # its probability ending in a blank
    open: Floats  # and ending in its last symbol
    score: Floats  # the lexicon's, for its last word so far
    node: Integers  # these four are that word's `Starts`
    context: Integers
    length: Integers
    spelling: Floats

    def __call__(self, chosen: Integers) -> "_Beam":
        return _Beam(*(part[chosen] for part in self))


def search(spans: Sequence[Span], lexicon: Lexicon, effort: Effort) -> list[list[Candidate]]:
    """For each span, at least one candidate, best first."""
    if not spans:
        return []
    probs, capitals, frames, firsts, counts = _frames(spans, effort)
    numbers, (zeros, ones) = np.arange(len(spans)), np.mgrid[0:2, : len(spans)][0]
    beam = _Beam(
        numbers, (numbers + 1) * MIXER, ones * SPACE, zeros, ones * 1.0, zeros * 1.0, zeros * 1.0,
        *Starts.empty(len(spans)),
    )  # fmt: skip
    trail, steps = [np.array([[0], [BLANK], [0]])], 1  # the step before, the symbol, its frame
    scales, finished = np.zeros(len(spans)), []
    for time in range(counts.max()):
        rows = firsts[beam.span] + time
        longer, sources = _extensions(beam, probs[rows], lexicon, effort)
        if lexicon.trust.names:
            capital = capitals[rows[sources], longer.last]
            wrong = np.where(longer.length == 1, 1 - capital, capital) * (longer.last != SPACE)
            longer.open[:] *= 1 - WRONG_CASE * wrong
        trail.append(np.array([longer.step, longer.last, frames[rows[sources]]]))
        longer = longer._replace(step=steps + np.arange(len(sources)))
        steps += len(sources)
        beam = _pruned(_merged(_stayed(beam, probs, rows), longer), scales, effort)
        over = counts[beam.span] == time + 1
        if over.any():
            finished.append(beam(over))
            beam = beam(~over)
    ended = _Beam(*map(np.concatenate, zip(*finished, strict=True)))
    return _candidates(ended(_ranks(ended.span) < effort.kept), np.hstack(trail), scales)


def _frames(
    spans: Sequence[Span], effort: Effort
) -> tuple[Floats, Floats, Integers, Integers, Integers]:
    """The spans end to end. Runs of blanks count once, and a sure space closes each span."""
    closing = np.eye(len(SYMBOLS))[[SPACE]]
    probs = np.vstack([part for span in spans for part in (span.folded, closing)])
    cases = (span.lattice.capitals[span.start : span.stop] for span in spans)
    capitals = np.vstack([part for case in cases for part in (case, closing)])
    frames = np.concatenate([np.arange(len(span.folded) + 1) + span.start for span in spans])
    owners = np.repeat(np.arange(len(spans)), [len(span.folded) + 1 for span in spans])
    probs **= np.where(probs.max(1, keepdims=True) > CLEAR, SHARPNESS, effort.softness)
    probs /= probs.sum(1, keepdims=True)
    written = probs[:, SPACE:].max(1) > effort.faintest
    kept = written | np.roll(written, 1)
    counts = np.bincount(owners[kept])
    return probs[kept], capitals[kept], frames[kept], np.cumsum(counts) - counts, counts


def _stayed(beam: _Beam, probs: Floats, rows: Integers) -> _Beam:
    mass, again, spaced = beam.closed + beam.open, probs[rows, beam.last], beam.last == SPACE
    closed = mass * (probs[rows, BLANK] + again * spaced)
    return beam._replace(closed=closed, open=beam.open * again * ~spaced)


def _extensions(
    beam: _Beam, probs: Floats, lexicon: Lexicon, effort: Effort
) -> tuple[_Beam, Integers]:
    gains, each = (beam.closed + beam.open)[:, None] * probs, np.arange(len(probs))
    gains[each, beam.last] = beam.closed * probs[each, beam.last] * (beam.last != SPACE)
    gains[:, BLANK] = 0
    sources, symbols = np.nonzero(gains > effort.faintest)
    old, in_word = beam(sources), symbols != SPACE
    starts = lexicon.extended(Starts(*old[-4:]), symbols)
    scores = lexicon.scores(starts)
    chances = gains[sources, symbols] * np.exp(scores - old.score)
    text = (old.text + symbols) * MIXER
    word = (part * in_word for part in (scores, *starts))
    return _Beam(old.span, text, symbols, old.step, 0 * chances, chances, *word), sources


def _merged(beam: _Beam, longer: _Beam) -> _Beam:
    """A text that was there already takes the frames of its likelier way."""
    order = beam.text.argsort()
    twins = order[np.searchsorted(beam.text, longer.text, sorter=order) % len(order)]
    known = beam.text[twins] == longer.text
    twins, gains = twins[known], longer.open[known]
    better = gains > beam.closed[twins] + beam.open[twins]
    beam.step[twins[better]] = longer.step[known][better]
    beam.open[twins] += gains
    longer.open[known] = 0
    return _Beam(*map(np.concatenate, zip(beam, longer, strict=True)))


def _pruned(beam: _Beam, scales: Floats, effort: Effort) -> _Beam:
    """Sorted by span, best first, with each span's best scaled to one. Adds that to `scales`."""
    mass, tops = beam.closed + beam.open, np.zeros(len(scales))
    np.maximum.at(tops, beam.span, mass)
    mass /= tops[beam.span]
    kept = np.flatnonzero(mass > effort.faintest)
    kept = kept[np.argsort(2 * beam.span[kept] - mass[kept])]
    beam = beam(kept[_ranks(beam.span[kept]) < effort.beam])
    scales += np.log(tops + (tops == 0))
    return beam._replace(closed=beam.closed / tops[beam.span], open=beam.open / tops[beam.span])


def _ranks(spans: Integers) -> Integers:
    """Each one's place in its run."""
    places = np.arange(len(spans))
    return np.asarray(places - np.maximum.accumulate(places * (np.diff(spans, prepend=-1) != 0)))


def _candidates(ended: _Beam, trail: Integers, scales: Floats) -> list[list[Candidate]]:
    before, symbols, frames = trail
    steps = [before[ended.step]]  # past the closing space
    while steps[-1].any():
        steps.append(before[steps[-1]])
    paths = np.array(steps[::-1]).T
    letters = np.frombuffer(SYMBOLS.encode(), np.uint8)[symbols[paths]]
    scores = scales[ended.span] + np.log(ended.closed + ended.open)
    found: list[list[Candidate]] = [[] for _ in scales]
    for span, row, places, score in zip(
        ended.span.tolist(), letters, frames[paths].tolist(), scores.tolist(), strict=True
    ):
        text = row.tobytes().decode().lstrip("\0")
        found[span].append(Candidate(text, tuple(places[len(places) - len(text) :]), score))
    return found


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
