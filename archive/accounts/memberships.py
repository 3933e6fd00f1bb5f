"""Changing who belongs to a collection."""

from django.db import transaction
from django.utils.translation import gettext as _

from archive.models import Invitation, Membership, Role
from recognition.errors import InputError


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
