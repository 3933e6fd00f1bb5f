"""A person's tasks, as the keying screen asks for them."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from archive.keying.cards import Card, cards
from archive.keying.tokens import token_of
from archive.models import Job, Membership
from archive.review import notes, queue


@dataclass(frozen=True)
class Tally:
    left: int
    skipped: int
    replies: int
    reading: bool  # there is nothing to do, but pages are on their way


@dataclass(frozen=True)
class Hand:
    held: Sequence[str]
    cards: Sequence[Card]  # those that the browser lacks
    tally: Tally | None


def deal(member: Membership, unit: queue.Unit, have: Collection[str], counting: bool) -> Hand:
    """It renews the leases too."""
    held = {token_of(task.pk): task for task in queue.hand(member, unit)}
    new = cards([task for token, task in held.items() if token not in have], member)
    return Hand(list(held), new, _tally(member, not held) if counting or not held else None)


def _tally(member: Membership, waiting: bool) -> Tally:
    jobs = Job.objects.filter(upload__batch__collection=member.collection_id)
    return Tally(
        left=queue.left_for(member),
        skipped=queue.skipped(member.collection, member.user).count(),
        replies=notes.unseen_replies(member).count(),
        reading=waiting and jobs.filter(state__in=Job.BUSY).exists(),
    )
