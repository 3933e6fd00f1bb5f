"""An error rate from a random sample, with an interval that allows for errors clustering."""

import math
from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass

Z = 1.96


@dataclass(frozen=True)
class Drawn:
    cluster: Hashable  # its page
    chance: float  # of being drawn
    errors: float
    size: float = 1


@dataclass(frozen=True)
class Interval:
    """Shares, with 95% confidence."""

    rate: float
    low: float
    high: float
    samples: int


def estimate(samples: Sequence[Drawn]) -> Interval | None:
    """A weighted ratio, and Wilson's interval for as many plain samples as would be as precise."""
    whole = sum(each.size / each.chance for each in samples)
    if not whole:
        return None
    rate = min(1, sum(each.errors / each.chance for each in samples) / whole)
    worth = whole**2 / sum(each.size / each.chance**2 for each in samples)
    residuals: dict[Hashable, float] = defaultdict(float)
    for each in samples:
        residuals[each.cluster] += (each.errors - rate * each.size) / each.chance
    pages = len(residuals)
    if spread := sum(residual**2 for residual in residuals.values()) * (pages > 1):
        variance = spread / whole**2 * pages / (pages - 1)
        # The variance is itself measured on few pages, which widens it about as Student's t does.
        worth = min(worth, rate * (1 - rate) / variance / (1 + 1.6 / (pages - 1)) ** 2) or 1
    return Interval(rate, *_wilson(rate, worth), len(samples))


def _wilson(rate: float, count: float) -> tuple[float, float]:
    middle = rate + Z**2 / (2 * count)
    half = Z * math.sqrt(rate * (1 - rate) / count + Z**2 / (4 * count**2))
    scale = 1 + Z**2 / count
    return (max(0, (middle - half) / scale) if rate else 0), min(1, (middle + half) / scale)
