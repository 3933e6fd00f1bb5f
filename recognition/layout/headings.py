"""What a column is called and what it seems to hold, as a start for a template."""

import re
from collections.abc import Sequence

from recognition.record_templates import FieldType
from recognition.results import Word
from recognition.text import fold

SURE = 0.55
LONGEST = 40
# Words of a heading, folded, in the languages that a template may have. The first match counts.
_SIGNS: list[tuple[str, tuple[FieldType, ...]]] = [
    (r"noms? et prenoms?|apellidos? .*nombres?|surnames? and", ("surname", "given_names")),
    (r"prenoms?|(given|first|christian) names?|forenames?", ("given_names",)),
    (r"surnames?|family name|noms?|apellidos?|cognomen", ("surname",)),
    (r"names?|nombres?|nomen", ("full_name",)),
    (r"ages?|edad|anos ha|aetas", ("age",)),
    (r"(birth)?place|abode|residence|lieu|domicile|commune|origine|lugar|nacion|locus", ("place",)),
    (r"dates?|when|fecha|dies", ("date",)),
]


def heading_of(words: Sequence[Word]) -> str:
    """The words above a column, line by line, as far as they make a name."""
    sure = [word for word in words if word.confidence > SURE and _like_a_word(word.text)]
    lines: list[list[Word]] = []
    for word in sorted(sure, key=lambda word: word.box.bottom):
        if not lines or word.box.bottom - lines[-1][0].box.bottom > word.box.h / 2:
            lines.append([])
        lines[-1].append(word)
    texts = [" ".join(w.text for w in sorted(line, key=lambda w: w.box.x)) for line in lines]
    texts = [text for text in texts if len(text) > 2]
    heading = " ".join(texts)
    if len(heading) > LONGEST:  # instructions in small print: the name is above or below them
        heading = min(texts[0], texts[-1], key=len)[:LONGEST]
    return heading.strip(" .,:;-(?").capitalize()


def _like_a_word(text: str) -> bool:
    return sum(map(str.isalpha, text)) > 1 and not any(map(str.isdigit, text))


def likely_types(heading: str, body: Sequence[Word]) -> tuple[FieldType, ...]:
    """One for each field in the column."""
    if len(body) < 2:
        return ()
    named = next(
        (types for sign, types in _SIGNS if re.search(rf"\b({sign})\b", fold(heading))), ()
    )
    if sum(fold(word.text).isdigit() for word in body) > 0.7 * len(body):
        return named if named in [("age",), ("date",)] else ("number",)
    if named:
        return named
    years = sum(bool(re.search(r"\b(1[5-9]|20)\d\d\b", word.text)) for word in body)
    return ("date",) if years > 0.2 * len(body) else ("text",)
