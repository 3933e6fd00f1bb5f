"""Links that create accounts and give roles."""

from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from archive.accounts.memberships import admit
from archive.accounts.terms import Consent
from archive.models import Collection, Invitation, Role, User
from recognition.errors import InputError

LIFETIME = timedelta(days=14)


def usable() -> QuerySet[Invitation]:
    return Invitation.objects.filter(expires_at__gt=timezone.now())


@transaction.atomic
def set_up_link() -> Invitation | None:
    """A fresh link that creates the first archivist, unless there is one. Older links die."""
    Invitation.objects.filter(collection=None).delete()
    return None if User.objects.exists() else invite(None, Role.ARCHIVIST, None)


def invite(collection: Collection | None, role: Role, author: User | None) -> Invitation:
    return Invitation.objects.create(
        collection=collection, role=role, author=author, expires_at=timezone.now() + LIFETIME
    )


def adds_nothing(invitation: Invitation, user: User) -> bool:
    return user.memberships.filter(
        collection=invitation.collection, role__gte=invitation.role
    ).exists()


@transaction.atomic
def accept(invitation: Invitation, user: User, consent: Consent | None = None) -> None:
    """Give the role to the user, who is saved here if new. It never lowers a role."""
    if user.pk and adds_nothing(invitation, user):
        return
    link = usable().filter(pk=invitation.pk)
    if not (link.delete()[0] if invitation.single_use else link.exists()):
        raise InputError(_("This link has been used, or has expired."))
    user.may_create_collections |= invitation.role == Role.ARCHIVIST
    user.is_operator |= invitation.collection is None
    user.save()
    if invitation.collection:
        admit(invitation.collection, user, invitation.role, consent)
