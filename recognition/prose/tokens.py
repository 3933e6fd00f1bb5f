"""The words of a page, each with its own stretch of the lattice."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby, pairwise

from recognition.handwriting.lattice import SPACE, Lattice, Span, cut_out, joined, to_symbols
from recognition.handwriting.words import LEAD, TRAIL
from recognition.results import Box, Line, LineReading, Word


@dataclass(frozen=True, eq=False)
class Token:
    word: Word
    line: Line
    span: Span

    @property
    def box(self) -> Box:
        return self.word.box

    @cached_property
    def symbols(self) -> str:
        return to_symbols(self.word.text)


def tokens_of(line: Line, reading: LineReading) -> list[Token]:
    if not reading.words:
        return []
    lattice = Lattice.unpack(reading.lattice)
    cuts = [_cut(lattice, *pair, line.size) for pair in pairwise(reading.words)]
    bounds = pairwise([0, *cuts, len(lattice.log_probs)])
    return [
        Token(word, line, Span(lattice, start, max(stop, start + 1)))
        for word, (start, stop) in zip(reading.words, bounds, strict=True)
    ]


def page_tokens(lines: Sequence[Line], readings: Sequence[LineReading]) -> list[Token]:
    return [token for pair in zip(lines, readings, strict=True) for token in tokens_of(*pair)]


def _cut(lattice: Lattice, before: Word, after: Word, size: float) -> int:
    """The likeliest space between one word's last letter and the next one's first."""
    frames = len(lattice.log_probs)
    ends = before.box.right - TRAIL * size, after.box.x + LEAD * size
    start, stop = (
        round((x - lattice.left) / (lattice.right - lattice.left) * frames) for x in ends
    )
    start = min(max(start, 0), frames - 1)
    return start + int(lattice.folded[start : max(stop, start + 1), SPACE].argmax())


def span_of(tokens: Sequence[Token]) -> Span:
    """Words that follow one another, as one stretch even where they turn a line."""
    lines = (list(own) for _, own in groupby(tokens, lambda token: token.line))
    spans = [Span(own[0].span.lattice, own[0].span.start, own[-1].span.stop) for own in lines]
    if len(spans) == 1:
        return spans[0]
    lattice = joined([cut_out(span) for span in spans])
    return Span(lattice, 0, len(lattice.log_probs))


def text_of(tokens: Sequence[Token]) -> str:
    return " ".join(token.word.text for token in tokens)


def box_of(tokens: Sequence[Token]) -> Box:
    return Box.around(token.box for token in tokens)
