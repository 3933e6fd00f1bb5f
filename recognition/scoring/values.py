"""How far one value is from its truth."""

import functools
import re
import tomllib
from pathlib import Path

from rapidfuzz.distance import Levenshtein

from recognition.record_templates import NAME_TYPES, Field
from recognition.text import fold

EQUIVALENTS: dict[str, dict[str, list[str]]] = tomllib.loads(
    Path(__file__).with_name("equivalents.toml").read_text("utf-8")
)
WEIGHTS = dict.fromkeys(NAME_TYPES, 5) | {"place": 2}


def weight(field: Field) -> int:
    return WEIGHTS.get(field.type, 1)


def count_words(value: str) -> int:
    return len(fold(value).split())


def word_errors(value: str, truth: str, field: Field) -> int:
    """Word edit distance, for which spacing and usual abbreviations make no difference."""
    pairs = zip(_spellings(value, field.type), _spellings(truth, field.type), strict=True)
    return min(0 if "".join(a) == "".join(b) else Levenshtein.distance(a, b) for a, b in pairs)


@functools.lru_cache(maxsize=4096)
def _spellings(value: str, kind: str) -> tuple[list[str], list[str]]:
    """Its words as they are, and with one spelling standing for all its equivalents."""
    folded = fold(value)
    if kind not in EQUIVALENTS:
        return folded.split(), folded.split()
    pattern, standing = _replacements(kind)
    return folded.split(), pattern.sub(lambda match: standing[match[0]], folded).split()


@functools.cache
def _replacements(kind: str) -> tuple[re.Pattern[str], dict[str, str]]:
    standing = {other: key for key, others in EQUIVALENTS[kind].items() for other in others}
    return re.compile(rf"\b({'|'.join(sorted(standing, key=len, reverse=True))})\b"), standing
