"""Handing out tasks. A task has one holder, and changes hands only by conditional update."""

from datetime import timedelta
from enum import StrEnum

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from archive.models import Collection, Membership, Task, User, Way
from archive.review import known_answers, staleness
from archive.review.teams import IDLE_AFTER

LEASE = timedelta(minutes=10)
AHEAD = 4  # tasks in hand, at the least, so that the next is loaded before it is wanted
MOST_AT_ONCE = 600


class Unit(StrEnum):
    """How much a person takes at a time."""

    FIELD = "field"
    RECORD = "record"
    PAGE = "page"


def open_tasks(collection: Collection) -> QuerySet[Task]:
    return Task.objects.filter(collection=collection, state=Task.State.OPEN)


def open_to(member: Membership) -> QuerySet[Task]:
    """The tasks that this member may be given, whoever holds them now."""
    ways = [Way.BLIND, Way.SIGHTED, *([Way.ARBITRATION] if member.may_edit else [])]
    return open_tasks(member.collection).filter(way__in=ways).exclude(barred=member.user_id)


def held_by(member: Membership) -> QuerySet[Task]:
    # A lease that has run out is still good until someone else takes the task.
    return open_tasks(member.collection).filter(holder=member.user_id)


@transaction.atomic
def hand(member: Membership, unit: Unit = Unit.FIELD) -> list[Task]:
    """The tasks that the member holds, in their turn, topped up a unit at a time."""
    # The lock makes a person's tabs take turns.
    locked = Membership.objects.select_for_update().get(pk=member.pk)
    locked.collection = member.collection
    _note_presence(locked)
    renew(locked)
    turns = list(held_by(locked).values_list("turn", flat=True))
    held, turn = len(turns), max(turns, default=0)
    while held < AHEAD and (wanted := _next_unit(locked, unit, AHEAD - held)):
        turn += 1
        held += _take(locked, Task.objects.filter(pk__in=wanted).filter(_free()), turn)
        if known := known_answers.set_one(locked):
            turn += 1
            held += _take(locked, Task.objects.filter(pk=known.pk), turn)
    return list(
        held_by(locked)
        .select_related("field__record__page__batch", "page__batch")
        .order_by("turn", "priority", "pk")
    )


def _note_presence(member: Membership) -> None:
    """Someone who comes back rejoins the team."""
    if member.active_at < timezone.now() - IDLE_AFTER:
        Membership.objects.filter(pk=member.pk).update(active_at=timezone.now())
        staleness.ask_for_upkeep(member.collection_id)


def _free() -> Q:
    return Q(state=Task.State.OPEN) & (Q(holder=None) | Q(lease_until__lt=timezone.now()))


def _next_unit(member: Membership, unit: Unit, fields: int) -> list[int]:
    free = open_to(member).filter(_free()).exclude(skipped_by=member.user_id)
    free = free.order_by("priority", "pk")
    if unit != Unit.FIELD and (first := free.values_list("page", "field__record").first()):
        fields, free = MOST_AT_ONCE, free.filter(page=first[0])
        if unit == Unit.RECORD:
            free = free.filter(field__record=first[1])
    return list(free.values_list("pk", flat=True)[:fields])


def _take(member: Membership, tasks: QuerySet[Task], turn: int) -> int:
    return tasks.update(holder=member.user_id, lease_until=timezone.now() + LEASE, turn=turn)


def renew(member: Membership) -> None:
    held_by(member).update(lease_until=timezone.now() + LEASE)


def release(member: Membership) -> None:
    _let_go(held_by(member))


def _let_go(tasks: QuerySet[Task]) -> int:
    dropped = tasks.filter(way=Way.KNOWN).update(state=Task.State.WITHDRAWN)
    return dropped + tasks.update(holder=None, lease_until=None)


def close(task: Task, user: User) -> bool:
    """Mark the task answered, if the user holds it, or if nobody does and they may have it."""
    this = Task.objects.filter(pk=task.pk, state=Task.State.OPEN)
    if this.filter(holder=user).update(state=Task.State.ANSWERED):
        return True
    member = Membership.objects.get(collection=task.collection_id, user=user)
    allowed = open_to(member).filter(pk=task.pk).exists()
    return allowed and bool(this.filter(_free()).update(state=Task.State.ANSWERED, holder=user))


@transaction.atomic
def skip(task: Task, user: User) -> None:
    if _let_go(Task.objects.filter(pk=task.pk, holder=user, state=Task.State.OPEN)):
        task.skipped_by.add(user)


def skipped(collection: Collection, user: User) -> QuerySet[Task]:
    return open_tasks(collection).filter(skipped_by=user)


def unskip(collection: Collection, user: User) -> None:
    user.skipped_tasks.remove(*skipped(collection, user))
