"""Pair two sequences in order, at least cost."""

from collections.abc import Callable, Sequence
from typing import TypeVar

Item = TypeVar("Item")


def align(
    first: Sequence[Item], second: Sequence[Item], cost: Callable[[Item | None, Item | None], int]
) -> list[tuple[Item | None, Item | None]]:
    """An item that is left unpaired stands beside None. Where costs tie, pairing wins."""
    skip_first = [cost(item, None) for item in first]
    skip_second = [cost(None, item) for item in second]
    best = {(0, 0): (0, 0, 0, 0)}  # cost, items left unpaired, and the step that led here
    for i in range(len(first) + 1):
        for j in range(len(second) + 1):
            steps = [(skip_first[i - 1], 1, 0)] if i else []
            steps += [(skip_second[j - 1], 0, 1)] if j else []
            steps += [(cost(first[i - 1], second[j - 1]), 1, 1)] if i and j else []
            if steps:
                best[i, j] = min(
                    (best[i - di, j - dj][0] + price, best[i - di, j - dj][1] + (di != dj), di, dj)
                    for price, di, dj in steps
                )
    pairs = []
    i, j = len(first), len(second)
    while i or j:
        _, _, di, dj = best[i, j]
        i, j = i - di, j - dj
        pairs.append((first[i] if di else None, second[j] if dj else None))
    return pairs[::-1]
