"""Handing out tasks. A task has one holder, and changes hands only by conditional update."""

from datetime import datetime, timedelta
from enum import StrEnum
from typing import Any

from django.db import transaction
from django.db.models import Exists, F, Max, Min, OuterRef, Q, QuerySet
from django.utils import timezone

from archive.accounts import embargo
from archive.models import Batch, Collection, Membership, PageTally, Record, Task, User, Way
from archive.models.prepared import Change, only, prepared, prepared_update
from archive.review import known_answers, routing, staleness, tallies
from archive.review.teams import IDLE_AFTER

LEASE = timedelta(minutes=10)
AHEAD = 4  # tasks in hand, at the least, so that the next is loaded before it is wanted
MOST_AT_ONCE = 600
COUNTED_EXACTLY = 5000


class Unit(StrEnum):
    """How much a person takes at a time."""

    FIELD = "field"
    RECORD = "record"
    PAGE = "page"


def open_tasks(collection: Collection | int) -> QuerySet[Task]:
    return Task.objects.filter(collection=collection, state=Task.State.OPEN)


def _ways(member: Membership) -> list[Way]:
    return [Way.BLIND, Way.SIGHTED, *([Way.ARBITRATION, Way.SUGGESTION] if member.may_edit else [])]


def _in_sight(member: Membership) -> Q:
    """A count of rows shows all of a page's records."""
    shown = embargo.in_sight(member, "page", "field__record")
    if embargo.is_stranger(member):
        withdrawn = Record.objects.filter(page=OuterRef("page"), withdrawn=True)
        shown &= Q(field__isnull=False) | ~Q(Exists(withdrawn))
    return shown


def open_to(member: Membership) -> QuerySet[Task]:
    """The tasks that this member may be given, whoever holds them now."""
    tasks = open_tasks(member.collection_id).filter(_in_sight(member), way__in=_ways(member))
    return tasks.exclude(barred=member.user_id)


def left_for(member: Membership) -> int:
    """Among many, the few that would check the member's own answers are not taken off."""
    by_way = tallies.totals(_batches(member), tallies.Of.OPEN)
    count = sum(by_way[way] for way in _ways(member))
    if count > COUNTED_EXACTLY:
        return count
    return sum(open_to(member).filter(priority__range=span).count() for span in _spans(member))


def _batches(member: Membership) -> QuerySet[Batch]:
    batches = Batch.objects.filter(collection=member.collection_id)
    return batches.exclude(pk__in=embargo.hidden_from(member))


def held_by(member: Membership) -> QuerySet[Task]:
    return _holding(member.collection_id, member.user_id)


def _holding(collection: int, user: int) -> QuerySet[Task]:
    """A lease that has run out is still good until someone else takes the task."""
    return open_tasks(collection).filter(holder=user)


@transaction.atomic
def hand(member: Membership, unit: Unit = Unit.FIELD) -> list[Task]:
    """The tasks that the member holds, in their turn, topped up a unit at a time."""
    # The lock makes a person's tabs take turns. No other is waited for, so none can deadlock.
    held, turn = _renew(member := _arrive(member))
    while held < AHEAD and (wanted := _next_unit(member, unit, AHEAD - held)):
        turn += 1
        held += _take(member, wanted, turn)
        if known := known_answers.set_one(member):
            turn += 1
            held += _take(member, [known.pk], turn)
    return _in_hand(member)


@prepared
def locking_member(collection: int, user: int) -> QuerySet[Membership]:
    members = Membership.objects.select_for_update(no_key=True)
    return members.filter(collection=collection, user=user)


@embargo.prepared_for_member
def _in_hand(member: Membership) -> QuerySet[Task]:
    tasks = held_by(member).filter(_in_sight(member)).select_related("field__record")
    return tasks.order_by("turn", "priority", "pk")


def _arrive(member: Membership) -> Membership:
    """Gives the locked copy. Someone who comes back rejoins the team."""
    member = only(locking_member(member.collection_id, member.user_id), Membership)
    if member.active_at < timezone.now() - IDLE_AFTER:
        Membership.objects.filter(pk=member.pk).update(active_at=timezone.now())
        staleness.ask_for_upkeep(member.collection_id)
    return member


def _renew(member: Membership) -> tuple[int, int]:
    """Lets go of what has been hidden since. Gives how many are left, and the last turn."""
    turns = dict(_turns(member))
    if _extend(member.collection_id, member.user_id, timezone.now() + LEASE) != len(turns):
        _let_go(held_by(member).exclude(pk__in=turns))
    return len(turns), max(turns.values(), default=0)


