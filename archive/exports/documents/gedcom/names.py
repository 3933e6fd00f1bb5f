"""Names in their parts. The words and their spelling stay as they are written."""

import re
from dataclasses import dataclass

from archive.exports.documents.gedcom.words import PARTICLES, SUFFIXES
from recognition.text import fold


@dataclass(frozen=True)
class Name:
    given: str
    surname: str = ""
    suffix: str = ""


def split_name(whole: str, language: str) -> Name:
    """Where nothing shows which words are the surname, all of them are left as given names."""
    words = whole.split()
    suffix = words.pop() if len(words) > 2 and fold(words[-1]) in SUFFIXES else ""
    before, comma, after = " ".join(words).rstrip(",").partition(",")
    if comma:
        return Name(after.strip(), before.strip(), suffix)
    words = before.split()
    capitals = [word for word in words if word.isupper() and re.search(r"[^\W\d]{2}", word)]
    if capitals and any(word != word.upper() for word in words):
        start, stop = _with_particles(words, words.index(capitals[0])), _after(words, capitals[-1])
    elif len(words) == 2 or len(words) > 2 and language != "es":  # Spanish may have two surnames
        start, stop = _with_particles(words, len(words) - 1), len(words)
    else:
        return Name(before, "", suffix)
    return Name(" ".join(words[:start] + words[stop:]), " ".join(words[start:stop]), suffix)


def _with_particles(words: list[str], start: int) -> int:
    while start and fold(words[start - 1]) in PARTICLES:
        start -= 1
    return start


def _after(words: list[str], word: str) -> int:
    return len(words) - words[::-1].index(word)
