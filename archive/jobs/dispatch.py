"""Telling the workers that there is work, a few messages at a time."""

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from archive.celery import app
from archive.models import Job, Page, Stage, Upload

MAX_NUDGES = 4


def nudge() -> None:
    waiting = Job.objects.filter(state=Job.State.WAITING)
    room = max(0, MAX_NUDGES - waiting.exclude(nudged_at=None).count())
    for job in waiting.filter(nudged_at=None).order_by("-stage", "pk")[:room]:
        if waiting.filter(pk=job.pk, stage=job.stage, nudged_at=None).update(
            nudged_at=timezone.now()
        ):
            app.send_task(Stage(job.stage).task_name, args=[job.pk])


def _nudge_after_commit() -> None:
    # A broker that is down must not fail the request: the sweeper nudges again.
    transaction.on_commit(nudge, robust=True)


def start(upload: Upload) -> None:
    Job.objects.create(upload=upload, stage=Stage.INTAKE)
    _nudge_after_commit()


def read_again(pages: QuerySet[Page]) -> None:
    restart(Job.objects.filter(page__in=pages), Stage.LAYOUT)


def restart(jobs: QuerySet[Job], stage: Stage) -> None:
    """A worker that has one of them in hand loses it."""
    jobs.update(stage=stage, state=Job.State.WAITING, failures=0, reason="", nudged_at=None)
    _nudge_after_commit()


def retry(jobs: QuerySet[Job]) -> None:
    jobs.filter(state=Job.State.FAILED).update(state=Job.State.WAITING, failures=0, reason="")
    _nudge_after_commit()
