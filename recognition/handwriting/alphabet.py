"""The characters that our reader writes."""

import re
import string
import unicodedata

BLANK = "\0"
ALPHABET = (
    BLANK
    + " "
    + string.ascii_letters
    + string.digits
    + "àáâäãçèéêëìíîïñòóôöõùúûüÿæœßåøÀÁÂÄÇÈÉÊËÍÎÑÓÔÖÚÜŒ"
    + ".,;:!?'\"-()/&°+=%*£$§"
)
_LABELS = {character: label for label, character in enumerate(ALPHABET)}
_TYPOGRAPHY = str.maketrans(
    dict.fromkeys("’‘`´", "'")
    | dict.fromkeys("“”«»„〃", '"')
    | dict.fromkeys("¬–—_‐−⸗", "-")
    | {"º": "°", "^": ""}
)


def spell(text: str) -> str:
    """Text as the reader would write it: one kind of dash and quote, no dotted leaders."""
    text = unicodedata.normalize("NFKC", text.translate(_TYPOGRAPHY))
    return " ".join(re.sub(r"-( ?-)+", "-", re.sub(r"\.{4,}", " ", text)).split())


def can_write(text: str) -> bool:
    return all(character in _LABELS for character in text)


def encode(text: str) -> list[int]:
    return [_LABELS[character] for character in text]
