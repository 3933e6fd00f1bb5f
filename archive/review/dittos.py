"""A ditto is a link to the value that it repeats, which may be on an earlier page."""

from django.db import transaction
from django.db.models import F, Q, QuerySet

from archive.models import Content, Page, Upload, Value
from recognition.entities.carrying import follows
from recognition.scans import page_name


def carry_down(page: Page) -> None:
    """Call this with the page locked. Only later pages are locked here, so none can deadlock."""
    _link(page)
    while later := page.batch.pages.filter(position__gt=page.position).first():
        later.lock()
        open_ended = _dittos(later).exclude(ditto_of__field__record__page=later)
        if not (open_ended.exists() and _link(later)):
            return
        page = later


def part_around(upload: Upload) -> None:
    """A file that sorts between two pages comes between their rows, whether or not it opens."""
    reaching_back = Value.objects.filter(
        field__record__page__batch=upload.batch_id, ditto_of__isnull=False
    ).exclude(ditto_of__field__record__page=F("field__record__page"))
    for page in upload.batch.pages.filter(pk__in=reaching_back.values("field__record__page")):
        if not page_before(page):
            with transaction.atomic():
                page.lock()
                carry_down(page)


def _in_use(page: Page) -> QuerySet[Value]:
    return Value.objects.filter(field__record__page=page, field__record__removed=False)


def _dittos(page: Page) -> QuerySet[Value]:
    return _in_use(page).filter(content=Content.DITTO)


def _link(page: Page) -> bool:
    """Whether anything changed."""
    keys = set(_dittos(page).values_list("field__key", flat=True))
    if not keys:
        return False
    has_rows = page.definition.kind == "table"
    sources = _foot(before, keys) if has_rows and (before := page_before(page)) else {}
    values = _in_use(page).filter(field__key__in=keys).order_by("field__record__position")
    changed = []
    for value in values.annotate(key=F("field__key"), stray=F("field__record__unexplained")):
        if value.content == Content.DITTO:
            source = sources.get(value.key)
            link = (source.pk, source.standard) if source else (None, "")
            if (value.ditto_of_id, value.standard) != link:
                value.ditto_of_id, value.standard = link
                changed.append(value)
        elif has_rows and value.content != Content.BLANK and (value.answer_id or not value.stray):
            sources[value.key] = value
    return bool(Value.objects.bulk_update(changed, ["ditto_of", "standard"]))


def page_before(page: Page) -> Page | None:
    """The page that this one's rows continue, if there surely is one."""
    before = page.batch.pages.filter(position__lt=page.position).last()
    if not (before and before.version and page.version) or before.misfit:
        return None
    unopened = page.batch.uploads.filter(pages=None).values_list("name", flat=True)
    alike = before.version.template_id == page.version.template_id
    return before if alike and follows(before.name, page.name, map(page_name, unopened)) else None


def _foot(page: Page, keys: set[str]) -> dict[str, Value]:
    """What the last row's fields say, or repeat."""
    records = page.records.filter(Q(unexplained=False) | Q(fields__answers__late=False))
    last = records.filter(removed=False).last()
    values = Value.objects.filter(field__record=last, field__key__in=keys) if last else ()
    return {
        value.field.key: source
        for value in values
        if (source := value.ditto_of if value.content == Content.DITTO else value)
        and source.content != Content.BLANK
    }
