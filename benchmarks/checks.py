"""A figure beside its limit and its goal."""

from collections.abc import Iterable
from dataclasses import dataclass


@dataclass(frozen=True)
class Check:
    name: str
    figure: float | None
    limit: float | None  # None for a figure that is only reported
    goal: float | None = None
    at_least: bool = False

    @property
    def met(self) -> bool:
        if self.figure is None or self.limit is None:
            return self.figure is not None
        return self.figure >= self.limit if self.at_least else self.figure <= self.limit


def as_table(checks: Iterable[Check]) -> list[str]:
    checks = list(checks)
    width = max([58, *(len(check.name) for check in checks)])
    return [f"{'':{width}}{'figure':>8}{'limit':>8}{'goal':>8}"] + [
        f"{c.name:{width}}{numbers(8, c.figure, c.limit, c.goal)}{'' if c.met else '  MISSED'}"
        for c in checks
    ]


def numbers(width: int, *figures: float | None) -> str:
    return "".join(("-" if n is None else f"{n:.1f}").rjust(width) for n in figures)
