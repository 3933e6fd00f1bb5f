"""A given name's forms in other languages. They widen a search, and never change a value."""

import functools
from collections import defaultdict
from pathlib import Path

from archive.search.words import words_of

DECLENSIONS = {"us": ("i", "o", "um"), "a": ("ae", "am")}


def forms_of(word: str) -> set[str]:
    return _forms().get(word, set()) - {word}


@functools.cache
def _forms() -> dict[str, set[str]]:
    forms: dict[str, set[str]] = defaultdict(set)
    for line in Path(__file__).with_suffix(".txt").read_text("utf-8").splitlines():
        if not line.startswith("#"):
            names = words_of(line)
            group = {*names, *(case for name in names for case in _declined(name))}
            for name in group:
                forms[name] |= group
    return forms


def _declined(name: str) -> list[str]:
    """Parents are named in the genitive, and the baptised in the accusative."""
    return [
        name.removesuffix(ending) + case
        for ending, cases in DECLENSIONS.items()
        if name.endswith(ending)
        for case in cases
    ]
