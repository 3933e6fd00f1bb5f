"""Who can be counted on to answer. A field never waits for someone who has stopped coming."""

from datetime import timedelta

from django.utils import timezone

from archive.models import Membership, Role
from archive.review.verdicts import Team

IDLE_AFTER = timedelta(days=14)
PLENTY = 8  # no field is answered by so many, so a larger team behaves the same


def team_of(collection_id: int) -> Team:
    active = Membership.objects.filter(
        collection=collection_id, active_at__gt=timezone.now() - IDLE_AFTER
    )
    # Highest roles first, so that the arbitrators are among those taken.
    members = list(active.order_by("-role", "pk").values_list("user", "role")[:PLENTY])
    return Team(
        frozenset(user for user, _role in members),
        frozenset(user for user, role in members if role >= Role.ARBITRATOR),
    )
