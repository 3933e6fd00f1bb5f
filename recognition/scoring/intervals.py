"""An error rate from a random sample, with an interval that allows for errors clustering."""

import math
from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

Z = 1.96
ROUNDING = 1e-6  # pages that differ by less do not differ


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


class Sums(NamedTuple):
    """All that an estimate needs. Those of different pages can be added together."""

    samples: float = 0
    pages: float = 0
    size: float = 0
    errors: float = 0
    precision: float = 0
    # Products of a page's weighted errors and its weighted size.
    errors_squared: float = 0
    errors_by_size: float = 0
    size_squared: float = 0


def sums_of(samples: Sequence[Drawn]) -> Sums:
    errors: dict[Hashable, float] = defaultdict(float)
    sizes: dict[Hashable, float] = defaultdict(float)
    for each in samples:
        errors[each.cluster] += each.errors / each.chance
        sizes[each.cluster] += each.size / each.chance
    return Sums(
        samples=len(samples),
        pages=len(sizes),
        size=sum(sizes.values()),
        errors=sum(errors.values()),
        precision=sum(each.size / each.chance**2 for each in samples),
        errors_squared=sum(own**2 for own in errors.values()),
        errors_by_size=sum(errors[page] * sizes[page] for page in sizes),
        size_squared=sum(own**2 for own in sizes.values()),
    )


def estimate(samples: Sequence[Drawn]) -> Interval | None:
    return from_sums(sums_of(samples))


def from_sums(sums: Sums) -> Interval | None:
    """A weighted ratio, and Wilson's interval for as many plain samples as would be as precise."""
    whole, pages = sums.size, sums.pages
    if not whole:
        return None
    rate, worth = min(1, sums.errors / whole), whole**2 / sums.precision
    spread = sums.errors_squared - 2 * rate * sums.errors_by_size + rate**2 * sums.size_squared
    if pages > 1 and spread > ROUNDING * sums.errors_squared:
        variance = spread / whole**2 * pages / (pages - 1)
        # The variance is itself measured on few pages, which widens it about as Student's t does.
        worth = min(worth, rate * (1 - rate) / variance / (1 + 1.6 / (pages - 1)) ** 2) or 1
    return Interval(rate, *_wilson(rate, worth), round(sums.samples))


def _wilson(rate: float, count: float) -> tuple[float, float]:
    middle = rate + Z**2 / (2 * count)
    half = Z * math.sqrt(rate * (1 - rate) / count + Z**2 / (4 * count**2))
    scale = 1 + Z**2 / count
    return (max(0, (middle - half) / scale) if rate else 0), min(1, (middle + half) / scale)
