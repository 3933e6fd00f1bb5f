"""Ages as clerks write them, in GEDCOM's years, months, weeks and days."""

import re
from dataclasses import dataclass
from itertools import groupby

from archive.exports.documents.gedcom.words import AGE_UNITS
from recognition.entities.numerals import number_in_words
from recognition.text import unaccented

_PARTS_OF_A_YEAR = {12: "m", 52: "w", 365: "d"}
_FRACTION = re.compile(r"(?:([0-9]{1,3}) )?([0-9]{1,3}) ?[/⁄] ?([0-9]{1,3})")


@dataclass(frozen=True)
class Age:
    value: str  # such as `2y 3m`; empty where what is written is no exact age
    written: str


def age_of(written: str, months: str = "") -> Age | None:
    """`months` is from a column of their own."""
    text = unaccented(re.sub("(?<=[0-9])(?=[¼½¾])", " ", written)).strip()
    counts = _in_fractions(text) or _in_units(text)
    if months.isdecimal() and (not text or list(counts) == ["y"]):
        counts["m"] = int(months[:3])
    value = " ".join(f"{counts[unit]}{unit}" for unit in "ymwd" if unit in counts)
    return Age(value, written) if value or written else None


def _in_fractions(text: str) -> dict[str, int]:
    """Enumerators write three months as 3/12."""
    if not (found := _FRACTION.fullmatch(text)):
        return {}
    years, parts, whole = int(found[1] or 0), int(found[2]), int(found[3])
    if whole in (2, 3, 4):
        parts, whole = parts * 12 // whole, 12
    if whole not in _PARTS_OF_A_YEAR:
        return {}
    return ({"y": years} if years else {}) | {_PARTS_OF_A_YEAR[whole]: parts}


def _in_units(text: str) -> dict[str, int]:
    """Any word that is neither a number nor a unit, such as “about”, leaves it unknown."""
    if re.search(r"[^a-z0-9 ,.-]", text):
        return {}
    tokens = re.findall(r"[0-9]+|[a-z]+", text)
    runs = [list(run) for _, run in groupby(tokens, AGE_UNITS.__contains__)]
    if len(runs) == 1:
        runs.append(["y"])
    numbers = [_number(run) for run in runs[::2]]
    units = [AGE_UNITS.get(run[0], "") for run in runs[1::2]]
    counts = {u: n for u, n in zip(units, numbers, strict=False) if u and n is not None}
    return counts if len(counts) == len(numbers) else {}


def _number(words: list[str]) -> int | None:
    words = words[1:] if words[0] in ("and", "et") else words
    if len(words) == 1 and words[0].isdecimal():
        return int(words[0]) if len(words[0]) <= 3 else None
    return number_in_words(words)
