"""What differs from one clerk to the next: spelling, abbreviations, capitals and punctuation."""

import functools
import random

from recognition.tagging.tags import Example
from recognition.training.tagging.grammar import FOLDER

ELIDED = {"de": "d'", "que": "qu'"}
VOWELS = "aeiouéèAEIOUÉ"


def in_own_way(text: Example, language: str, rng: random.Random) -> Example:
    if language == "fr":
        text = _elided(text, rng)
    spellings = _spellings(language)
    old, bare = rng.choice([0, 0.05, 0.2, 0.6]), rng.choice([0, 0.5, 0.9, 1])
    lower, capital = rng.choice([0, 0.05, 0.3, 0.7]), rng.choice([0, 0.03, 0.1, 0.25])
    loud_surnames, unhyphenated = rng.random() < 0.1, rng.random() < 0.6
    words, tags = [], []
    for word, tag in zip(text.words, text.tags, strict=True):
        stem = word.rstrip(",;.")
        mark = word[len(stem) :][-1:] if rng.random() >= bare or not stem else ""
        if stem in spellings and rng.random() < old:
            stem = rng.choice(spellings[stem])
        if loud_surnames and tag and tag.category == "surname":
            stem = stem.upper()
        elif rng.random() < (lower if stem[:1].isupper() else capital):
            stem = stem[:1].swapcase() + stem[1:]
        parts = ((stem.replace("-", " ") if unhyphenated else stem) + mark).split()
        words += parts
        tags += [tag] * len(parts)
    return Example(words, tags)


def _elided(text: Example, rng: random.Random) -> Example:
    words: list[str] = []
    tags = list(text.tags[:0])
    for word, tag in zip(text.words, text.tags, strict=True):
        if words and words[-1] in ELIDED and word[0] in VOWELS and rng.random() < 0.7:
            word = ELIDED[words.pop()] + word
            tags.pop()
        words.append(word)
        tags.append(tag)
    return Example(words, tags)


@functools.cache
def _spellings(language: str) -> dict[str, list[str]]:
    """Each entry is `word=other=other`, with `_` for a space."""
    entries = (FOLDER / f"{language}.spellings").read_text("utf-8").split()
    split = (entry.replace("_", " ").split("=") for entry in entries)
    return {word: others for word, *others in split}
