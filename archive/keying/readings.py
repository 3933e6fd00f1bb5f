"""The readings that go with a task which is not blind."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from archive.models import Answer, Content, Field, Reading, RowCount, Task, Value, Way
from archive.review import suggestions
from archive.review.answers import as_typed
from archive.review.headings import copies_of
from archive.review.votes import as_read


@dataclass(frozen=True)
class Option:
    text: str
    machine: bool = False
    people: int = 0
    stands: bool = False
    comment: str | None = None  # a reader's, with their suggestion


def options_of(tasks: Sequence[Task]) -> dict[int, list[Option]]:
    """By task, in alphabetical order, so that no reading has the best place."""
    open_eyed = [task for task in tasks if task.way in (Way.SIGHTED, Way.ARBITRATION)]
    fields = [task.field_id for task in open_eyed if task.field_id]
    values = Value.objects.filter(field__in=fields).select_related("reading") if fields else ()
    readings = {value.pk: _as_typed(value.reading) for value in values if value.reading}
    options = {t.pk: _suggested(t.field) for t in tasks if t.field and t.way == Way.SUGGESTION}
    for task in open_eyed:
        machine = readings.get(task.field_id) if task.field_id else "0"
        people = Counter(_said(task) if task.way == Way.ARBITRATION else ())
        texts = sorted({*people, *([] if machine is None else [machine])}, key=str.casefold)
        options[task.pk] = [Option(text, text == machine, people[text]) for text in texts]
    return options


def _suggested(field: Field) -> list[Option]:
    """What stands comes first."""
    stands = as_typed(Value.objects.get(field=field))
    others = [Option(as_typed(each), comment=each.comment) for each in suggestions.waiting(field)]
    return [Option(stands, stands=True), *(each for each in others if each.text != stands)]


def _as_typed(reading: Reading) -> str:
    text = as_read(reading)
    if text.content == Content.DITTO:
        return '"'
    return text.written or text.standard


def _said(task: Task) -> list[str]:
    """A corrected answer counts as it was left."""
    if not task.field:
        counts = RowCount.objects.filter(sample__page=task.page, late=False, withdrawn=False)
        return list({count.task_id: str(count.missed) for count in counts.order_by("pk")}.values())
    answers = Answer.objects.counted().filter(field__in=copies_of(task.field))
    return list({a.task_id or -a.pk: as_typed(a) for a in answers.order_by("pk")}.values())
