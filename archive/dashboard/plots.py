"""The geometry of the plots that templates/plots/ draws.

Places are in per cent of the plot's area, so that it fits any screen and its text keeps its size.
"""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from archive.review.numbers import figure

MOST_STEPS = 4


@dataclass(frozen=True)
class Tick:
    place: float
    label: str


@dataclass(frozen=True)
class Axis:
    """From zero."""

    end: float
    ticks: Sequence[Tick]

    @classmethod
    def up_to(
        cls, most: float, label: Callable[[float], str] = figure, least_step: float = 1
    ) -> "Axis":
        """It ends on a round number."""
        rough = max(most / MOST_STEPS, least_step)
        unit = 10 ** math.floor(math.log10(rough))
        step = next(unit * times for times in (1, 2, 5, 10) if unit * times >= rough)
        steps = max(1, math.ceil(round(most / step, 9)))
        ticks = [Tick(round(100 * n / steps, 2), label(n * step)) for n in range(steps + 1)]
        return cls(steps * step, ticks)

    def place(self, value: float) -> float:
        return round(100 * min(value / self.end, 1), 2)

    @property
    def downwards(self) -> list[Tick]:
        """Its ticks as measured from the top, which is how a screen measures."""
        return [Tick(round(100 - tick.place, 2), tick.label) for tick in self.ticks]


@dataclass(frozen=True)
class Series:
    label: str
    tone: str
    points: str


@dataclass(frozen=True)
class Chart:
    x: Axis
    y: Axis
    series: Sequence[Series]


@dataclass(frozen=True)
class Bar:
    label: str
    text: str  # its figure, in words that stand without the plot
    value: float | None
    tone: str = "plain"
    between: tuple[float, float] | None = None  # an interval, drawn in place of the bar


@dataclass(frozen=True)
class PlacedBar:
    bar: Bar
    value: float | None
    between: Sequence[float]


@dataclass(frozen=True)
class Bars:
    axis: Axis
    rows: Sequence[PlacedBar]
    rule: float | None  # a line across them all


def point(x: Axis, y: Axis, across: float, up: float) -> tuple[float, float]:
    return x.place(across), round(100 - y.place(up), 2)


def line(x: Axis, y: Axis, points: Iterable[tuple[float, float]]) -> str:
    return " ".join("{},{}".format(*point(x, y, *each)) for each in points)


def bars(rows: Sequence[Bar], axis: Axis | None = None, rule: float | None = None) -> Bars:
    """With no axis, the longest fills the width."""
    axis = axis or Axis(max((row.value or 0 for row in rows), default=0) or 1, ())
    placed = [
        PlacedBar(
            row,
            None if row.value is None else axis.place(row.value),
            [axis.place(end) for end in row.between or ()],
        )
        for row in rows
    ]
    return Bars(axis, placed, None if rule is None else axis.place(rule))
