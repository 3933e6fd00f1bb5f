"""Errands are claimed and leased like jobs, on a queue of their own. Collections take turns."""

from collections.abc import Callable, Mapping
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.db.models import Min, QuerySet
from django.utils import timezone

from archive.celery import EXPORTS_QUEUE, app
from archive.jobs import claims, turns, watchdog, workers
from archive.jobs.running import attempt
from archive.models import Errand

TASK_NAME = "kinscribe.errands"
PATIENCE = timedelta(seconds=5)
Doing = Callable[[Errand], None]


def start(**fields: Any) -> Errand:
    errand = Errand.objects.create(**fields)
    transaction.on_commit(nudge, robust=True)
    return errand


def retry(errands: QuerySet[Errand]) -> None:
    claims.retry(errands)
    transaction.on_commit(nudge, robust=True)


def report(errand: Errand, done: int, total: int) -> None:
    watchdog.rewind()
    errand.done, errand.total = done, total
    if not claims.held(errand).update(done=done, total=total):
        raise claims.LeaseLost


def run_waiting(by_kind: Mapping[str, Doing]) -> None:
    """Each function stores its result in `claims.finishing`, and may be called again."""
    while errand := _claim_next():
        name = f"errand={errand.pk} kind={errand.kind}"
        attempt(errand, lambda errand: by_kind[errand.kind](errand), name)


def _claim_next() -> Errand | None:
    """The oldest of the next collection, passing over those that have one in hand."""
    with turns.rota(EXPORTS_QUEUE) as turn:
        oldest = dict(_waiting().values_list("collection").annotate(Min("pk")))
        served = set(_running().values_list("collection", flat=True))
        for lane in sorted(oldest, key=lambda lane: (lane in served, lane <= turn.lane, lane)):
            if errand := claims.claim(Errand.objects.filter(pk=oldest[lane])):
                turn.lane = lane
                return errand
    return None


def any_held_up() -> bool:
    """Whether one has been waiting behind a long one."""
    overdue = _waiting().filter(created_at__lt=timezone.now() - PATIENCE)
    return overdue.exists() and _running().exists()


def sweep() -> None:
    claims.take_back(Errand.objects.all())
    if _waiting().exists() and _running().count() < max(1, workers.count_by_queue()[EXPORTS_QUEUE]):
        nudge()


def nudge() -> None:
    app.send_task(TASK_NAME, queue=EXPORTS_QUEUE)


def _waiting() -> QuerySet[Errand]:
    return Errand.objects.filter(state=Errand.State.WAITING)


def _running() -> QuerySet[Errand]:
    return Errand.objects.filter(state=Errand.State.RUNNING)
