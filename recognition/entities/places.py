"""Places, spelt out where that is certain."""

import functools
import re

from recognition.entities.listed import spellings
from recognition.text import fold


def standard_place(written: str, language: str, list_name: str = "places") -> str:
    """Only the whole, or what follows the last comma: `Penn, Ohio` is a township called Penn."""
    known = _certain(language, list_name)
    within, comma, region = written.rpartition(",")
    if whole := known.get(_key(written)):
        return whole
    if comma and (wider := known.get(_key(region))):
        return f"{within.strip()}, {wider}"
    return written


@functools.cache
def _certain(language: str, list_name: str) -> dict[str, str]:
    meanings: dict[str, set[str]] = {}
    for spelling, entry in spellings(language, list_name):
        meanings.setdefault(_key(spelling), set()).add(entry.standard)
    return {key: found.pop() for key, found in meanings.items() if len(found) == 1}


def _key(place: str) -> str:
    """A partly readable place matches nothing."""
    return "" if re.search(r"[?_]", place) else fold(place).replace(" ", "")
