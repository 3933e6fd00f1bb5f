"""All that was read and keyed for one field."""

from dataclasses import dataclass

from archive.models import Answer, Field, FieldSample, Reading, Suggestion, Value, Way
from archive.review.answers import as_typed
from archive.review.cells import status_of, tint_of
from archive.review.headings import copies_of
from recognition.results import Box


@dataclass(frozen=True)
class FieldHistory:
    value: Value
    readings: list[Reading]
    answers: list[Answer]
    suggestions: list[Suggestion]
    sample: FieldSample | None  # kept back until it is decided, so that it stays unmarked

    @property
    def text(self) -> str:
        return as_typed(self.value)

    @property
    def status(self) -> str:
        return status_of(self.value)

    @property
    def tint(self) -> str:
        return tint_of(self.value)

    @property
    def surroundings(self) -> Box:
        box = self.value.field.box
        across, down = max(box.h, (8 * box.h - box.w) // 2), box.h // 2
        return Box(box.x - across, box.y - down, box.w + 2 * across, box.h + 2 * down)


def field_history(field: Field) -> FieldHistory:
    """Oldest first."""
    copies = copies_of(field)
    answers = Answer.objects.filter(field__in=copies).exclude(way=Way.KNOWN)
    return FieldHistory(
        field.value,
        list(field.readings.order_by("pk")),
        list(answers.select_related("author").order_by("pk")),
        list(Suggestion.objects.filter(field__in=copies).order_by("pk")),
        FieldSample.objects.filter(field__in=copies, decided=True).first(),
    )
