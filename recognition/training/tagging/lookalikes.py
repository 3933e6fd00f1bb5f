"""The lexicon's share of the mistakes: it makes real words of what it cannot read."""

import functools
import random
from collections.abc import Iterator

from rapidfuzz import process
from rapidfuzz.distance import Indel

from recognition.tagging.tags import Example
from recognition.text import unaccented
from recognition.training.tagging.urns import urns

COMMON = 3000  # words, and as many of each kind of name
RIVALS = 25


def mistaken(text: Example, language: str, share: float, rng: random.Random) -> Example:
    """With that share of its words taken for others that look like them."""
    words = list(text.words)
    for place, word in enumerate(words):
        if rng.random() < share and word.isalpha():
            words[place] = _cased(rng.choice(_rivals(unaccented(word), language)), word)
    return Example(words, text.tags)


def mended(text: Example, language: str, share: float, rng: random.Random) -> Example:
    """With that share of its misread words made real words again, and not always their own."""
    near = _neighbours(language)
    words = list(text.words)
    for place, word in enumerate(words):
        if len(word) > 3 and rng.random() < share:
            found = next(filter(None, map(near.get, _shortened(word.lower()))), word)
            words[place] = _cased(found, word)
    return Example(words, text.tags)


def _cased(word: str, like: str) -> str:
    return word.capitalize() if like[0].isupper() else word


@functools.cache
def _common(language: str) -> list[str]:
    kinds = reversed(urns(language).values())
    return list(dict.fromkeys(word.lower() for urn in kinds for word in urn.words[:COMMON]))


@functools.lru_cache(maxsize=20_000)
def _rivals(word: str, language: str) -> list[str]:
    found = process.extract(word, _common(language), scorer=Indel.distance, limit=RIVALS)
    return [rival for rival, _, _ in found]


@functools.cache
def _neighbours(language: str) -> dict[str, str]:
    """The commonest word within a letter of each key."""
    words = urns(language)["any_word"].words
    near = {key: word for word in reversed(words) for key in _shortened(word)}
    return near | {word: word for word in _common(language)}


def _shortened(word: str) -> Iterator[str]:
    yield word
    for place in range(len(word)):
        yield word[:place] + word[place + 1 :]
