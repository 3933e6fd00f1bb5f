"""What each person has given to a collection. Only they and its archivists are shown it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta

from django.db.models import Count, Q, QuerySet
from django.utils import timezone

from archive.models import (
    UNSETTLED,
    Answer,
    Collection,
    Membership,
    RowCount,
    User,
    Value,
    Way,
)
from archive.review import known_answers
from archive.review.answers import as_typed
from archive.review.teams import IDLE_AFTER

RECENT_MISSES = 6


@dataclass(frozen=True)
class Keyed:
    """Fields, each counted once however often its answer was corrected."""

    today: int
    this_week: int
    in_all: int
    pages: int


@dataclass(frozen=True)
class Accuracy:
    right: int
    asked: int

    @property
    def percent(self) -> int:
        """Rounded down, so that 100 means no miss."""
        return 100 * self.right // self.asked if self.asked else 0


@dataclass(frozen=True)
class Miss:
    answer: Answer
    typed: str
    known: str


@dataclass(frozen=True)
class Contribution:
    member: Membership  # not a saved one, if the person has left
    answers: int
    withdrawn: int
    accuracy: Accuracy

    @property
    def has_left(self) -> bool:
        return self.member.pk is None

    @property
    def idle(self) -> bool:
        return self.member.active_at < timezone.now() - IDLE_AFTER


def keyed(member: Membership) -> Keyed:
    today = timezone.localtime().replace(hour=0, minute=0, second=0, microsecond=0)
    monday = today - timedelta(days=today.weekday())
    own = member.collection.answers.filter(author=member.user_id).exclude(way=Way.IMPORTED)
    counts = own.aggregate(
        today=Count("field", distinct=True, filter=Q(created_at__gte=today)),
        this_week=Count("field", distinct=True, filter=Q(created_at__gte=monday)),
        in_all=Count("field", distinct=True),
        pages=Count("field__record__page", distinct=True),
    )
    return Keyed(**counts)


def accuracy(member: Membership) -> Accuracy:
    results = known_answers.results(member)
    counts = results.aggregate(hits=Count("pk", filter=Q(right=True)), asked=Count("pk"))
    return Accuracy(counts["hits"], counts["asked"])


def recent_misses(member: Membership) -> list[Miss]:
    """Less those that have been reopened, whose text would spoil a blind answer."""
    missed = known_answers.results(member).filter(right=False)
    recent = missed.select_related("field__value", "field__record__page__batch")[:RECENT_MISSES]
    return [
        Miss(answer, as_typed(answer), as_typed(answer.field.value))
        for answer in recent
        if known_answers.is_right(answer) is False
    ]


def contributors(collection: Collection) -> QuerySet[User]:
    """Everyone who has answered, whether or not they are still a member."""
    answers, counts = _answers(collection)
    return User.objects.filter(
        Q(pk__in=answers.values("author")) | Q(pk__in=counts.values("author"))
    )


def everyone(collection: Collection) -> list[Membership]:
    """The members by role and name, never by score; then those who have left."""
    members = collection.memberships.select_related("user").order_by("-role", "user__username")
    former = contributors(collection).exclude(memberships__collection=collection)
    return [
        *members,
        *(Membership(collection=collection, user=user) for user in former.order_by("username")),
    ]


def contributions(collection: Collection, members: Sequence[Membership]) -> list[Contribution]:
    tally = _tally(collection, [member.user_id for member in members])
    return [
        Contribution(m, tally[m.user_id, False], tally[m.user_id, True], accuracy(m))
        for m in members
    ]


def contribution(collection: Collection, author: User) -> Contribution:
    member = collection.memberships.filter(user=author).first()
    return contributions(collection, [member or Membership(collection=collection, user=author)])[0]


def finished_fields(collection: Collection, author: User) -> int:
    """How many finished fields the person's answers have a say in."""
    counted = Answer.objects.counted().filter(collection=collection, author=author)
    values = Value.objects.filter(field__in=counted.values("field"), field__record__removed=False)
    return values.exclude(basis__in=UNSETTLED).count()


def _answers(collection: Collection) -> tuple[QuerySet[Answer], QuerySet[RowCount]]:
    """To the person who gave it, a count of missed rows is an answer like any other."""
    return collection.answers.all(), RowCount.objects.filter(task__collection=collection)


def _tally(collection: Collection, authors: Sequence[int]) -> Counter[tuple[int, bool]]:
    """Answers by their author and whether they are withdrawn."""
    tally: Counter[tuple[int, bool]] = Counter()
    for answers in _answers(collection):
        groups = answers.filter(author__in=authors).values_list("author", "withdrawn")
        for author, withdrawn, count in groups.annotate(Count("pk")):
            tally[author, withdrawn] += count
    return tally
