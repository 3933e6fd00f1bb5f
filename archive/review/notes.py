"""Notes to the archivist, and their replies."""

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from archive.accounts import embargo
from archive.models import Collection, Membership, Note, Task, User
from archive.review.rows import fault_boxes
from recognition.errors import InputError


@transaction.atomic
def write_note(task: Task, kind: str, text: str, author: User) -> Note:
    """The same note sent twice is one note. A faulted box is never accepted unseen."""
    task.page.lock()
    note = task.page.notes.filter(field=task.field, author=author, kind=kind, text=text).first()
    if note and not note.closed_at:
        return note
    if kind == Note.Kind.BOX and task.field:
        fault_boxes(task.field.record, [task.field.key])
    return task.page.notes.create(
        collection=task.collection, field=task.field, author=author, kind=kind, text=text
    )


@transaction.atomic
def close_note(note: Note, reply: str, author: User) -> None:
    """Several people read the same inbox, and none replaces another's reply."""
    note.refresh_from_db(from_queryset=Note.objects.select_for_update())
    if note.closed_at and reply in ("", note.reply):
        return
    if note.reply:
        raise InputError(_("This note has had a reply in the meantime, so yours was not sent."))
    note.reply, note.closed_by, note.closed_at = reply, author, timezone.now()
    note.reply_seen = False
    note.save()


def written_by(member: Membership) -> QuerySet[Note]:
    in_sight = embargo.in_sight(member, "page", "field__record")
    return member.collection.notes.filter(in_sight, author=member.user_id)


def closed_notes(collection: Collection) -> QuerySet[Note]:
    return collection.notes.filter(closed_at__isnull=False)


def open_notes(collection: Collection) -> QuerySet[Note]:
    return collection.notes.filter(closed_at=None)


def unseen_replies(member: Membership) -> QuerySet[Note]:
    return written_by(member).filter(reply_seen=False).exclude(reply="")
