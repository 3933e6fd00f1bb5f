"""Handing out tasks. A task has one holder, and changes hands only by conditional update."""

from datetime import timedelta

from django.db import IntegrityError, transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from archive.models import Collection, Task, User

LEASE = timedelta(minutes=10)


def open_tasks(collection: Collection) -> QuerySet[Task]:
    return Task.objects.filter(collection=collection, state=Task.State.OPEN)


def claim(collection: Collection, user: User) -> Task | None:
    """The task that the user holds, or else the most doubtful one that is free."""
    while True:
        held = open_tasks(collection).filter(holder=user).first()
        if held and renew(held, user):
            return held
        free = open_tasks(collection).filter(Q(holder=None) | Q(lease_until__lt=timezone.now()))
        task = free.exclude(skipped_by=user).order_by("priority", "pk").first()
        if task is None:
            return open_tasks(collection).filter(holder=user).first()
        try:
            with transaction.atomic():
                free.filter(pk=task.pk).update(holder=user, lease_until=timezone.now() + LEASE)
        except IntegrityError:
            continue  # the user's other tab took a task first; the next turn finds it


def _held(task: Task, user: User) -> QuerySet[Task]:
    # A lease that has run out is still good until someone else takes the task.
    return Task.objects.filter(pk=task.pk, holder=user, state=Task.State.OPEN)


def renew(task: Task, user: User) -> bool:
    return bool(_held(task, user).update(lease_until=timezone.now() + LEASE))


def close(task: Task, user: User) -> bool:
    """Mark the task answered, if the user still holds it."""
    return bool(_held(task, user).update(state=Task.State.ANSWERED))


@transaction.atomic
def skip(task: Task, user: User) -> None:
    if _held(task, user).update(holder=None, lease_until=None):
        task.skipped_by.add(user)


def skipped(collection: Collection, user: User) -> QuerySet[Task]:
    return open_tasks(collection).filter(skipped_by=user)


def unskip(collection: Collection, user: User) -> None:
    user.skipped_tasks.remove(*skipped(collection, user))
