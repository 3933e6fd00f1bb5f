"""What a column is called and what it seems to hold, as a start for a template."""

import re
from collections.abc import Sequence
from statistics import median

from recognition.record_templates import FieldType
from recognition.results import Word
from recognition.text import fold

SURE = 0.55
LONGEST = 40
MOST_ROWS = 3
SMALL_PRINT = 0.72  # of the width of the letters below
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
        heading = min(texts[0], texts[-1], key=_unlike_a_name)[:LONGEST]
    return heading.strip(" .,:;-(?").capitalize()


def _unlike_a_name(text: str) -> tuple[bool, int]:
    return not (len(text) <= LONGEST and _named_types(text)), len(text)


def heading_rows(rows: Sequence[Sequence[Sequence[Word]]]) -> int:
    """How many of the first ruled rows are print. Each row has its words by column."""
    hand = _letter_width([word for row in rows[1:] for cell in row for word in cell])
    count = 0
    for row in rows[: min(MOST_ROWS, len(rows) - 1)]:
        if _numbers_the_columns(row):
            return count + 1
        if not _is_print(row, hand):
            break
        count += 1
    return count


def _is_print(cells: Sequence[Sequence[Word]], hand: float) -> bool:
    named = sum(bool(_named_types(" ".join(word.text for word in cell))) for cell in cells)
    small = sum(0 < _letter_width(cell) < SMALL_PRINT * hand for cell in cells)
    half = sum(_letter_width(cell) > 0 for cell in cells) / 2
    return named > max(half, 1) or small > max(half, 2)


def _letter_width(words: Sequence[Word]) -> float:
    worded = (word for word in words if len(word.text) > 3 and _like_a_word(word.text))
    return median([word.box.w / len(word.text) for word in worded] or [0])


def _numbers_the_columns(cells: Sequence[Sequence[Word]]) -> bool:
    return not any(sum(map(str.isalpha, word.text)) > 2 for cell in cells for word in cell)


def _named_types(heading: str) -> tuple[FieldType, ...]:
    return next((types for sign, types in _SIGNS if re.search(rf"\b({sign})\b", fold(heading))), ())


def _like_a_word(text: str) -> bool:
    return sum(map(str.isalpha, text)) > 1 and not any(map(str.isdigit, text))


def likely_types(heading: str, body: Sequence[Word]) -> tuple[FieldType, ...]:
    """One for each field in the column."""
    if len(body) < 2:
        return ()
    named = _named_types(heading)
    if sum(fold(word.text).isdigit() for word in body) > 0.7 * len(body):
        return named if named in [("age",), ("date",)] else ("number",)
    if named:
        return named
    years = sum(bool(re.search(r"\b(1[5-9]|20)\d\d\b", word.text)) for word in body)
    return ("date",) if years > 0.2 * len(body) else ("text",)
