"""A job changes hands only by conditional update, so each stage's result is stored once."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from typing import TypeVar

from django.conf import settings
from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from archive.models import Stage, Work

MAX_FAILURES = 3
Held = TypeVar("Held", bound=Work)


class LeaseLost(Exception):
    """The job was given to another worker while this one was silent."""


def lease() -> timedelta:
    return timedelta(seconds=settings.JOB_LEASE_SECONDS)


def _lease_end() -> datetime:
    return timezone.now() + lease()


def held(work: Held) -> QuerySet[Held]:
    rows = type(work)._default_manager
    return rows.filter(pk=work.pk, attempt=work.attempt, state=Work.State.RUNNING)


@transaction.atomic
def claim(one: QuerySet[Held]) -> Held | None:
    won = one.filter(state=Work.State.WAITING).update(
        state=Work.State.RUNNING, attempt=F("attempt") + 1, lease_until=_lease_end(), nudged_at=None
    )
    return one.get() if won else None


def renew(work: Work) -> None:
    held(work).update(lease_until=_lease_end())


@contextmanager
def finishing(work: Work, then: Stage | None = None) -> Iterator[None]:
    """The transaction in which to store a result: it commits with the job's step, or not at all."""
    step = {"state": Work.State.WAITING, "stage": then} if then else {"state": Work.State.DONE}
    with transaction.atomic():
        if not held(work).update(failures=0, reason="", **step):
            raise LeaseLost
        yield


def fail(work: Work, reason: str, *, final: bool = False) -> None:
    failures = work.failures + 1
    state = Work.State.FAILED if final or failures >= MAX_FAILURES else Work.State.WAITING
    held(work).update(state=state, failures=failures, reason=reason)
