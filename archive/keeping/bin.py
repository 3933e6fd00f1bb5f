"""Deleting so that it can be undone.

Every way to a collection's data starts from a membership, an invitation, open sign-up or
publication, so a deleted collection loses all four. A deleted batch moves to a collection of its
own that never had them. No other query needs to know of the bin.
"""

import msgspec
from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from archive.catalogue import record_templates
from archive.keeping.ownership import owned_by, owning_keys
from archive.models import Batch, Collection, Deletion, LearntModel, Membership, Role, User, Work
from archive.models.deletions import KEPT_FOR
from archive.review import staleness
from recognition.errors import InputError

SHUT = {"published": False, "open_sign_up": False}


def undoable(user: User) -> QuerySet[Deletion]:
    """Those of the collections that the user manages, or did when they were deleted."""
    manages = user.memberships.filter(role=Role.ARCHIVIST).values("collection")
    managed = user.former_memberships.filter(role=Role.ARCHIVIST).values("deletion")
    in_time = Deletion.objects.filter(purging=False, created_at__gt=timezone.now() - KEPT_FOR)
    return in_time.filter(Q(collection__in=manages) | Q(pk__in=managed))


@transaction.atomic
def delete_batch(batch: Batch, author: User) -> Deletion:
    _set_work_aside(batch)
    _lock_pages(batch)
    if not Batch.objects.filter(pk=batch.pk).update(deleted=True):
        raise InputError(_("It has already been deleted."))
    hidden = Collection.objects.create(title=batch.title, deleted=True, learns=False)
    _move(batch, hidden)
    staleness.ask_for_upkeep(batch.collection_id)
    return Deletion.objects.create(
        collection_id=batch.collection_id, batch=batch, hidden=hidden, author=author
    )


@transaction.atomic
def delete_collection(collection: Collection, author: User) -> Deletion:
    _set_work_aside(collection)
    lessons = collection.learnt_models.filter(
        state__in=[LearntModel.State.WAITING, LearntModel.State.LEARNING]
    )
    lessons.update(state=LearntModel.State.FAILED, reason=_("The collection was deleted."))
    this = Collection.objects.filter(pk=collection.pk)
    settings = this.select_for_update().values(*SHUT).first()
    if settings is None:
        raise InputError(_("It has already been deleted."))
    this.update(deleted=True, **SHUT)
    deletion = Deletion.objects.create(
        collection=collection, hidden=collection, settings=settings, author=author
    )
    for details in collection.memberships.values():
        user, role = details["user_id"], details["role"]
        deletion.members.create(user_id=user, role=role, details=msgspec.to_builtins(details))
    collection.memberships.all().delete()
    collection.invitations.all().delete()
    return deletion


@transaction.atomic
def undo(deletion: Deletion) -> Batch | Collection:
    if not Deletion.objects.select_for_update().filter(pk=deletion.pk, purging=False):
        raise InputError(_("It is no longer in the bin."))
    if deletion.batch:
        return _bring_back_batch(deletion, deletion.batch)
    return _bring_back_collection(deletion, deletion.collection)


def _bring_back_batch(deletion: Deletion, batch: Batch) -> Batch:
    _lock_pages(batch)
    Batch._base_manager.filter(pk=batch.pk).update(deleted=False)
    _move(batch, deletion.collection)
    _resume_work(batch)
    deletion.hidden.delete()
    batch.refresh_from_db()
    record_templates.catch_up(batch)
    staleness.mark_stale(deletion.collection, batch=batch)  # the rules may have changed meanwhile
    return batch


def _bring_back_collection(deletion: Deletion, collection: Collection) -> Collection:
    Collection._base_manager.filter(pk=collection.pk).update(deleted=False, **deletion.settings)
    columns = {field.attname for field in Membership._meta.concrete_fields}
    for former in deletion.members.all():
        details = {name: value for name, value in former.details.items() if name in columns}
        Membership(**details).save_base(raw=True)  # which keeps the day of joining
    deletion.delete()
    _resume_work(collection)
    staleness.ask_for_upkeep(collection.pk)
    return collection


def _lock_pages(batch: Batch) -> None:
    """An answer or a reading that is being stored ends first."""
    list(batch.pages.select_for_update().values_list("pk"))


def _move(batch: Batch, collection: Collection) -> None:
    Batch._base_manager.filter(pk=batch.pk).update(collection=collection)
    for rows in owned_by(batch):
        for key in owning_keys(rows.model):
            if key.remote_field.model is Collection:
                rows.update(**{key.name: collection})


def _work_of(owner: Batch | Collection) -> list[QuerySet[Work]]:
    return [rows for rows in owned_by(owner) if issubclass(rows.model, Work)]


def _set_work_aside(owner: Batch | Collection) -> None:
    """A worker that has some of it in hand loses it, and stores nothing."""
    for rows in _work_of(owner):
        rows.filter(state__in=Work.BUSY).update(state=Work.State.SET_ASIDE, nudged_at=None)


def _resume_work(owner: Batch | Collection) -> None:
    for rows in _work_of(owner):
        rows.filter(state=Work.State.SET_ASIDE).update(state=Work.State.WAITING)
