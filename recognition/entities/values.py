"""From what is written to the standard value. Machine readings and people's answers share this."""

import re
from collections.abc import Callable, Sequence

from recognition.entities.dates import parse_date
from recognition.entities.numerals import number_in_words
from recognition.entities.places import standard_place
from recognition.record_templates import NAME_TYPES, Field, RecordTemplate
from recognition.text import fold, unaccented

DITTO_WORDS = {"id", "idem", "d°", "dº", "dito", "ditto", "-do-"}
DITTO_MARKS = set("\"'“”„«»〃,-–— ")
UNREADABLE, UNREADABLE_DATE = "?", "XXXX"
_UNREADABLE = re.compile(
    r"[\[(]?(\?+|illegible|unreadable|illisible|ilegible)[\])]?", re.IGNORECASE
)


def standardise(written: str, field: Field, template: RecordTemplate) -> str:
    """The standard value, or "" for a blank and for what the field's type cannot take."""
    text = " ".join(written.split())
    if not text:
        return ""
    if is_unreadable(text):
        return UNREADABLE_DATE if field.type == "date" else UNREADABLE
    match field.type:
        case "date":
            return parse_date(text, template.language, template.years)
        case "place":
            return standard_place(text, template.language, field.word_list or "places")
        case "number":
            return _number(text)
        case "choice" | "ticks":
            return _chosen(text, allowed_values(field, template))
    return text


def comparable(standard: str, type: str) -> str:
    """The key on which two standard values agree. Marks for unreadable letters count."""
    text = " ".join(unaccented(standard).split())
    if type in (*NAME_TYPES, "place", "text"):
        return "".join(re.findall(r"[\w?]|(?<=\d)[/⁄](?=\d)", text))
    return text


def allowed_values(field: Field, template: RecordTemplate) -> tuple[str, ...]:
    """Empty for the types that allow any."""
    if field.type == "ticks":
        return tuple(dict.fromkeys(c.tick for c in template.columns if field.id in c.fields))
    return field.choices if field.type == "choice" else ()


def is_unreadable(written: str) -> bool:
    """As a whole. `Sm?th` and `17__` are partly readable, and are values like any other."""
    return bool(_UNREADABLE.fullmatch(written))


def is_ditto(written: str) -> bool:
    """`do` counts in lower case only: Do is a surname."""
    text = written.strip().rstrip(".")
    return text == "do" or text.lower() in DITTO_WORDS or bool(text) and set(text) <= DITTO_MARKS


def _number(text: str) -> str:
    """A whole number becomes plain figures. `12a`, `1,200` and `1_` stay as they are."""
    if whole := re.fullmatch(r"0*([0-9]+)\.?", text):
        return whole[1]
    if re.search(r"[\d_½]", text):
        return text
    return "" if "?" in text else str(number_in_words(fold(text).split()) or "")


def _chosen(text: str, values: Sequence[str]) -> str:
    folded = "" if re.search(r"[?_]", text) else fold(text)
    closest_first: tuple[Callable[[str], bool], ...] = (
        lambda value: value == text,
        lambda value: bool(folded) and fold(value) == folded,
        lambda value: bool(folded) and fold(value).startswith(folded),
    )
    for matches in closest_first:
        if found := set(filter(matches, values)):
            return found.pop() if len(found) == 1 else ""
    return ""
