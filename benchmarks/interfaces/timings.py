"""A figure beside its budget."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Timing:
    name: str
    figure: float
    unit: str = "ms"
    budget: float | None = None
    at_least: bool = False

    @property
    def missed(self) -> bool:
        if self.budget is None:
            return False
        return self.figure < self.budget if self.at_least else self.figure > self.budget


def seconds(work: Callable[..., object], *arguments: object, **named: object) -> float:
    start = time.perf_counter()
    work(*arguments, **named)
    return time.perf_counter() - start


def p95(name: str, laps: Sequence[float], budget: float | None) -> Timing:
    return Timing(name, 1000 * float(np.percentile(laps, 95)), budget=budget)
