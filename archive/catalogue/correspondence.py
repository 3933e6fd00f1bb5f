"""Notes as their authors and their readers are shown them."""

from collections.abc import Iterable

from django.db.models import QuerySet
from django.db.models.functions import Coalesce

from archive.models import Collection, Membership, Note
from archive.review import notes


def waiting(collection: Collection) -> QuerySet[Note]:
    return _with_places(notes.open_notes(collection)).order_by("pk")


def closed(collection: Collection) -> QuerySet[Note]:
    return _with_places(notes.closed_notes(collection)).order_by("-closed_at", "-pk")


def written_by(member: Membership) -> QuerySet[Note]:
    own = _with_places(notes.written_by(member))
    return own.order_by(Coalesce("closed_at", "created_at").desc(), "-pk")


def mark_replies_seen(shown: Iterable[Note]) -> None:
    if unseen := [note.pk for note in shown if note.reply and not note.reply_seen]:
        Note.objects.filter(pk__in=unseen).update(reply_seen=True)


def _with_places(found: QuerySet[Note]) -> QuerySet[Note]:
    return found.select_related("author", "closed_by", "page__batch", "field__record__page__batch")
