"""The indexed words that a typed word may stand for."""

import heapq
from dataclasses import dataclass
from enum import StrEnum

from rapidfuzz import process
from rapidfuzz.distance import OSA

from archive.models import Term
from archive.search.name_forms import forms_of
from archive.search.spellings import spellings
from archive.search.words import sound_of

LETTERS_A_SLIP, MOST_SLIPS = 3, 3
LEAST_LIKE_A_SOUND = 0.5  # phonetic codes alone bring together names that nobody would confuse
FORM_SCORE, SPELLING_SCORE = 0.9, 0.9
MOST_VARIANTS = 300


class How(StrEnum):
    SAME = "same"
    FORM = "form"
    SOUND = "sound"
    SPELLING = "spelling"


@dataclass(frozen=True)
class Variant:
    text: str
    how: How
    score: float


def variants_of(word: str, is_name: bool) -> dict[int, Variant]:
    """By term. Call `spellings.update` first."""
    slips = _slips_allowed(word)
    found = {text: _spelt(word, text) for text in spellings.near(word, slips)}
    if slips and (sound := sound_of(word)):
        for text in Term.objects.filter(sound=sound).values_list("text", flat=True):
            if (likeness := OSA.normalized_similarity(word, text)) >= LEAST_LIKE_A_SOUND:
                found[text] = Variant(text, How.SOUND, SPELLING_SCORE * (1 + 2 * likeness) / 3)
    if is_name:
        found |= {text: Variant(text, How.FORM, FORM_SCORE) for text in forms_of(word)}
    found[word] = Variant(word, How.SAME, 1)
    best = heapq.nlargest(MOST_VARIANTS, found, key=lambda text: (found[text].score, text))
    terms = Term.objects.filter(text__in=best).values_list("pk", "text")
    return {pk: found[text] for pk, text in terms}


def closest(word: str, texts: set[str]) -> Variant | None:
    """By spelling, among a few words that the index does not hold."""
    if word in texts:
        return Variant(word, How.SAME, 1)
    slips = _slips_allowed(word)
    found = process.extractOne(word, sorted(texts), scorer=OSA.distance, score_cutoff=slips)
    return _spelt(word, found[0]) if found else None


def _slips_allowed(word: str) -> int:
    return min(len(word) // LETTERS_A_SLIP, MOST_SLIPS) if word.isalpha() else 0


def _spelt(word: str, text: str) -> Variant:
    return Variant(text, How.SPELLING, SPELLING_SCORE * OSA.normalized_similarity(word, text))
