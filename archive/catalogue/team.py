"""Changes to a collection's people. Who is there to ask decides which fields are finished."""

from django.db import transaction

from archive.accounts import invitations, memberships
from archive.accounts.terms import Consent
from archive.models import Collection, Invitation, Membership, Role, User
from archive.review import known_answers, queue, staleness


@transaction.atomic
def join_by_link(invitation: Invitation, user: User, consent: Consent | None) -> None:
    invitations.accept(invitation, user, consent)
    if invitation.collection:
        _take_on(invitation.collection, user)


@transaction.atomic
def sign_up(collection: Collection, user: User, consent: Consent | None) -> None:
    """The user is saved here if new."""
    if not user.pk:
        user.save()
    memberships.admit(collection, user, Role.VOLUNTEER, consent, self_registered=True)
    _take_on(collection, user)


def _take_on(collection: Collection, user: User) -> None:
    """Leaving and joining again does not clear a person's known-answer results."""
    member = collection.memberships.get(user=user)
    member.unreliable = known_answers.is_unreliable(known_answers.remembered(member))
    member.save(update_fields=["unreliable"])
    staleness.ask_for_upkeep(collection.pk)


@transaction.atomic
def change_role(member: Membership, role: Role | None) -> None:
    """With no role the person leaves the collection."""
    lowered = role is None or role < member.role
    memberships.change_role(member, role)  # first, since `queue.hand` locks in this order too
    if lowered:
        queue.release(member)
    staleness.ask_for_upkeep(member.collection_id)
