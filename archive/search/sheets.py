"""Keying many like crops at once. Closed lists only: two names that look alike may still differ.

Nothing here looks at a reading or a value, so a sheet has no text to give away.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from archive.models import Answer, Membership, Task, Template, Way, WordVectors
from archive.review import answers, queue
from archive.search.vectors import unpacked
from recognition.arrays import Floats
from recognition.entities.listed import listed
from recognition.entities.values import is_unreadable, standardise
from recognition.record_templates import Field, RecordTemplate
from recognition.text import fold

MOST_CROPS, FEWEST_CROPS = 24, 2
TASKS_COMPARED, PAGES_COMPARED = 400, 12
MOST_COUNTED = 500
LEAST_LIKENESS = 0.9


@dataclass(frozen=True)
class Column:
    """A closed-list field of one template, as one member may key it."""

    member: Membership
    template: Template
    field: Field

    @property
    def name(self) -> str:
        return f"{self.template.pk}-{self.field.id}"

    def tasks(self) -> QuerySet[Task]:
        """First answers only. Second opinions and the audit must not repeat a sheet's mistake."""
        answered = Answer.objects.counted().filter(field=OuterRef("field"))
        return queue.open_to(self.member).filter(
            queue.unheld(timezone.now()),
            ~Exists(answered),
            way=Way.BLIND,
            field__key=self.field.id,
            field__sample=None,
            page__version=self.template.current,
        )

    def waiting(self) -> int:
        return self.tasks()[:MOST_COUNTED].count()

    def allows(self, text: str) -> bool:
        definition = self.template.current.definition
        if self.field.type == "choice":
            return not is_unreadable(text) and bool(standardise(text, self.field, definition))
        return "?" not in text and fold(text) in map(fold, _list_of(self.field, definition))


def columns(member: Membership) -> list[Column]:
    return [
        Column(member, template, field)
        for template in member.collection.templates.order_by("pk")
        for definition in [template.current.definition]
        for field in definition.enabled_fields
        if field.id not in definition.heading_ids and _list_of(field, definition)
    ]


def _list_of(field: Field, template: RecordTemplate) -> list[str]:
    if field.type not in ("choice", "place", "text"):
        return []
    if template.kind == "prose" and field.type == "choice":  # it is inferred, and not written
        return []
    name = field.list_name
    return [*field.choices, *(listed(template.language, name) if name else ())]


def sheet(column: Column, passed: int = 0) -> list[Task]:
    """Of the next tasks in the queue, the largest group that looks alike, less those `passed`."""
    waiting = column.tasks().select_related("field", "page").order_by("priority", "pk")
    tasks = list(waiting[:TASKS_COMPARED])
    pages = list(dict.fromkeys(task.page_id for task in tasks))[:PAGES_COMPARED]
    groups = sorted(_groups([t for t in tasks if t.page_id in pages]), key=len, reverse=True)
    return groups[passed] if passed < len(groups) else []


def _groups(tasks: list[Task]) -> Iterator[list[Task]]:
    left = _looks(tasks)
    while left:
        first_weights, first = next(iter(left.values()))
        alike = [
            task
            for task, (weights, look) in left.items()
            if weights == first_weights and look @ first >= LEAST_LIKENESS
        ]
        left = {task: look for task, look in left.items() if task not in alike}
        if len(alike) >= FEWEST_CROPS:
            yield alike[:MOST_CROPS]


def _looks(tasks: list[Task]) -> dict[Task, tuple[str, Floats]]:
    """Of the tasks whose fields have writing in them, with the weights that saw it."""
    looks = {}
    for stored in WordVectors.objects.filter(page__in={t.page_id for t in tasks}).iterator(20):
        words = unpacked(stored)
        for task in tasks:
            if task.page_id == stored.page_id and task.field:
                looks[task] = stored.weights, words.look_of(task.field.box)
    return {task: looks[task] for task in tasks if task in looks and np.any(looks[task][1])}


def answer_all(column: Column, tasks: Sequence[int], text: str) -> int:
    """Says how many were still there to answer. Call it with a text that the column allows."""
    still_open = (column.tasks().filter(pk=pk).first() for pk in tasks)
    user = column.member.user
    return sum(not answers.answer_task(task, text, user).late for task in still_open if task)
