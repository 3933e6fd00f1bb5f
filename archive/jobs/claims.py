"""A job changes hands only by conditional update, so each stage's result is stored once."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from typing import TypeVar, cast

from django.conf import settings
from django.db import transaction
from django.db.models import F, Manager, QuerySet
from django.utils import timezone
from django.utils.translation import gettext_noop

from archive.models import LearntModel, Stage, Work

MAX_FAILURES = 3
# A worker may die of a restart, a power cut or a neighbour's greed, so it takes a longer run of
# deaths than of errors before the page that they held is blamed.
MAX_DEATHS = 7
# A sweeper has nobody's language, so pages translate this when they show it.
WORKER_DIED = gettext_noop("The worker stopped part-way. It may have run out of memory.")
Held = TypeVar("Held", bound=Work)
Leased = TypeVar("Leased", bound=Work | LearntModel)


class LeaseLost(Exception):
    """The job was given to another worker while this one was silent."""


def lease() -> timedelta:
    return timedelta(seconds=settings.JOB_LEASE_SECONDS)


def _lease_end() -> datetime:
    return timezone.now() + lease()


def _running(kind: type[Leased]) -> str:
    return LearntModel.State.LEARNING if kind is LearntModel else Work.State.RUNNING


def held(work: Leased) -> QuerySet[Leased]:
    rows = cast("Manager[Leased]", type(work)._default_manager)
    return rows.filter(pk=work.pk, attempt=work.attempt, state=_running(type(work)))


def lapsed(works: QuerySet[Leased]) -> QuerySet[Leased]:
    return works.filter(state=_running(works.model), lease_until__lt=timezone.now())


@transaction.atomic
def claim(one: QuerySet[Leased], **also: object) -> Leased | None:
    won = one.filter(state=Work.State.WAITING).update(
        state=_running(one.model), attempt=F("attempt") + 1, lease_until=_lease_end(), **also
    )
    return one.get() if won else None


def renew(work: Work | LearntModel) -> None:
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
    lost = lapsed(works)
    death = {"deaths": F("deaths") + 1, "reason": WORKER_DIED}
    lost.filter(deaths__gte=MAX_DEATHS - 1).update(state=Work.State.FAILED, **death)
    lost.filter(deaths__lt=MAX_DEATHS - 1).update(state=Work.State.WAITING, **death)


def retry(works: QuerySet[Held]) -> None:
    failed = works.filter(state=Work.State.FAILED)
    failed.update(state=Work.State.WAITING, failures=0, deaths=0, reason="")
