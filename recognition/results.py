"""The plain, frozen data that passes between the stages. Pixels are the upright page's."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TypeVar

import msgspec

Point = tuple[float, float]
ABOVE_BASELINE = 0.68  # share of a line's size that lies above its baseline


@dataclass(frozen=True)
class Box:
    x: int
    y: int
    w: int
    h: int

    @classmethod
    def between(cls, left: float, top: float, right: float, bottom: float) -> "Box":
        x, y = max(0, round(left)), max(0, round(top))
        return cls(x, y, max(1, round(right) - x), max(1, round(bottom) - y))

    @classmethod
    def around(cls, boxes: Iterable["Box"]) -> "Box":
        lefts, tops, rights, bottoms = zip(
            *((b.x, b.y, b.right, b.bottom) for b in boxes), strict=True
        )
        return cls.between(min(lefts), min(tops), max(rights), max(bottoms))

    @property
    def right(self) -> int:
        return self.x + self.w

    @property
    def bottom(self) -> int:
        return self.y + self.h

    @property
    def area(self) -> int:
        return self.w * self.h

    @property
    def middle(self) -> Point:
        return self.x + self.w / 2, self.y + self.h / 2

    def holds(self, x: float, y: float) -> bool:
        return self.x <= x <= self.right and self.y <= y <= self.bottom

    def shared_width(self, other: "Box") -> int:
        return max(0, min(self.right, other.right) - max(self.x, other.x))

    def shared_area(self, other: "Box") -> int:
        down = max(0, min(self.bottom, other.bottom) - max(self.y, other.y))
        return self.shared_width(other) * down

    def gap_to(self, other: "Box") -> float:
        """Between their nearest points."""
        across = max(self.x - other.right, other.x - self.right, 0)
        return math.hypot(across, max(self.y - other.bottom, other.y - self.bottom, 0))


@dataclass(frozen=True)
class Line:
    baseline: tuple[Point, ...]  # left to right
    size: float  # from the top of the capitals to the foot of the descenders
    box: Box
    careful: bool = False  # it is worth reading several times over, as a name or a date is

    def box_between(self, left: float, right: float) -> Box:
        """The part of the line's box between two x, as high as the line is there."""
        right = min(right, self.box.right)
        left = min(max(left, self.box.x), right - 1)
        ys = [y for x, y in self.baseline if left <= x <= right]
        ys = ys or [min(self.baseline, key=lambda point: abs(point[0] - left))[1]]
        top = max(min(ys) - ABOVE_BASELINE * self.size, self.box.y)
        bottom = min(max(ys) + (1 - ABOVE_BASELINE) * self.size, self.box.bottom)
        return Box.between(left, min(top, bottom - 1), right, bottom)


@dataclass(frozen=True)
class Rule:
    """A vertical ruled line."""

    top: Point
    bottom: Point

    def x_at(self, y: float) -> float:
        (x0, y0), (x1, y1) = self.top, self.bottom
        return x0 + (x1 - x0) * (y - y0) / (y1 - y0)


@dataclass(frozen=True)
class Tier:
    """The room for one line of writing in a tall cell."""

    box: Box
    lines: tuple[int, ...]  # their places in Layout.lines; a second may be squeezed in
    marked: float


@dataclass(frozen=True)
class Cell:
    box: Box
    line: int | None  # its place in Layout.lines, if anything may be written there
    marked: float = 0  # in a grid or a tick column, the chance that it holds ink
    tiers: tuple[Tier, ...] = ()  # a tall cell has these, from the top, and no `line`

    @property
    def lines(self) -> tuple[int, ...]:
        """From top to bottom."""
        if self.line is not None:
            return (self.line,)
        return tuple(line for tier in self.tiers for line in tier.lines)

    def part(self, tiers: Iterable[int]) -> "Cell":
        """What it has in these tiers. A cell of one line is whole."""
        if not self.tiers:
            return self
        own = tuple(self.tiers[tier] for tier in tiers)
        return Cell(Box.around(t.box for t in own), None, max(t.marked for t in own), own)


