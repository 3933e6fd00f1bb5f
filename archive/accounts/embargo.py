"""Recent batches concern living families. Only the years that an archivist declared count."""

from django.db.models import F, Q, QuerySet
from django.utils import timezone

from archive.models import Batch, Membership


def old_enough() -> Q:
    """Of batches. With no embargo at all, an unknown year hides nothing."""
    past = Q(last_year__lt=timezone.now().year - F("collection__embargo_years"))
    return Q(collection__embargo_years=0) | Q(last_year__isnull=False) & past


def is_stranger(member: Membership) -> bool:
    """Anyone can sign up, so what is kept from the public is kept from those who did."""
    return member.self_registered and not member.may_edit


def hidden_from(member: Membership) -> QuerySet[Batch]:
    if not is_stranger(member):
        return Batch.objects.none()
    return Batch.objects.filter(collection=member.collection_id).exclude(old_enough())


def in_sight(member: Membership, page: str, record: str | None = None) -> Q:
    """Of rows that reach a page, and perhaps a record, by these lookups: not embargoed for the
    member, nor withdrawn. A row whose record is null is judged by its page."""
    if not is_stranger(member):
        return Q()
    shown = Q(**{f"{page}__withdrawn": False}) & ~Q(**{f"{page}__batch__in": hidden_from(member)})
    return shown & ~Q(**{f"{record}__withdrawn": True}) if record else shown
