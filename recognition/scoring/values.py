"""How far one value is from its truth."""

import functools
import re
import tomllib
from dataclasses import dataclass
from pathlib import Path

from rapidfuzz.distance import Levenshtein

from recognition.entities.listed import spellings
from recognition.record_templates import NAME_TYPES, Field, RecordTemplate
from recognition.text import fold

EQUIVALENTS: dict[str, dict[str, list[str]]] = tomllib.loads(
    Path(__file__).with_name("equivalents.toml").read_text("utf-8")
)
WEIGHTS = dict.fromkeys(NAME_TYPES, 5) | {"place": 2}
TABLES = dict.fromkeys(("text", "choice", "ticks"), "text") | {"place": "place"}


@dataclass(frozen=True)
class ScoredField:
    id: str
    weight: int
    equivalents: str  # a table of equivalents.toml, or "" for none
    language: str

    @classmethod
    def of(cls, field: Field, template: RecordTemplate) -> "ScoredField":
        """A heading's county or township is a place, even where it is typed as free text."""
        placelike = field.id in template.heading_ids and field.type in ("place", "text")
        if placelike:
            return cls(field.id, 1, "place", template.language)
        weight = WEIGHTS.get(field.type, 1)
        return cls(field.id, weight, TABLES.get(field.type, ""), template.language)


def count_words(value: str) -> int:
    return len(fold(value).split())


def word_errors(value: str, truth: str, field: ScoredField) -> int:
    """Word edit distance, for which spacing and usual abbreviations make no difference."""
    pairs = zip(_spellings(value, field), _spellings(truth, field), strict=True)
    return min(0 if "".join(a) == "".join(b) else Levenshtein.distance(a, b) for a, b in pairs)


@functools.lru_cache(maxsize=4096)
def _spellings(value: str, field: ScoredField) -> tuple[list[str], list[str]]:
    """Its words as they are, and with one spelling standing for all its equivalents."""
    folded = fold(value)
    if not field.equivalents:
        return folded.split(), folded.split()
    pattern, standing = _replacements(field.equivalents, field.language)
    return folded.split(), pattern.sub(lambda match: standing[match[0]], folded).split()


@functools.cache
def _replacements(table: str, language: str) -> tuple[re.Pattern[str], dict[str, str]]:
    standing = _abbreviated_places(language) if table == "place" else {}
    standing |= {other: key for key, others in EQUIVALENTS[table].items() for other in others}
    return re.compile(rf"\b({'|'.join(sorted(standing, key=len, reverse=True))})\b"), standing


def _abbreviated_places(language: str) -> dict[str, str]:
    """An abbreviation with two meanings scores as the commoner."""
    places = {}
    for spelling, entry in sorted(spellings(language, "places"), key=lambda pair: pair[1].weight):
        short = fold(spelling)
        places[short] = places[short.replace(" ", "")] = fold(entry.standard)
    return places
