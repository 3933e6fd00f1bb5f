"""Texts as the index has them."""

import re
from itertools import pairwise

import jellyfish

from archive.models.search import LONGEST_TERM
from recognition.text import fold

LONGEST_PARTICLE = 3


def words_of(text: str) -> list[str]:
    """`Sm?th` is one word, a letter short."""
    return [word[:LONGEST_TERM] for word in fold(re.sub(r"[?_]", "", text)).split()]


def run_together(words: list[str]) -> str:
    return "".join(words)[:LONGEST_TERM]


def terms_of(text: str, whole: bool) -> set[str]:
    """Le Gall is also found as Legall. With `whole`, so are all the words run together."""
    words = words_of(text)
    joins = [[a, b] for a, b in pairwise(words) if len(a) <= LONGEST_PARTICLE]
    return {*words, *map(run_together, [*joins, words] if whole else joins)} - {""}


def years_of(text: str) -> set[str]:
    return set(re.findall(r"\b[12][0-9]{3}\b", text))


def sound_of(word: str) -> str:
    return jellyfish.metaphone(word)[:LONGEST_TERM]
