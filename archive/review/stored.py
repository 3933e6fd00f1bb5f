"""What is stored of a page's columns. Settling and counting share it, under the page's lock."""

from collections import defaultdict
from collections.abc import Collection as Keys
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property

from django.db.models import Q

from archive.models import Answer, Page, Task, Value

_OF_RECORD = ("position", "removed", "unexplained", "withdrawn")
_OF_READING = ("written", "standard", "ditto", "confidence", "signals", "model_version")
_NEEDED = (
    *(column.name for column in Value._meta.concrete_fields),
    "field__key",
    "field__sample",
    "reading__created_at",
    *(f"field__record__{name}" for name in _OF_RECORD),
    *(f"reading__{name}" for name in _OF_READING),
)


@dataclass
class OpenTask:
    pk: int
    field: int | None
    way: str
    priority: float
    lease_until: datetime | None
    barred: frozenset[int] = frozenset()


class Stored:
    """Of all the columns, or those of `keys`. Each part is loaded when it is first wanted."""

    def __init__(self, page: Page, keys: Keys[str] | None = None) -> None:
        self.page, self.keys = page, keys
        self.here = Q(field__record__page=page) & (Q() if keys is None else Q(field__key__in=keys))

    @cached_property
    def columns(self) -> dict[str, list[Value]]:
        """By field id, from the top down, with the removed rows."""
        values = Value.objects.filter(self.here).only(*_NEEDED).order_by()
        columns = defaultdict(list)
        related = values.select_related("field__record", "field__sample", "reading")
        for value in sorted(related, key=lambda value: (value.field.record.position, value.pk)):
            columns[value.field.key].append(value)
        return dict(columns)

    @cached_property
    def values(self) -> dict[int, Value]:
        return {value.pk: value for column in self.columns.values() for value in column}

    @cached_property
    def answers(self) -> list[Answer]:
        """Oldest first, whether or not they count."""
        return sorted(Answer.objects.filter(self.here), key=lambda answer: answer.pk)

    @cached_property
    def tasks(self) -> list[OpenTask]:
        """Of the whole page. Routing keeps the list true."""
        columns = ("pk", "field", "way", "priority", "lease_until", "barred")
        rows = Task.objects.filter(page=self.page, state=Task.State.OPEN).values_list(*columns)
        tasks: dict[int, OpenTask] = {}
        for pk, field, way, priority, lease_until, barred in rows:
            task = tasks.setdefault(pk, OpenTask(pk, field, way, priority, lease_until))
            if barred:
                task.barred |= {barred}
        return list(tasks.values())
