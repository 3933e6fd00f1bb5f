"""Answers, readings and samples in the terms in which they are compared."""

from collections.abc import Iterable

from msgspec import Struct

from archive.models import Answer, Content, FieldSample, Page, Reading, Suggestion, Value, Way
from archive.review.verdicts import FINAL_WAYS, Vote
from recognition.entities.values import comparable, standardise
from recognition.record_templates import Field

NOTHING_ABOVE = '"'


class Text(Struct, frozen=True):
    content: str = Content.BLANK
    written: str = ""
    standard: str = ""

    @classmethod
    def of(cls, row: Answer | Value | FieldSample | Suggestion) -> "Text":
        return cls(row.content, row.written, row.standard)

    def reads_as(self, other: "Text", field: Field) -> bool:
        """Stricter than agreement, since a reader may want no more than an accent mended."""
        if self.standard and field.type in ("date", "age", "number", "choice", "ticks"):
            return self.standard == other.standard
        return (self.content, self.written) == (other.content, other.written)

    def key(self, field: Field, above: str = NOTHING_ABOVE) -> str:
        """A ditto agrees with what it repeats, whose key is `above`."""
        if self.content == Content.DITTO:
            return above
        if self.standard or not self.written:
            return comparable(self.standard, field.type)
        return "written " + comparable(self.written, "text")


def as_read(reading: Reading | None) -> Text:
    if not reading or not (reading.ditto or reading.written or reading.standard):
        return Text()
    return Text(Content.DITTO if reading.ditto else Content.TEXT, reading.written, reading.standard)


def as_answered(answer: Answer, field: Field, page: Page) -> Text:
    standard = answer.standard
    if _retyped(answer, field, page):
        # "s" meant son when it was typed, whatever else has come to start with it.
        chosen = field.type == _as_asked(answer, field).type == "choice" and answer.standard
        standard = standardise(chosen or answer.written, field, page.definition)
    return Text(answer.content, answer.written, standard)


def votes_of(answers: Iterable[Answer], field: Field, page: Page, above: str) -> dict[Vote, Answer]:
    """A corrected answer takes the first one's place. One that a new type refuses has no vote."""
    votes: dict[tuple[int | None, int], tuple[Vote, Answer]] = {}
    for answer in answers:
        text = as_answered(answer, field, page)
        if text.standard or not _retyped(answer, field, page):
            turn = (answer.task_id, 0 if answer.task_id else answer.pk)
            order = votes[turn][0].order if turn in votes else answer.pk
            key = text.key(field, above)
            vote = Vote(order, answer.author_id, answer.way, answer.mode, key, answer.trusted)
            votes[turn] = vote, answer
        elif answer.way in FINAL_WAYS:  # it overruled the others, which do not come back
            votes.clear()
    return dict(votes.values())


def unheard(suggestions: Iterable[Suggestion], answers: Iterable[Answer]) -> list[Suggestion]:
    """Of one field: those that nobody has decided."""
    decided = max((a.task_id or 0 for a in answers if a.way == Way.SUGGESTION), default=0)
    return [each for each in suggestions if each.after >= decided]


def _retyped(answer: Answer, now: Field, page: Page) -> bool:
    if answer.content != Content.TEXT or answer.template_version_id == page.version_id:
        return False
    then = _as_asked(answer, now)
    return (then.type, then.choices) != (now.type, now.choices)


def _as_asked(answer: Answer, now: Field) -> Field:
    return next((f for f in answer.template_version.definition.fields if f.id == now.id), now)
