"""Taking turns: among workers for a chore, and among batches for a worker."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from archive.models import Turn


def take(chore: str, every: timedelta) -> bool:
    """True for one of the workers that ask in each period."""
    now = timezone.now()
    turn, _new = Turn.objects.get_or_create(name=chore)
    if turn.taken_at and abs(now - turn.taken_at) < every:  # a clock may have been put back
        return False
    return bool(Turn.objects.filter(name=chore, taken_at=turn.taken_at).update(taken_at=now))


@contextmanager
def rota(queue: str) -> Iterator[Turn]:
    """The queue's place among the lanes, for one process at a time to move on."""
    with transaction.atomic():
        turn, _new = Turn.objects.select_for_update().get_or_create(name=queue)
        yield turn
        turn.save(update_fields=["lane"])
