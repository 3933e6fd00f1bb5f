"""Recent batches concern living families. Only the years that an archivist declared count."""

from django.db.models import F, Model, Q, QuerySet
from django.utils import timezone

from archive.models import Batch, Membership, Page, Record
from archive.models.pages import SECOND_SCAN

# Of values: the dittos that would give away a record which is withdrawn, or whose page is.
REPEATS_WITHDRAWN = Q(ditto_of__field__record__withdrawn=True) | Q(
    ditto_of__field__record__page__withdrawn=True
)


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


def hides(member: Membership, subject: Model) -> bool:
    """A batch, or anything that lies on a page."""
    if not is_stranger(member):
        return False
    if isinstance(subject, Batch):
        return hidden_from(member).filter(pk=subject.pk).exists()
    if isinstance(subject, Page | Record) and subject.withdrawn:
        return True
    if isinstance(subject, Page) and Page.objects.filter(SECOND_SCAN, pk=subject.pk).exists():
        return True  # it has no records, so what is withdrawn could not be painted over on it
    holders = (getattr(subject, name, None) for name in ("field", "record", "page", "batch"))
    return any(hides(member, holder) for holder in holders if isinstance(holder, Model))
