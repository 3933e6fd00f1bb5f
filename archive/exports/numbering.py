"""Gaps and repeats in a register's numbers, which betray a page or an act that was missed."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

LATEST_RESTART = 3  # numbers start again each year, and the first may be the ones missing
SIDES = {"r": "r", "recto": "r", "v": "v", "verso": "v"}
_IN_FOLIO = re.compile(r"([0-9]{1,9})\s?([^\W\d]*)")
_IN_NAME = re.compile(r"(?<![0-9])([0-9]{1,9})([^0-9]*)\Z")


@dataclass(frozen=True)
class Numbered:
    number: int
    suffix: str  # such as v, or bis
    page_id: int


@dataclass(frozen=True)
class Break:
    first: str
    last: str
    repeated: bool  # or else missing
    page_id: int  # where to look


def in_folios(folios: Iterable[tuple[int, str]]) -> list[Break]:
    """By page id. An opening has two, such as 12v–13r. Act numbers are written in the same way."""
    found = [
        Numbered(int(number), _suffix(suffix), page)
        for page, folio in folios
        for number, suffix in _IN_FOLIO.findall(folio)
    ]
    return [each for series in _restarting(found) for each in _breaks(series)]


def in_names(names: Iterable[tuple[int, str]]) -> list[Break]:
    """Names that differ only from their last number on are a series, if they mostly count."""
    by_stem = defaultdict(list)
    for page, name in names:
        if match := _IN_NAME.search(name):
            by_stem[name[: match.start()]].append(Numbered(int(match[1]), _suffix(match[2]), page))
    return [each for series in by_stem.values() if _counts(series) for each in _breaks(series)]


def _suffix(text: str) -> str:
    text = text.lower().strip(" _-.°º")
    return SIDES.get(text, text)


def _counts(series: Sequence[Numbered]) -> bool:
    """A camera's time stamps do not."""
    steps = [after - before for before, after in pairwise(sorted({n.number for n in series}))]
    return 2 * sum(step <= 2 for step in steps) >= len(steps)


def _restarting(numbers: Sequence[Numbered]) -> Iterator[list[Numbered]]:
    series: list[Numbered] = []
    for each, following in zip(numbers, [*numbers[1:], None], strict=False):
        drops = series and each.number <= LATEST_RESTART and 2 * each.number < series[-1].number
        if drops and not (following and following.number > series[-1].number):
            yield series
            series = []
        series.append(each)
    yield series


def _breaks(series: Sequence[Numbered]) -> Iterator[Break]:
    seen = set()
    for each in series:
        if (label := f"{each.number}{each.suffix}") in seen:
            yield Break(label, label, True, each.page_id)
        seen.add(label)
    sides = ("r", "v") if {"r", "v"} <= {each.suffix for each in series} else ("",)
    places = {
        each.number * len(sides) + n: each.page_id
        for each in series
        for n, side in enumerate(sides)
        if each.suffix == side or each.suffix not in sides
    }
    for before, after in pairwise(sorted(places)):
        if after > before + 1:
            ends = (divmod(place, len(sides)) for place in (before + 1, after - 1))
            first, last = (f"{number}{sides[side]}" for number, side in ends)
            yield Break(first, last, False, places[after])
