"""Keeping a page's tasks as its verdicts ask, and in what order they are handed out."""

from collections.abc import Mapping

from django.utils import timezone
from msgspec import Struct

from archive.models import Page, Task, Way
from archive.review.stored import OpenTask, Stored

TIER = 1e9  # more than any page's id
ROW_STEP, COLUMN_STEP = 1e-3, 1e-5
TIERS = 3
EVERY_PRIORITY = (0, TIERS * TIER)
END_OF_PAGE = (999, 0)


class Request(Struct, frozen=True):
    way: Way | None  # with none, the field is accepted, and only a task in someone's hand is kept
    barred: frozenset[int]
    place: tuple[int, int]  # row and column
    pressing: bool = False  # it finishes what someone began, or a reader is waiting on it


def route(stored: Stored, requests: Mapping[int, Request]) -> None:
    """Leave one open task for each request, by field, and none on the columns' other fields."""
    own = [t for t in stored.tasks if t.field in stored.values and t.way != Way.KNOWN]
    _keep(stored, own, dict(requests.items()))


def route_rows(stored: Stored, request: Request | None) -> None:
    own = [task for task in stored.tasks if task.field is None]
    _keep(stored, own, {None: request} if request else {})


def _keep(stored: Stored, tasks: list[OpenTask], requests: dict[int | None, Request]) -> None:
    page, withdrawn, moved = stored.page, set(), []
    for task in tasks:
        request = requests.get(task.field)
        if not (request and _serves(task, request) and task.barred == request.barred):
            withdrawn.add(task.pk)
        elif task.priority != (priority := _priority(page, requests.pop(task.field))):
            task.priority = priority
            moved.append(Task(pk=task.pk, priority=priority))
    if withdrawn:
        Task.objects.filter(pk__in=withdrawn).update(state=Task.State.WITHDRAWN)
    Task.objects.bulk_update(moved, ["priority"])
    added = _add(page, {field: request for field, request in requests.items() if request.way})
    stored.tasks = [task for task in stored.tasks if task.pk not in withdrawn] + added


def _serves(task: OpenTask, request: Request) -> bool:
    in_hand = bool(task.lease_until and task.lease_until > timezone.now())
    first_ways = {task.way, request.way} <= {Way.BLIND, Way.SIGHTED, None}
    return task.way == request.way or (in_hand and first_ways)


def _add(page: Page, requests: Mapping[int | None, Request]) -> list[OpenTask]:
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
    added = [
        OpenTask(t.pk, t.field_id, t.way, t.priority, None, requests[t.field_id].barred)
        for t in tasks
    ]
    Task.barred.through.objects.bulk_create(
        Task.barred.through(task_id=task.pk, user_id=user) for task in added for user in task.barred
    )
    return added


def _priority(page: Page, request: Request) -> float:
    """Second opinions, then starter pages, then the rest. A sample has its field's own place."""
    tier = 0 if request.pressing else 1 if page.starter else 2
    row, column = request.place
    return tier * TIER + page.pk + min(row, 999) * ROW_STEP + min(column, 99) * COLUMN_STEP


def priorities_of(first: int, last: int) -> list[tuple[float, float]]:
    """Those that the tasks of the pages from one id to another can have, in order."""
    return [(tier * TIER + first, tier * TIER + last + 1) for tier in range(TIERS)]
