"""Macro-F1 over words, as the entity papers measure it."""

from collections import Counter
from collections.abc import Iterable, Sequence
from statistics import fmean

from recognition.tagging.tags import UNKNOWN, Tag

Tagged = Iterable[Sequence[Tag | None]]


def macro_f1(pairs: Iterable[tuple[str, str]]) -> float:
    """In percent, from each word's true and found label. The empty label is no class."""
    true: Counter[str] = Counter()
    found: Counter[str] = Counter()
    right: Counter[str] = Counter()
    for truth, guess in pairs:
        if truth != UNKNOWN:
            true[truth] += 1
            found[guess] += 1
            right[truth] += truth == guess
    classes = {*true, *found} - {""}
    return fmean([200 * right[c] / (true[c] + found[c]) for c in classes] or [100])


def tag_scores(truths: Tagged, guesses: Tagged) -> dict[str, float]:
    """For `category` and for `person`. What a truth leaves unknown is not scored."""
    texts = zip(truths, guesses, strict=True)
    pairs = [(a, b) for text in texts for a, b in zip(*text, strict=True) if a and b]
    return {
        "category": macro_f1((truth.category, guess.category) for truth, guess in pairs),
        "person": macro_f1((truth.person, guess.person) for truth, guess in pairs),
    }
