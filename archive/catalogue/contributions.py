"""What each person has given to a collection. Only they and its archivists are shown it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta

from django.db.models import Count, Exists, OuterRef, Q, QuerySet, Subquery
from django.utils import timezone

from archive.accounts import embargo
from archive.models import (
    Answer,
    Collection,
    Membership,
    RowCount,
    User,
    Way,
)
from archive.review import known_answers, tallies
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
    counts = _tally(member.collection, [member.user_id], ["fields", "pages"])
    lately = own.filter(created_at__gte=monday).aggregate(
        today=Count("field", distinct=True, filter=Q(created_at__gte=today)),
        week=Count("field", distinct=True),
    )
    return Keyed(
        lately["today"],
        lately["week"],
        counts[member.user_id, "fields"],
        counts[member.user_id, "pages"],
    )


def accuracy(member: Membership) -> Accuracy:
    results = known_answers.results(member)
    counts = results.aggregate(hits=Count("pk", filter=Q(right=True)), asked=Count("pk"))
    return Accuracy(counts["hits"], counts["asked"])


def recent_misses(member: Membership) -> list[Miss]:
    """Less those that have been reopened, whose text would spoil a blind answer."""
    missed = known_answers.results(member).filter(right=False)
    in_sight = embargo.in_sight(member, "field__record__page", "field__record")
    missed = missed.filter(in_sight)
    recent = missed.select_related("field__value", "field__record__page__batch")[:RECENT_MISSES]
    return [
        Miss(answer, as_typed(answer), as_typed(answer.field.value))
        for answer in recent
        if known_answers.is_right(answer) is False
    ]


def contributors(collection: Collection) -> QuerySet[User]:
    """Everyone who has answered, whether or not they are still a member."""
    answers = collection.answers.filter(author=OuterRef("pk"))
    counts = RowCount.objects.filter(task__collection=collection, author=OuterRef("pk"))
    # With `Exists`, or in no index's order, PostgreSQL would read every answer.
    answered = Q(pk=Subquery(answers.order_by("way").values("author")[:1]))
    return User.objects.filter(answered | Q(Exists(counts)))


def everyone(collection: Collection) -> list[Membership]:
    """The members by role and name, never by score; then those who have left."""
    members = collection.memberships.select_related("user").order_by("-role", "user__username")
    former = contributors(collection).exclude(memberships__collection=collection)
    return [
        *members,
        *(Membership(collection=collection, user=user) for user in former.order_by("username")),
    ]


def contributions(collection: Collection, members: Sequence[Membership]) -> list[Contribution]:
    tally = _tally(collection, [member.user_id for member in members], ["standing", "withdrawn"])
    return [
        Contribution(m, tally[m.user_id, "standing"], tally[m.user_id, "withdrawn"], accuracy(m))
        for m in members
    ]


def contribution(collection: Collection, author: User) -> Contribution:
    member = collection.memberships.filter(user=author).first()
    return contributions(collection, [member or Membership(collection=collection, user=author)])[0]


def finished_fields(collection: Collection, author: User) -> int:
    """How many finished fields the person's answers have a say in."""
    return _tally(collection, [author.pk], ["finished"]).total()


def _tally(
    collection: Collection, authors: Sequence[int], kinds: Sequence[str]
) -> Counter[tuple[int, str]]:
    """To the person who gave it, a count of missed rows is an answer like any other."""
    names = {f"{author} {kind}": (author, kind) for author in authors for kind in kinds}
    counts = tallies.named(collection.batches.all(), tallies.Of.AUTHORS, names)
    return Counter({names[name]: count for name, count in counts.items()})
