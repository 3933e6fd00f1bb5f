"""A job changes hands only by conditional update, so each stage's result is stored once."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from archive.models import Job, Stage

MAX_FAILURES = 3


class LeaseLost(Exception):
    """The job was given to another worker while this one was silent."""


def lease() -> timedelta:
    return timedelta(seconds=settings.JOB_LEASE_SECONDS)


def _lease_end() -> datetime:
    return timezone.now() + lease()


def _held(job: Job) -> QuerySet[Job]:
    return Job.objects.filter(pk=job.pk, attempt=job.attempt, state=Job.State.RUNNING)


@transaction.atomic
def claim(job_id: int, stage: Stage) -> Job | None:
    won = Job.objects.filter(pk=job_id, stage=stage, state=Job.State.WAITING).update(
        state=Job.State.RUNNING, attempt=F("attempt") + 1, lease_until=_lease_end(), nudged_at=None
    )
    return Job.objects.get(pk=job_id) if won else None


def renew(job: Job) -> None:
    _held(job).update(lease_until=_lease_end())


@contextmanager
def finishing(job: Job, then: Stage | None = None) -> Iterator[None]:
    """The transaction in which to store a result: it commits with the job's step, or not at all."""
    state = Job.State.WAITING if then else Job.State.DONE
    with transaction.atomic():
        if not _held(job).update(state=state, stage=then or job.stage, failures=0, reason=""):
            raise LeaseLost
        yield


def fail(job: Job, reason: str, *, final: bool = False) -> None:
    failures = job.failures + 1
    state = Job.State.FAILED if final or failures >= MAX_FAILURES else Job.State.WAITING
    _held(job).update(state=state, failures=failures, reason=reason)
