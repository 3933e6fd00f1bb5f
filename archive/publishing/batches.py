"""Which of a collection's batches the embargo lets through, and when it will let the others."""

from dataclasses import dataclass

from django.utils.translation import gettext as _

from archive.accounts.embargo import old_enough
from archive.models import Batch, Collection


@dataclass(frozen=True)
class Standing:
    batch: Batch
    why_hidden: str


def standings(collection: Collection) -> list[Standing]:
    batches = collection.batches.order_by("first_year", "pk")
    hidden = set(batches.exclude(old_enough()).values_list("pk", flat=True))
    return [Standing(each, _why(each, collection) if each.pk in hidden else "") for each in batches]


def _why(batch: Batch, collection: Collection) -> str:
    if batch.last_year is None:
        return _("Its years are not given. Add them to its citation.")
    return _("Under embargo until 1 January %d.") % (batch.last_year + collection.embargo_years + 1)
