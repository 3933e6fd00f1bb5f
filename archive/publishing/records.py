"""A record as the public reads and cites it."""

from dataclasses import dataclass

from django.conf import settings
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone
from django.utils.formats import date_format
from django.utils.translation import gettext as _

from archive.exports.index import Cell, IndexPage, IndexRecord
from archive.exports.reading import read_record
from archive.models import Content, Page, Record, Value
from archive.search.hits import standing
from archive.search.spotting import Spot
from archive.search.visibility import Viewer
from recognition.record_templates import Field


@dataclass(frozen=True)
class Entry:
    field: Field
    cell: Cell | None  # with none, it is withheld

    @property
    def text(self) -> str:
        if not self.cell or self.cell.content == Content.BLANK:
            return ""
        return self.cell.standard or self.cell.written

    @property
    def standing(self) -> tuple[str, str] | None:
        if not (cell := self.cell):
            return None
        return standing(cell.needs_review, cell.machine_only, cell.single_keyed)


@dataclass(frozen=True)
class Shown:
    page: IndexPage
    record: IndexRecord
    entries: list[Entry]
    parts: list[Spot]  # two, if the act runs over the page

    @property
    def title(self) -> str:
        def texts(*types: str) -> list[str]:
            return [
                e.text for kind in types for e in self.entries if e.field.type == kind and e.text
            ]

        whole = next(iter(texts("full_name")), "")
        return (
            " ".join(texts("given_names", "surname")) or whole or _("Record %d") % self.record.row
        )

    @property
    def citation(self) -> str:
        batch, page = self.page.batch, self.page
        leaf = _("folio %s") % page.folio if page.folio else _("image %s") % page.name
        place = [batch.citation, batch.title, leaf, _("entry %d") % self.record.row]
        return _("%(title)s. %(place)s. Indexed in “%(collection)s”, %(url)s (seen %(day)s).") % {
            "title": self.title,
            "place": ", ".join(filter(None, place)),
            "collection": batch.collection,
            "url": settings.PUBLIC_URL + reverse("record", args=[self.record.uuid]),
            "day": date_format(timezone.localdate(), _("j F Y")),
        }


def shown(viewer: Viewer, record: Record) -> Shown | None:
    """None if it was removed or withdrawn. The end of an act gives the whole act."""
    if not (read := read_record(record)) or read[1].withdrawn:
        return None
    page, whole = read
    assert page.template
    keys = withheld_keys(viewer, [whole])[whole.uuid]
    fields = page.template.enabled_fields
    entries = [Entry(f, None if f.id in keys else whole.cells[f.id]) for f in fields]
    places = {page.pk: whole.box} | ({whole.end.page_id: whole.end.box} if whole.end else {})
    pages = Page.objects.in_bulk(places)
    return Shown(page, whole, entries, [Spot(pages[pk], box) for pk, box in places.items()])


def withheld_keys(viewer: Viewer, records: list[IndexRecord]) -> dict[str, set[str]]:
    """By each record's uuid: the fields that the viewer may not see, in either half of its act."""
    acts = {record.uuid: record.uuid for record in records}
    acts |= {record.end.uuid: record.uuid for record in records if record.end}
    keys: dict[str, set[str]] = {record.uuid: set() for record in records}
    withheld = Value.objects.filter(pk__among=viewer.withheld(Q(field__record__uuid__in=acts)))
    for uuid, key in withheld.values_list("field__record__uuid", "field__key"):
        keys[acts[str(uuid)]].add(key)
    return keys
