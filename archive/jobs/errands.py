"""Errands are claimed and leased like jobs, on a queue of their own."""

from collections.abc import Callable, Mapping
from typing import Any

from django.db import transaction
from django.utils import timezone

from archive.celery import EXPORTS_QUEUE, app
from archive.jobs import claims
from archive.jobs.running import attempt, worker_died
from archive.models import Errand

TASK_NAME = "kinscribe.errands"
Doing = Callable[[Errand], None]


def start(**fields: Any) -> Errand:
    errand = Errand.objects.create(**fields)
    transaction.on_commit(_nudge, robust=True)
    return errand


def report(errand: Errand, done: int, total: int) -> None:
    errand.done, errand.total = done, total
    if not claims.held(errand).update(done=done, total=total):
        raise claims.LeaseLost


def run_waiting(by_kind: Mapping[str, Doing]) -> None:
    """Each function stores its result in `claims.finishing`, and may be called again."""
    while waiting := Errand.objects.filter(state=Errand.State.WAITING).order_by("pk").first():
        if errand := claims.claim(Errand.objects.filter(pk=waiting.pk)):
            attempt(errand, by_kind[errand.kind])


def sweep() -> None:
    for errand in Errand.objects.filter(state=Errand.State.RUNNING, lease_until__lt=timezone.now()):
        claims.fail(errand, worker_died())
    if Errand.objects.filter(state=Errand.State.WAITING).exists():
        _nudge()


def _nudge() -> None:
    app.send_task(TASK_NAME, queue=EXPORTS_QUEUE)
