"""Changing who belongs to a collection."""

from dataclasses import asdict

from django.db import transaction
from django.utils.translation import gettext as _

from archive.accounts.terms import Consent
from archive.models import Collection, Invitation, Membership, Role, User
from recognition.errors import InputError


def admit(
    collection: Collection,
    user: User,
    role: int,
    consent: Consent | None,
    self_registered: bool = False,
) -> None:
    """A newcomer needs to have consented. A member keeps their terms, and any higher role."""
    if consent:
        joining = {"role": role, "self_registered": self_registered} | asdict(consent)
        collection.memberships.get_or_create(user=user, defaults=joining)
    membership = collection.memberships.filter(user=user)
    if not membership.exists():
        raise InputError(_("To join, accept the terms of contribution."))
    membership.filter(role__lt=role).update(role=role)


def set_credited(membership: Membership, credited: bool) -> None:
    membership.credited = credited
    membership.save(update_fields=["credited"])


@transaction.atomic
def change_role(membership: Membership, role: Role | None) -> None:
    """With no role the person leaves the collection. Their answers stay."""
    if role != Role.ARCHIVIST:
        archivists = membership.collection.memberships.filter(role=Role.ARCHIVIST)
        if list(archivists.select_for_update()) == [membership]:
            raise InputError(_("A collection needs an archivist. Appoint another one first."))
        # Otherwise they could come back through a link that they made themselves.
        Invitation.objects.filter(collection=membership.collection, author=membership.user).delete()
    if role is None:
        membership.delete()
    else:
        membership.role = role
        membership.save(update_fields=["role"])
