"""A job changes hands only by conditional update, so each stage's result is stored once."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from typing import TypeVar

from django.conf import settings
from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from archive.models import Stage, Work

MAX_FAILURES = 3
# A worker may die of a restart, a power cut or a neighbour's greed, so it takes a longer run of
# deaths than of errors before the page that they held is blamed.
MAX_DEATHS = 7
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
        if not held(work).update(failures=0, deaths=0, reason="", **step):
            raise LeaseLost
        yield


def fail(work: Work, reason: str, *, final: bool = False) -> None:
    failures = work.failures + 1
    state = Work.State.FAILED if final or failures >= MAX_FAILURES else Work.State.WAITING
    held(work).update(state=state, failures=failures, reason=reason)


def give_back(work: Work) -> None:
    """For a failure that is not the work's fault."""
    held(work).update(state=Work.State.WAITING)


def take_back(works: QuerySet[Held]) -> None:
    """Free those whose workers have gone silent. Any number of sweepers may do this at once."""
    lost = works.filter(state=Work.State.RUNNING, lease_until__lt=timezone.now())
    death = {"deaths": F("deaths") + 1, "reason": worker_died()}
    lost.filter(deaths__gte=MAX_DEATHS - 1).update(state=Work.State.FAILED, **death)
    lost.filter(deaths__lt=MAX_DEATHS - 1).update(state=Work.State.WAITING, **death)


def retry(works: QuerySet[Held]) -> None:
    failed = works.filter(state=Work.State.FAILED)
    failed.update(state=Work.State.WAITING, failures=0, deaths=0, reason="")


def worker_died() -> str:
    return _("The worker stopped part-way. It may have run out of memory.")