@embargo.prepared_for_member
def _turns(member: Membership) -> QuerySet[Task, tuple[int, int]]:
    return held_by(member).filter(_in_sight(member)).values_list("pk", "turn")


@prepared_update
def _extend(collection: int, user: int, until: datetime) -> Change:
    return _untouched(_holding(collection, user)), {"lease_until": until}


def _locking(tasks: QuerySet[Task]) -> QuerySet[Task]:
    """Less those that someone else is taking or routing just now."""
    return tasks.select_for_update(of=["self"], skip_locked=True, no_key=True)


def _untouched(tasks: QuerySet[Task]) -> QuerySet[Task]:
    return Task.objects.filter(pk__in=_locking(tasks).values("pk"))


def unheld(now: datetime) -> Q:
    return Q(holder=None) | Q(lease_until__lt=now)


def _free(now: datetime) -> Q:
    return Q(state=Task.State.OPEN) & unheld(now)


def _next_unit(member: Membership, unit: Unit, fields: int) -> list[int]:
    now, count = timezone.now(), fields if unit == Unit.FIELD else 1
    for low, high in _spans(member):
        if first := _first_on_offer(member, now, float(low), float(high), count=count):
            break
    else:
        return []
    if unit == Unit.FIELD:
        return [pk for pk, _page, _record in first]
    _pk, page, record = first[0]
    same = Q(page=page, field__record=record) if unit == Unit.RECORD else Q(page=page)
    return list(_on_offer(member, now).filter(same).values_list("pk", flat=True)[:MOST_AT_ONCE])


def _on_offer(member: Membership, now: datetime) -> QuerySet[Task]:
    free = open_to(member).filter(_free(now)).exclude(skipped_by=member.user_id)
    return _locking(free).order_by("priority", "pk")


@embargo.prepared_for_member
def _first_on_offer(
    member: Membership, now: datetime, low: float, high: float, *, count: int
) -> QuerySet[Task, tuple[Any, ...]]:
    tasks = _on_offer(member, now).filter(priority__gte=low, priority__lte=high)
    return tasks.values_list("pk", "page", "field__record")[:count]


def _spans(member: Membership) -> list[tuple[float, float]]:
    """Of priorities, so that the tasks of hidden batches are not gone through one by one."""
    if not (embargo.is_stranger(member) and embargo.embargoed(member.collection_id)):
        return [routing.EVERY_PRIORITY]
    pages = PageTally.objects.filter(batch__in=_batches(member), to_check__gt=0)
    ends = pages.aggregate(first=Min("page"), last=Max("page"))
    return routing.priorities_of(**ends) if ends["first"] else []


def _take(member: Membership, pks: list[int], turn: int) -> int:
    tasks = Task.objects.filter(_free(timezone.now()), pk__among=pks)
    return tasks.update(holder=member.user_id, lease_until=timezone.now() + LEASE, turn=turn)


@transaction.atomic
def release(member: Membership) -> None:
    _let_go(held_by(member))


def _let_go(tasks: QuerySet[Task]) -> int:
    dropped = _untouched(tasks.filter(way=Way.KNOWN)).update(state=Task.State.WITHDRAWN)
    return dropped + _untouched(tasks).update(holder=None, lease_until=None)


def close(task: Task, member: Membership) -> bool:
    """Mark the task answered, if the member holds it, or if nobody does and they may have it."""
    if _close_own(task.pk, member.user_id):
        return True
    free = Task.objects.filter(_free(timezone.now()), pk=task.pk)
    allowed = open_to(member).filter(pk=task.pk).exists()
    return allowed and bool(free.update(state=Task.State.ANSWERED, holder=member.user_id))


@prepared_update
def _close_own(task: int, user: int) -> Change:
    # With the holder as a sum, the database goes by the task, not by all that they have held.
    own = Task.objects.alias(by=F("holder") + 0).filter(pk=task, state=Task.State.OPEN, by=user)
    return own, {"state": Task.State.ANSWERED}


@transaction.atomic
def skip(task: Task, user: User) -> None:
    task.page.lock()  # so that it is not being routed, which would have it passed over
    if _let_go(Task.objects.filter(pk=task.pk, holder=user, state=Task.State.OPEN)):
        task.skipped_by.add(user)


def skipped(collection: Collection, user: User) -> QuerySet[Task]:
    # With the collection as a sum, the database starts from the few that were skipped.
    own = user.skipped_tasks.filter(state=Task.State.OPEN)
    return own.alias(of=F("collection") + 0).filter(of=collection.pk)


def unskip(collection: Collection, user: User) -> None:
    user.skipped_tasks.remove(*skipped(collection, user))
