"""Fields whose answer is already sure, asked again unmarked to learn how well each person keys."""

import random
from collections.abc import Sequence
from datetime import datetime

from django.db.models import F, QuerySet
from django.utils import timezone

from archive.accounts import embargo
from archive.models import Answer, Basis, Content, Membership, Task, Value, Way
from archive.models.prepared import Change, prepared_update
from archive.review.votes import Text, as_answered

SURE = (Basis.AGREED, Basis.DOUBLE_KEYED)
NEWEST = 40  # of the sure values, to choose among
ANSWERS_SEARCHED = 1000
REMEMBERED = 30
NEWCOMER = 6  # results
# Answers between one known-answer field and the next.
AFTER_A_MISS, AT_FIRST, USUALLY = 5, 12, 60
FEWEST_MISSES, MOST_MISSED = 3, 0.18


def set_one(member: Membership) -> Task | None:
    """A new task for the member, if one is due. It has no holder yet, and is no one else's."""
    if member.until_known > 0:
        return None
    start = Answer.objects.filter(collection=member.collection_id).start_of_newest(ANSWERS_SEARCHED)
    pages = dict(_newest_sure(member, start))
    keyed = Answer.objects.filter(field__among=pages).values_list("field", "author")
    seen = {field for field, author in keyed if author == member.user_id}
    member.until_known = AT_FIRST
    member.save(update_fields=["until_known"])
    if not (unseen := [field for field in pages if field not in seen]):
        return None
    field = random.choice(unseen)
    return Task.objects.create(
        collection_id=member.collection_id,
        page_id=pages[field],
        field_id=field,
        way=Way.KNOWN,
        priority=0,
    )


@embargo.prepared_for_member
def _newest_sure(member: Membership, start: int) -> QuerySet[Value, tuple[int, int]]:
    """Other people's, each with its page."""
    recent = Answer.objects.filter(collection=member.collection_id, pk__gte=start)
    sure = (
        Value.objects.filter(answer__in=recent.exclude(author=member.user_id), basis__in=SURE)
        .filter(content=Content.TEXT, suspect=False, field__record__removed=False)
        .filter(field__sample=None)
        .filter(embargo.in_sight(member, "field__record__page", "field__record"))
    )
    return sure.order_by("-answer").values_list("pk", "field__record__page")[:NEWEST]


def is_right(answer: Answer) -> bool | None:
    """None, if the field has been reopened in the meantime."""
    field, page = answer.field.definition, answer.field.record.page
    value = Value.objects.get(field=answer.field)
    if value.basis not in SURE or answer.content == Content.DITTO:
        return None
    return as_answered(answer, field, page).key(field) == Text.of(value).key(field)


def results(member: Membership) -> QuerySet[Answer]:
    """Newest first."""
    own = Answer.objects.filter(collection=member.collection_id, author=member.user_id)
    return own.filter(way=Way.KNOWN, right__isnull=False).order_by("-pk")


def remembered(member: Membership) -> list[bool]:
    return [bool(right) for right in results(member).values_list("right", flat=True)[:REMEMBERED]]


def note_answer(member: Membership, answer: Answer) -> None:
    if answer.right is None:
        _count_down(member.pk, timezone.now())
        return
    rights = remembered(member)
    unreliable = is_unreliable(rights)
    if not unreliable and not all(rights[:FEWEST_MISSES]):
        wait = AFTER_A_MISS
    else:
        wait = AT_FIRST if unreliable or len(rights) < NEWCOMER else USUALLY
    Membership.objects.filter(pk=member.pk).update(unreliable=unreliable, until_known=wait)


@prepared_update
def _count_down(member: int, now: datetime) -> Change:
    counted = {"until_known": F("until_known") - 1, "active_at": now}
    return Membership.objects.filter(pk=member), counted


def is_unreliable(rights: Sequence[bool]) -> bool:
    misses = rights.count(False)
    return misses >= FEWEST_MISSES and misses > MOST_MISSED * len(rights)
