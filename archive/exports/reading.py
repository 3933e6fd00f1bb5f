"""Reading the index, some pages at a time, in a few queries and little memory."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from django.db.models import QuerySet, TextField
from django.db.models.functions import Cast

from archive.exports.acts import Loose, pages_before, with_acts_joined
from archive.exports.cells import Cells
from archive.exports.index import IndexPage, IndexRecord, Status
from archive.exports.selection import Selection
from archive.exports.tuples import tuples
from archive.models import Batch, Job, Page, Record, Template
from archive.review.dittos import with_records
from archive.review.values import refresh_stale
from recognition.record_templates import RecordTemplate

FIRST_PAGES, MOST_PAGES, MOST_VALUES = 64, 512, 10_000  # at a time
_PAGE = (
    *("pk", "name", "folio", "withdrawn", "width", "height", "image", "version__template"),
    *("job__state", "read_at", "misfit", "holds_no_records", "position"),
)
_RECORD = (
    "page",
    "pk",
    Cast("uuid", TextField()),
    "withdrawn",
    "unopened",
    "unclosed",
    "unexplained",
    "x",
    "y",
    "w",
    "h",
)
UNOPENED, UNCLOSED = _RECORD.index("unopened"), _RECORD.index("unclosed")


def read_pages(
    selection: Selection, start: Page | None = None, detail: bool = True, settling: bool = False
) -> Iterator[IndexPage]:
    """Each page in order, perhaps from `start` on. Only `settling` stale pages writes anything."""
    batches = selection.batches.filter(pk__gte=start.batch_id) if start else selection.batches
    for batch in batches:
        reader, pages = _Reader(batch, detail, settling), selection.pages.filter(batch=batch)
        if start and start.batch_id == batch.pk:
            yield from reader.read_from(start, pages)
        else:
            yield from reader.read(pages)


def read_page(page: Page) -> IndexPage:
    """In detail. Only prose can run on, so only then are its neighbours read."""
    runs_on = page.version and page.version.definition.kind == "prose"
    beside = page.neighbours(with_records(page.batch)).values() if runs_on else ()
    pages = page.batch.pages.filter(pk__in=[page.pk, *(each.pk for each in beside if each)])
    return next(each for each in _Reader(page.batch).read(pages) if each.pk == page.pk)


def read_record(record: Record) -> tuple[IndexPage, IndexRecord] | None:
    """The end of an act gives the whole act, whose uuid is another. A removed row gives none."""
    before = record.page.neighbours(with_records(record.page.batch))["previous"]
    for page in map(read_page, [record.page, *([before] if before and record.unopened else [])]):
        for each in page.records:
            if str(record.uuid) in (each.uuid, each.end and each.end.uuid):
                return page, each
    return None


class _Reader:
    def __init__(self, batch: Batch, detail: bool = True, settling: bool = False) -> None:
        self.batch, self.detail, self.settling = batch, detail, settling
        self.templates: dict[int, RecordTemplate] = {}

    def read(self, pages: QuerySet[Page]) -> Iterator[IndexPage]:
        return with_acts_joined(self._loose(pages))

    def read_from(self, start: Page, pages: QuerySet[Page]) -> Iterator[IndexPage]:
        before = start.neighbours(with_records(self.batch))["previous"]  # its last act may run on
        read = self.read(pages.filter(position__gte=(before or start).position))
        earlier = set(pages.filter(position__lt=start.position).values_list("pk", flat=True))
        return (page for page in read if page.pk not in earlier)

    def _loose(self, pages: QuerySet[Page]) -> Iterator[Loose]:
        """The first pages come soon, and then as many at once as memory allows."""
        stale = dict(pages.order_by("position", "pk").values_list("pk", "stale"))
        ids = list(stale)
        done, size = 0, FIRST_PAGES
        while some := ids[done : done + size]:
            if self.settling and any(stale[pk] for pk in some):
                refresh_stale(Page.objects.filter(pk__in=some))
            cells = Cells(some, self.detail)
            yield from self._some(some, cells)
            done += size
            size = min(MOST_PAGES, 4 * size) if cells.count < MOST_VALUES else max(1, size // 2)

    def _some(self, ids: Sequence[int], cells: Cells) -> Iterator[Loose]:
        pages = Page.objects.filter(pk__in=ids).order_by("position", "pk")
        heads, records = list(pages.values_list(*_PAGE, named=True)), _records(ids)
        ending = [
            head.position for head in heads if records[head.pk] and records[head.pk][0][UNOPENED]
        ]
        before = pages_before(self.batch, ending[0], ending[-1]) if ending else {}
        for head in heads:
            rows = records[head.pk]
            ends = before.get(head.pk) if rows and rows[0][UNOPENED] else None
            left_open = bool(rows and rows[-1][UNCLOSED] and not rows[-1][UNOPENED])
            yield self._page(head, rows, cells), ends, left_open

    def _page(self, head: Any, rows: Sequence[tuple[Any, ...]], cells: Cells) -> IndexPage:
        template = self._template(head.version__template)
        fields = template.enabled_fields if template else ()
        records: list[IndexRecord] = []
        for _, pk, uuid, withdrawn, _, _, stray, x, y, w, h in rows:
            if own := cells.of(pk, head.pk, fields):
                hidden = withdrawn or head.withdrawn
                number = len(records) + 1
                area = x, y, w, h
                records.append(
                    IndexRecord(pk, _dashed(uuid), number, area, hidden, own, None, stray)
                )
        return IndexPage(
            *(head.pk, head.name, head.folio, self.batch, _status(head, bool(records))),
            *(head.withdrawn, head.width, head.height, head.image),
            *(head.version__template, template, tuple(records)),
        )

    def _template(self, pk: int | None) -> RecordTemplate | None:
        if pk and pk not in self.templates:
            self.templates[pk] = self.batch.in_its_years(Template(pk=pk).current.definition)
        return self.templates[pk] if pk else None


def _records(page_ids: Sequence[int]) -> dict[int, list[tuple[Any, ...]]]:
    records = Record.objects.filter(page__in=page_ids, removed=False).order_by("position", "pk")
    by_page = defaultdict(list)
    for row in tuples(records, *_RECORD):
        by_page[row[0]].append(row)
    return by_page


def _dashed(uuid: str) -> str:
    """SQLite keeps it without its dashes."""
    if "-" in uuid:
        return uuid
    return f"{uuid[:8]}-{uuid[8:12]}-{uuid[12:16]}-{uuid[16:20]}-{uuid[20:]}"


def _status(head: Any, has_records: bool) -> Status:
    if head.job__state == Job.State.FAILED:
        return Status.FAILED
    if head.holds_no_records:
        return Status.BLANK
    if not head.read_at or head.misfit:
        return Status.UNREAD
    return Status.READ if has_records else Status.BLANK
