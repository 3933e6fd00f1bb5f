"""Reading the index, some pages at a time, in a few queries and little memory."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from django.db.models import QuerySet

from archive.exports.acts import Loose, with_acts_joined
from archive.exports.cells import Cells
from archive.exports.index import IndexPage, IndexRecord, Status
from archive.exports.selection import Selection
from archive.models import Batch, Job, Page, Record, Template
from recognition.record_templates import RecordTemplate

FIRST_PAGES, MOST_PAGES, MOST_VALUES = 4, 512, 10_000  # at a time
_PAGE = (
    *("pk", "name", "folio", "withdrawn", "width", "height", "image", "version__template"),
    *("job__state", "read_at", "misfit", "holds_no_records"),
)
_RECORD = ("page", "pk", "uuid", "withdrawn", "unopened", "unclosed", "x", "y", "w", "h")


def read_pages(
    selection: Selection, start: Page | None = None, detail: bool = True
) -> Iterator[IndexPage]:
    """Each page in order, with or without records, perhaps from `start` on. Nothing is written."""
    batches = selection.batches.filter(pk__gte=start.batch_id) if start else selection.batches
    for batch in batches:
        pages = selection.pages.filter(batch=batch)
        if start and start.batch_id == batch.pk:
            yield from _read_from(start, pages, detail)
        else:
            yield from _read(batch, pages, detail)


def read_page(page: Page) -> IndexPage:
    """In detail. Only prose can run on, so only then are its neighbours read."""
    runs_on = page.version and page.version.definition.kind == "prose"
    beside = page.neighbours(page.batch.pages.all()).values() if runs_on else ()
    pages = page.batch.pages.filter(pk__in=[page.pk, *(each.pk for each in beside if each)])
    return next(each for each in _read(page.batch, pages, detail=True) if each.pk == page.pk)


def read_record(record: Record) -> tuple[IndexPage, IndexRecord] | None:
    """The end of an act gives the whole act, whose uuid is another. A removed row gives none."""
    before = record.page.neighbours(record.page.batch.pages.all())["previous"]
    for page in map(read_page, [record.page, *([before] if before and record.unopened else [])]):
        for each in page.records:
            if str(record.uuid) in (each.uuid, each.end and each.end.uuid):
                return page, each
    return None


def _read_from(start: Page, pages: QuerySet[Page], detail: bool) -> Iterator[IndexPage]:
    before = start.neighbours(pages)["previous"]  # whose last act it may end
    read = _read(start.batch, pages.filter(position__gte=(before or start).position), detail)
    return (page for page in read if not (before and page.pk == before.pk))


def _read(batch: Batch, pages: QuerySet[Page], detail: bool) -> Iterator[IndexPage]:
    return with_acts_joined(_Reader(batch, detail).read(pages))


class _Reader:
    def __init__(self, batch: Batch, detail: bool) -> None:
        self.batch, self.detail = batch, detail
        self.templates: dict[int, RecordTemplate] = {}

    def read(self, pages: QuerySet[Page]) -> Iterator[Loose]:
        """The first pages come soon, and then as many at once as memory allows."""
        ids = list(pages.order_by("position", "pk").values_list("pk", flat=True))
        done, size = 0, FIRST_PAGES
        while some := ids[done : done + size]:
            rows = Page.objects.filter(pk__in=some).values_list(*_PAGE, named=True)
            heads = {head.pk: head for head in rows}
            records, cells = _records(some), Cells(some, self.detail)
            yield from (self._page(heads[pk], records[pk], cells) for pk in some if pk in heads)
            done += size
            size = min(MOST_PAGES, 2 * size) if cells.count < MOST_VALUES else max(1, size // 2)

    def _page(self, head: Any, rows: Sequence[tuple[Any, ...]], cells: Cells) -> Loose:
        template = self._template(head.version__template)
        fields = template.enabled_fields if template else ()
        records: list[IndexRecord] = []
        ends = []
        for _, pk, uuid, withdrawn, unopened, unclosed, x, y, w, h in rows:
            if own := cells.of(pk, head.pk, fields):
                hidden = withdrawn or head.withdrawn
                number = len(records) + 1
                records.append(IndexRecord(pk, str(uuid), number, (x, y, w, h), hidden, own))
                ends.append((unopened, unclosed and not unopened))
        page = IndexPage(
            *(head.pk, head.name, head.folio, self.batch, _status(head, bool(records))),
            *(head.withdrawn, head.width, head.height, head.image),
            *(head.version__template, template, tuple(records)),
        )
        return (page, ends[0][0], ends[-1][1]) if ends else (page, False, False)

    def _template(self, pk: int | None) -> RecordTemplate | None:
        if pk and pk not in self.templates:
            self.templates[pk] = self.batch.in_its_years(Template(pk=pk).current.definition)
        return self.templates[pk] if pk else None


def _records(page_ids: Sequence[int]) -> dict[int, list[tuple[Any, ...]]]:
    records = Record.objects.filter(page__in=page_ids, removed=False).order_by("position", "pk")
    by_page = defaultdict(list)
    for row in records.values_list(*_RECORD):
        by_page[row[0]].append(row)
    return by_page


def _status(head: Any, has_records: bool) -> Status:
    if head.job__state == Job.State.FAILED:
        return Status.FAILED
    if head.holds_no_records:
        return Status.BLANK
    if not head.read_at or head.misfit:
        return Status.UNREAD
    return Status.READ if has_records else Status.BLANK
