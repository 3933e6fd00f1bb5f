"""Who can be counted on to answer. A field never waits for someone who has stopped coming."""

from datetime import datetime, timedelta

from django.db.models import QuerySet
from django.utils import timezone

from archive.accounts import embargo
from archive.models import Membership
from archive.models.prepared import prepared
from archive.review.verdicts import Team

IDLE_AFTER = timedelta(days=14)
PLENTY = 8  # no field is answered by so many, so a larger team behaves the same


def team_of(collection_id: int) -> Team:
    return as_a_team(active_members(collection_id))


def active_members(collection_id: int) -> list[Membership]:
    return _active(collection_id, timezone.now() - IDLE_AFTER)


def as_a_team(members: list[Membership]) -> Team:
    return Team(
        frozenset(member.user_id for member in members),
        frozenset(member.user_id for member in members if member.may_edit),
        frozenset(member.user_id for member in members if embargo.is_stranger(member)),
    )


@prepared
def _active(collection: int, since: datetime) -> QuerySet[Membership]:
    """Highest roles first and strangers last, so that those who may do most are among them."""
    active = Membership.objects.filter(collection=collection, active_at__gt=since)
    return active.order_by("-role", "self_registered", "pk").defer("terms")[:PLENTY]


def what_matters(collection_id: int) -> list[object]:
    """While this stays the same, no verdict changes with the team."""
    team = team_of(collection_id)
    groups = [team.keyers, team.arbitrators]
    if team.strangers:
        groups.append(team.keyers - team.strangers)
    listed: list[object] = [sorted(group) if len(group) < PLENTY else "plenty" for group in groups]
    return [*listed, embargo.embargoed(collection_id)] if team.strangers else listed
