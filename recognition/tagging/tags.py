"""What a tagger says of a word, and what it is taught from."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:  # templates import this, and `--help` should not wait for numpy
    from recognition.arrays import Floats

CATEGORIES = (
    "name", "surname", "place", "date", "occupation", "state", "age", "event", "organisation",
)  # fmt: skip
PERSONS = (
    "child", "deceased", "groom", "bride", "father", "mother", "groom_father", "groom_mother",
    "bride_father", "bride_mother", "spouse", "godfather", "godmother", "witness", "officiant",
    "other", "act", "event",
)  # fmt: skip
UNKNOWN = "?"


@dataclass(frozen=True)
class Tag:
    """An empty category or person means none. In an `Example`, either may be `UNKNOWN`.

    A date or place belongs to the `act`, to its `event`, or to the person who was born or lives
    there. An `event` word belongs to the child, the deceased or the groom. In free text, every
    mention belongs to `other`.
    """

    category: str = ""
    person: str = ""
    confidence: float = 1.0

    def allows(self, category: str, person: str) -> bool:
        return self.category in (category, UNKNOWN) and self.person in (person, UNKNOWN)


UNTAGGED = Tag(UNKNOWN, UNKNOWN)


@dataclass(frozen=True)
class Example:
    """One text, with a tag for each word. It needs `words`, `vectors`, or both."""

    words: Sequence[str]
    tags: Sequence[Tag | None]  # None, like `UNTAGGED`, where nothing is known
    vectors: "Floats | None" = None  # words x width, or words x layers x width
