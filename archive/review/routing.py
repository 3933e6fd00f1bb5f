"""Keeping a page's tasks as its verdicts ask, and in what order they are handed out."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

from django.utils import timezone

from archive.models import Page, Task, Way

TIER = 1e9  # more than any page's id
ROW_STEP, COLUMN_STEP = 1e-3, 1e-5
TIERS = 3
EVERY_PRIORITY = (0, TIERS * TIER)
END_OF_PAGE = (999, 0)


@dataclass(frozen=True)
class Request:
    way: Way | None  # with none, the field is accepted, and only a task in someone's hand is kept
    barred: frozenset[int]
    place: tuple[int, int]  # row and column
    pressing: bool = False  # it finishes what someone began, or a reader is waiting on it


def route(page: Page, requests: Mapping[int, Request], keys: Collection[str] | None) -> None:
    """Leave one open task for each request, by field, and none on the other fields of `keys`."""
    tasks = page.tasks.filter(state=Task.State.OPEN, field__isnull=False).exclude(way=Way.KNOWN)
    if keys is not None:
        tasks = tasks.filter(field__key__in=keys)
    _keep(page, list(tasks), dict(requests.items()))


def route_rows(page: Page, request: Request | None) -> None:
    tasks = page.tasks.filter(state=Task.State.OPEN, field=None)
    _keep(page, list(tasks), {None: request} if request else {})


def _keep(page: Page, tasks: list[Task], requests: dict[int | None, Request]) -> None:
    barred: dict[int, set[int]] = {task.pk: set() for task in tasks}
    for pk, user in Task.barred.through.objects.filter(task__in=barred).values_list("task", "user"):
        barred[pk].add(user)
    withdrawn, moved = [], []
    for task in tasks:
        request = requests.get(task.field_id)
        if not (request and _serves(task, request) and barred[task.pk] == request.barred):
            withdrawn.append(task.pk)
        elif task.priority != (priority := _priority(page, requests.pop(task.field_id))):
            task.priority = priority
            moved.append(task)
    if withdrawn:
        Task.objects.filter(pk__in=withdrawn).update(state=Task.State.WITHDRAWN)
    Task.objects.bulk_update(moved, ["priority"])
    _add(page, {field: request for field, request in requests.items() if request.way})


def _serves(task: Task, request: Request) -> bool:
    in_hand = bool(task.lease_until and task.lease_until > timezone.now())
    first_ways = {task.way, request.way} <= {Way.BLIND, Way.SIGHTED, None}
    return task.way == request.way or (in_hand and first_ways)


def _add(page: Page, requests: Mapping[int | None, Request]) -> None:
    tasks = Task.objects.bulk_create(
        Task(
            collection_id=page.batch.collection_id,
            page=page,
            field_id=field,
            way=request.way or "",
            priority=_priority(page, request),
        )
        for field, request in requests.items()
    )
    Task.barred.through.objects.bulk_create(
        Task.barred.through(task=task, user_id=user)
        for task in tasks
        for user in requests[task.field_id].barred
    )


def _priority(page: Page, request: Request) -> float:
    """Second opinions, then starter pages, then the rest. A sample has its field's own place."""
    tier = 0 if request.pressing else 1 if page.starter else 2
    row, column = request.place
    return tier * TIER + page.pk + min(row, 999) * ROW_STEP + min(column, 99) * COLUMN_STEP


def priorities_of(first: int, last: int) -> list[tuple[float, float]]:
    """Those that the tasks of the pages from one id to another can have, in order."""
    return [(tier * TIER + first, tier * TIER + last + 1) for tier in range(TIERS)]
