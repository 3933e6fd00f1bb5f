"""Recent batches concern living families. Only the years that an archivist declared count."""

from collections.abc import Callable, Iterator
from functools import reduce
from operator import or_
from typing import Any, Concatenate

from django.db.models import F, Model, Q, QuerySet
from django.utils import timezone

from archive.models import Batch, Membership, Page, Record
from archive.models.pages import second_scan
from archive.models.prepared import Arguments, Row, prepared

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
    return _too_recent(member.collection_id)


def _too_recent(collection: int) -> QuerySet[Batch]:
    return Batch.objects.filter(collection=collection).exclude(old_enough())


def embargoed(collection: int) -> list[int]:
    """The batches that strangers cannot help with."""
    return _embargoed(collection, _year=timezone.now().year)


@prepared
def _embargoed(collection: int, *, _year: int) -> QuerySet[Batch, int]:
    return _too_recent(collection).order_by("pk").values_list("pk", flat=True)


def in_sight(member: Membership, page: str, record: str | None = None) -> Q:
    """Of rows that reach a page, and perhaps a record, by these lookups: not embargoed for the
    member, nor withdrawn. A row whose record is null is judged by its page."""
    if not is_stranger(member):
        return Q()
    shown = Q(**{f"{page}__withdrawn": False}) & ~Q(**{f"{page}__batch__in": hidden_from(member)})
    return shown & ~Q(**{f"{record}__withdrawn": True}) if record else shown


def prepared_for_member(
    build: Callable[Concatenate[Membership, Arguments], QuerySet[Any, Row]],
) -> Callable[Concatenate[Membership, Arguments], list[Row]]:
    """As `prepared`, for a query that depends on a member's ids and on what they may see."""

    @prepared
    def rows(collection: int, user: int, *rest: Any, sight: Any, **shape: Any) -> Any:
        role, self_registered, _year = sight
        member = Membership(collection_id=collection, user_id=user)
        member.role, member.self_registered = role, self_registered
        return build(member, *rest, **shape)

    def for_member(member: Membership, /, *rest: Any, **shape: Any) -> Any:
        sight = member.role, member.self_registered, timezone.now().year
        return rows(member.collection_id, member.user_id, *rest, sight=sight, **shape)

    return for_member


def hides(member: Membership, subject: Model) -> bool:
    """A batch, or anything that lies on a page."""
    model = type(subject)
    may_be_hidden = is_stranger(member) and (model is Batch or _holders(model))
    return bool(may_be_hidden and _hidden(member, subject.pk, model=model))


@prepared_for_member
def _hidden(member: Membership, pk: int, *, model: type[Model]) -> QuerySet[Any, Any]:
    hidden = reduce(or_, _reasons_to_hide(member, model, ""))
    return model._base_manager.filter(hidden, pk=pk).order_by().values_list("pk")


def _reasons_to_hide(member: Membership, model: type[Model], path: str) -> Iterator[Q]:
    if model is Batch:
        yield Q((f"{path}pk__in", hidden_from(member)))
    if model in (Page, Record):
        yield Q((f"{path}withdrawn", True))
    if model is Page:  # it has no records, so what is withdrawn could not be painted over on it
        yield second_scan(path)
    for holder in _holders(model):
        yield from _reasons_to_hide(member, holder.related_model, f"{path}{holder.name}__")


def _holders(model: type[Model]) -> list[Any]:
    links = (each for each in model._meta.fields if each.is_relation)
    return [link for link in links if link.name in ("field", "record", "page", "batch")]
