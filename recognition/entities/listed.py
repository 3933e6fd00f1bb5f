"""The lists that ship with the package: places, counties, relationships and occupations.

A line of `lists/LANGUAGE.NAME.txt` is a weight, then either `Standard = Spelling | Spelling` or
`Value | Value`. A spelling that is listed under two standards is ambiguous, and stands for itself.
A line `[Name]` starts a region, whose entries tend to come together on a page; `[]` ends it.
"""

import functools
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

FOLDER = Path(__file__).with_name("lists")
OTHER_SPELLINGS = 0.5  # their weight together, against the standard spelling's


@dataclass(frozen=True)
class Entry:
    standard: str
    weight: float  # a rough relative frequency
    region: str = ""


@functools.cache
def listed(language: str, name: str) -> dict[str, Entry]:
    """By spelling, as a clerk would write it. An unknown list is empty."""
    meanings = defaultdict(list)
    for spelling, entry in spellings(language, name):
        meanings[spelling].append(entry)
    return {
        spelling: entries[0]
        if len(entries) == 1
        else Entry(spelling, sum(entry.weight for entry in entries))
        for spelling, entries in meanings.items()
    }


def spellings(language: str, name: str) -> Iterator[tuple[str, Entry]]:
    """Each spelling with each of its meanings, in the file's order."""
    path = FOLDER / f"{language}.{name}.txt"
    region = ""
    for line in path.read_text("utf-8").splitlines() if path.exists() else ():
        if not line or line.startswith("#"):
            continue
        if line.startswith("["):
            region = line.strip("[]")
            continue
        weight, _, rest = line.partition(" ")
        values, _, others = rest.partition(" = ")
        for value in values.split(" | "):
            yield value, Entry(value, float(weight), region)
        for other in others.split(" | ") if others else ():
            share = OTHER_SPELLINGS / (others.count("|") + 1)
            yield other, Entry(values, share * float(weight), region)
