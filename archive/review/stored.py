"""What is stored of a page's columns. Settling and counting share it, under the page's lock."""

from collections import defaultdict
from datetime import datetime
from functools import cached_property
from typing import Any

from django.db.models import QuerySet
from msgspec import Struct

from archive.models import Answer, Page, Task, Value
from archive.models.prepared import prepared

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


class OpenTask(Struct):
    pk: int
    field: int | None
    way: str
    priority: float
    lease_until: datetime | None
    barred: frozenset[int] = frozenset()


class Stored:
    """Of all the columns, or that of `key`. Each part is loaded when it is first wanted."""

    def __init__(self, page: Page, key: str | None = None) -> None:
        self.page, self.key = page, key

    @cached_property
    def columns(self) -> dict[str, list[Value]]:
        """By field id, from the top down, with the removed rows."""
        page, columns = self.page.pk, defaultdict(list)
        for value in _column(page, self.key) if self.key else _values(page):
            columns[value.field.key].append(value)
        return dict(columns)

    @cached_property
    def values(self) -> dict[int, Value]:
        return {value.pk: value for column in self.columns.values() for value in column}

    @cached_property
    def answers(self) -> list[Answer]:
        """Oldest first, whether or not they count."""
        page = self.page.pk
        return _answers_in(page, self.key) if self.key else list(_answers(page))

    @cached_property
    def tasks(self) -> list[OpenTask]:
        """Of the whole page. Routing keeps the list true."""
        tasks: dict[int, OpenTask] = {}
        for pk, field, way, priority, lease_until, barred in _open_tasks(self.page.pk):
            task = tasks.setdefault(pk, OpenTask(pk, field, way, priority, lease_until))
            if barred:
                task.barred |= {barred}
        return list(tasks.values())


def _values(page: int) -> QuerySet[Value]:
    values = Value.objects.filter(field__record__page=page).only(*_NEEDED)
    related = values.select_related("field__record", "field__sample", "reading")
    return related.order_by("field__record__position", "pk")


@prepared
def _column(page: int, key: str) -> QuerySet[Value]:
    return _values(page).filter(field__key=key)


def _answers(page: int) -> QuerySet[Answer]:
    return Answer.objects.filter(field__record__page=page).order_by("pk")


@prepared
def _answers_in(page: int, key: str) -> QuerySet[Answer]:
    return _answers(page).filter(field__key=key)


@prepared
def _open_tasks(page: int) -> QuerySet[Task, tuple[Any, ...]]:
    tasks = Task.objects.filter(page=page, state=Task.State.OPEN)
    return tasks.values_list("pk", "field", "way", "priority", "lease_until", "barred")
