"""Recent batches concern living families. Only the years that an archivist declared count."""

from django.db.models import F, Q, QuerySet
from django.utils import timezone

from archive.models import Batch, Membership


def old_enough() -> Q:
    """Of batches. With no embargo at all, an unknown year hides nothing."""
    past = Q(last_year__lt=timezone.now().year - F("collection__embargo_years"))
    return Q(collection__embargo_years=0) | Q(last_year__isnull=False) & past


def hidden_from(member: Membership) -> QuerySet[Batch]:
    """People who signed themselves up are strangers to the archivist."""
    if not member.self_registered or member.may_edit:
        return Batch.objects.none()
    return Batch.objects.filter(collection=member.collection_id).exclude(old_enough())
