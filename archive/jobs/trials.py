"""The designer's trials. Someone is waiting for each, so they go ahead of every job."""

from collections.abc import Callable
from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone, translation

from archive.celery import GPU_QUEUE, app
from archive.jobs import watchdog
from archive.jobs.claims import WORKER_DIED
from archive.jobs.running import reason_for
from archive.models import Trial

TASK_NAME = "kinscribe.trials"
LONGEST = timedelta(minutes=5)
KEPT = timedelta(hours=1)


def waiting() -> QuerySet[Trial]:
    return Trial.objects.filter(started_at=None)


def nudge() -> None:
    if waiting().exists():
        transaction.on_commit(lambda: app.send_task(TASK_NAME, queue=GPU_QUEUE), robust=True)


def run_waiting(work: Callable[[Trial], None]) -> None:
    """`work` fills the trial in. A trial is begun only once: a person can ask for another."""
    while trial := waiting().order_by("pk").first():
        if not waiting().filter(pk=trial.pk).update(started_at=timezone.now()):
            continue
        watchdog.rewind()
        with translation.override(trial.language):
            try:
                work(trial)
            except Exception as error:
                trial.error = reason_for(error)
        Trial.objects.bulk_update([trial], ["result", "error", "layout", "reading"])


def sweep() -> None:
    now = timezone.now()
    Trial.objects.filter(result__isnull=True, error="", started_at__lt=now - LONGEST).update(
        error=WORKER_DIED
    )
    Trial.objects.exclude(draft="").filter(created_at__lt=now - KEPT).delete()
    nudge()
