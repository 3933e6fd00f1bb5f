"""A share that remembers its counts, so that pages and fields can be pooled."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Rate:
    count: int = 0
    total: int = 0

    def __add__(self, other: "Rate") -> "Rate":
        return Rate(self.count + other.count, self.total + other.total)

    @property
    def percent(self) -> float | None:
        return 100 * self.count / self.total if self.total else None
