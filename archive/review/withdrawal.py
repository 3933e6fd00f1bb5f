"""Withdrawing all of one person's answers. They are kept, and can be restored."""

from django.db import transaction
from django.db.models import Q

from archive.models import Answer, Collection, RowCount, User
from archive.review import staleness
from archive.review.values import refresh_stale

WHILE_WAITING = 3  # seconds of settling; the collection's upkeep does the rest


def set_withdrawn(collection: Collection, author: User, withdrawn: bool = True) -> int:
    """Says how many answers it changed. Whatever rested on them is reopened."""
    with transaction.atomic():
        answers = Answer.objects.filter(collection=collection, author=author)
        counts = RowCount.objects.filter(task__collection=collection, author=author)
        changed = answers.filter(withdrawn=not withdrawn).update(withdrawn=withdrawn)
        counts.update(withdrawn=withdrawn)
        answered = Q(pk__in=answers.values("field__record__page"))
        staleness.mark_stale(collection, answered | Q(pk__in=counts.values("task__page")))
    refresh_stale(staleness.read_pages(collection), WHILE_WAITING, polite=True)
    return changed
