"""What is stored of a page's columns. Settling and counting share it, under the page's lock."""

from collections import defaultdict
from datetime import datetime
from functools import cached_property
from typing import Any

from django.db.models import QuerySet
from msgspec import Struct

from archive.models import Answer, Page, PageTally, Task, Value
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

    def ask_for_all(self) -> None:
        """Call this in `together`."""
        _ = self._values, self.answers, self._tasks, self.tallies

    @cached_property
    def columns(self) -> dict[str, list[Value]]:
        """By field id, from the top down, with the removed rows."""
        columns = defaultdict(list)
        for value in self._values:
            columns[value.field.key].append(value)
        return dict(columns)

    @cached_property
    def values(self) -> dict[int, Value]:
        return {value.pk: value for column in self.columns.values() for value in column}

    @cached_property
    def answers(self) -> list[Answer]:
        """Oldest first, whether or not they count."""
        return _answers_in(self.page.pk, self.key) if self.key else _answers(self.page.pk)

    @cached_property
    def tallies(self) -> list[PageTally]:
        """The page's own, if it has been counted."""
        return _tallies(self.page.pk)

    @cached_property
    def tasks(self) -> list[OpenTask]:
        """Of the whole page. Routing keeps the list true."""
        tasks: dict[int, OpenTask] = {}
        for pk, field, way, priority, lease_until, barred in self._tasks:
            task = tasks.setdefault(pk, OpenTask(pk, field, way, priority, lease_until))
            if barred:
                task.barred |= {barred}
        return list(tasks.values())

    @cached_property
    def _values(self) -> list[Value]:
        return _column(self.page.pk, self.key) if self.key else _values(self.page.pk)

    @cached_property
    def _tasks(self) -> list[tuple[Any, ...]]:
        return _open_tasks(self.page.pk)


def _on_page(page: int) -> QuerySet[Value]:
    values = Value.objects.filter(field__record__page=page).only(*_NEEDED)
    related = values.select_related("field__record", "field__sample", "reading")
    return related.order_by("field__record__position", "pk")


_values = prepared(_on_page)


@prepared
def _column(page: int, key: str) -> QuerySet[Value]:
    return _on_page(page).filter(field__key=key)


def _given_on(page: int) -> QuerySet[Answer]:
    return Answer.objects.filter(field__record__page=page).order_by("pk")


_answers = prepared(_given_on)


@prepared
def _answers_in(page: int, key: str) -> QuerySet[Answer]:
    return _given_on(page).filter(field__key=key)


@prepared
def _tallies(page: int) -> QuerySet[PageTally]:
    return PageTally.objects.filter(page=page)


@prepared
def _open_tasks(page: int) -> QuerySet[Task, tuple[Any, ...]]:
    tasks = Task.objects.filter(page=page, state=Task.State.OPEN)
    return tasks.values_list("pk", "field", "way", "priority", "lease_until", "barred")