@dataclass(frozen=True)
class Row:
    cells: tuple[Cell, ...]  # one for each of the template's columns
    table: int  # a spread has two
    ruled: bool = False  # it is cut from the printed grid, and may be empty
    struck: bool = False
    across: int | None = None  # the line that is written across it, whatever the columns


def lines_in(rows: Iterable[Row]) -> set[int]:
    return {line for row in rows for cell in row.cells for line in cell.lines}


@dataclass(frozen=True)
class Entry:
    """What is filled in at one spot of a form or of a table's heading."""

    field: str
    box: Box
    lines: tuple[Line, ...] = ()  # its stretches of writing, without the print; none if it is blank
    form: int = 0  # a page may hold several
    certainty: float = 1  # that this is the field's place


@dataclass(frozen=True)
class Stray:
    """Writing in or around a table that none of its rows holds. It may be print or a tally."""

    box: Box
    lines: tuple[Line, ...]
    row: Row | None = None  # if it lies under the columns; its cells point into `lines`
    turns: int = 0  # `lines` are those of the page after this many more quarter turns


@dataclass(frozen=True)
class Layout:
    width: int
    height: int
    turns: int = 0  # quarter turns anticlockwise that put the scan upright
    negative: bool = False
    lines: tuple[Line, ...] = ()  # in reading order
    rules: tuple[Rule, ...] = ()
    rows: tuple[Row, ...] = ()  # in reading order
    body: tuple[Point, ...] = ()  # a ruled table's corners, clockwise from the top left
    entries: tuple[Entry, ...] = ()
    strays: tuple[Stray, ...] = ()


@dataclass(frozen=True)
class Word:
    text: str
    confidence: float
    box: Box


@dataclass(frozen=True)
class LineReading:
    words: tuple[Word, ...]
    confidence: float
    lattice: bytes = b""  # see handwriting.lattice

    @property
    def text(self) -> str:
        return " ".join(word.text for word in self.words)


@dataclass(frozen=True)
class PageReading:
    model_version: str
    lines: tuple[LineReading, ...]  # one for each of Layout.lines; a stain has no words
    entries: tuple[bytes, ...] = ()  # a lattice for each of Layout.entries; empty if it is blank
    strays: tuple[tuple[LineReading, ...], ...] = ()  # the lines of each of Layout.strays


@dataclass(frozen=True)
class FieldReading:
    written: str
    standard: str
    confidence: float  # that `standard` is right
    box: Box
    alternatives: tuple[str, ...] = ()
    ditto: bool = False  # `standard` was carried down from the record above
    accepted: bool = False  # the model has the evidence to let it pass unseen
    signals: tuple[float, ...] = ()  # what a calibration judges it by; with none, a person must


@dataclass(frozen=True)
class TaggedWord:
    text: str
    box: Box
    category: str = ""
    person: str = ""

    def latest(self, corrections: Iterable["TaggedWord"]) -> "TaggedWord | None":
        """The first of them that is of this word, though it may have been read otherwise."""
        x, y = self.box.middle
        near = (each for each in corrections if each.box.x <= x <= each.box.right)
        return next((each for each in near if abs(each.box.middle[1] - y) < self.box.h / 4), None)


@dataclass(frozen=True)
class Record:
    fields: dict[str, FieldReading]  # by field id, for every field that is switched on
    box: Box
    unexplained: bool = False  # writing that does not read as a record, or is out of place
    words: tuple[TaggedWord, ...] = ()  # an act's text
    unopened: bool = False  # it does not start as an act does, so it may be the end of another
    unclosed: bool = False  # nor end as one, so it may go on over the page


@dataclass(frozen=True)
class PageResult:
    layout: Layout
    reading: PageReading
    records: tuple[Record, ...] = ()


Stored = TypeVar("Stored", Layout, PageReading)


def pack(result: Layout | PageReading) -> bytes:
    return msgspec.msgpack.encode(result)


def unpack(kind: type[Stored], packed: bytes) -> Stored:
    return msgspec.msgpack.decode(packed, type=kind)
