"""A ditto is a link to the value that it repeats, which may be on an earlier page."""

from collections.abc import Collection as Keys
from collections.abc import Iterable

from django.db.models import Exists, OuterRef, Q, QuerySet

from archive.models import Batch, Content, Page, Record, Value
from archive.models.pages import SECOND_SCAN
from archive.models.prepared import prepared
from archive.review import repeating
from recognition.entities.carrying import follows
from recognition.file_names import page_name


def carry_down(page: Page, keys: Keys[str] | None = None, onwards: bool = True) -> list[Page]:
    """Call this with the page locked. Only later pages are locked here, so none can deadlock.

    Gives the later pages that it changed.
    """
    _link(page, keys)
    changed = []
    while onwards and (later := in_the_book(page.batch).filter(position__gt=page.position).first()):
        later.lock()
        if not _link(later, keys, only_reaching_back=True):
            break
        changed.append(page := later)
    return changed


def in_the_book(batch: Batch) -> QuerySet[Page]:
    """Rows run on past a blank page, and past a second scan of a page."""
    return batch.pages.exclude(blank=True).exclude(SECOND_SCAN)


def with_records(batch: Batch) -> QuerySet[Page]:
    return batch.pages.filter(Exists(Record.objects.filter(page=OuterRef("pk"), removed=False)))


def _in_use(page: int) -> QuerySet[Value]:
    return Value.objects.filter(field__record__page=page, field__record__removed=False)


def _link(page: Page, keys: Keys[str] | None, only_reaching_back: bool = False) -> bool:
    """Whether anything changed."""
    dittos = _in_use(page.pk).filter(
        Q() if keys is None else Q(field__key__in=keys), content=Content.DITTO
    )
    if only_reaching_back:
        dittos = dittos.exclude(ditto_of__field__record__page=page)
    if not (keys := set(dittos.values_list("field__key", flat=True))):
        return False
    has_rows = page.definition.kind == "table"
    own, changed = {key: _column(page.pk, key) for key in keys}, []
    walked = (step for values in own.values() for step in repeating.walk(values))
    reaches_back = has_rows and any(v.content == Content.DITTO and not above for v, above in walked)
    foot = _foot(before, keys) if reaches_back and (before := page_before(page)) else {}
    for key, values in own.items():
        for value, above in repeating.walk(values, foot.get(key)):
            link = (above.pk, above.standard) if above and has_rows else (None, "")
            if value.content == Content.DITTO and (value.ditto_of_id, value.standard) != link:
                value.ditto_of_id, value.standard = link
                changed.append(value)
    return bool(Value.objects.bulk_update(changed, ["ditto_of", "standard"]))


def column(page: int, key: str) -> QuerySet[Value]:
    """From the top down, less the removed rows."""
    values = _in_use(page).filter(field__key=key).select_related("field__record")
    unwanted = (f"field__record__{name}" for name in ("uuid", "x", "y", "w", "h"))
    return values.defer(*unwanted).order_by("field__record__position", "pk")


_column = prepared(column)


def page_before(page: Page) -> Page | None:
    """The page that this one's rows continue, if there surely is one."""
    before = in_the_book(page.batch).filter(position__lt=page.position).last()
    return before if before and adjoins(before, page, unopened_names(page.batch)) else None


def adjoins(before: Page, page: Page, unopened: Iterable[str]) -> bool:
    """Of neighbours in the book."""
    if not (before.version and page.version) or before.misfit:
        return False
    alike = before.version.template_id == page.version.template_id
    return alike and follows(before.name, page.name, map(page_name, unopened))


def unopened_names(batch: Batch) -> Iterable[str]:
    return batch.uploads.unopened().values_list("name", flat=True)


def _foot(page: Page, keys: set[str]) -> dict[str, Value]:
    """What the last row's fields say, or repeat."""
    records = page.records.filter(Q(unexplained=False) | Q(fields__answers__late=False))
    last = records.filter(removed=False).last()
    cells = Value.objects.filter(field__key__in=keys).select_related("field", "ditto_of")
    values = cells.filter(field__record=last) if last else ()
    return {
        value.field.key: source
        for value in values
        if (source := value.ditto_of if value.content == Content.DITTO else value)
        and source.content != Content.BLANK
    }
