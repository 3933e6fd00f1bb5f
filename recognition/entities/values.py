"""From what is written to the standard value. Machine readings and people's answers share this."""

from recognition.entities.dates import parse_date
from recognition.record_templates import Field, RecordTemplate

DITTO_WORDS = {"id", "idem", "d°", "dº", "dito", "ditto", "-do-"}
DITTO_MARKS = set("\"'“”„«»〃,-–— ")


def standardise(written: str, field: Field, template: RecordTemplate) -> str:
    """Dates become ISO or EDTF, or "" if they are not understood. The rest stays as written."""
    text = " ".join(written.split())
    if field.type == "date":
        return parse_date(text, template.language, template.years)
    return text


def is_ditto(written: str) -> bool:
    """`do` counts in lower case only: Do is a surname."""
    text = written.strip().rstrip(".")
    return text == "do" or text.lower() in DITTO_WORDS or bool(text) and set(text) <= DITTO_MARKS
