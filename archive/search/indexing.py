"""Keeping the postings in step with the values. Review only marks a page; the work is done here."""

import math
import time
from collections.abc import Iterator
from typing import NamedTuple

from django.db import transaction
from django.db.models import QuerySet

from archive.models import Content, Page, Posting, Term, UnindexedPage, Value
from archive.models.sharing import giving_way
from archive.search.acts import page_after
from archive.search.words import sound_of, terms_of, years_of
from recognition.record_templates import NAME_TYPES, Field

Kind = Posting.Kind


class _Entry(NamedTuple):
    text: str
    record: int
    value: int
    source: int
    kind: int
    alternative: bool
    batch: int
    first_year: int | None = None
    last_year: int | None = None


def unindexed() -> QuerySet[Page]:
    return Page.objects.filter(pk__in=UnindexedPage.objects.values("page"))


def catch_up(seconds: float = math.inf, polite: bool = False) -> int:
    """Says how many pages were left for lack of time."""
    end = time.monotonic() + seconds
    pages = list(unindexed().order_by("pk").values_list("pk", flat=True))
    for done, pk in enumerate(pages):
        if time.monotonic() > end:
            return len(pages) - done
        if page := unindexed().filter(pk=pk).first():
            with giving_way(polite):
                index_page(page)
    return 0


@transaction.atomic
def index_page(page: Page) -> None:
    """And the later pages that its dittos carry down to, which are locked in the same order."""
    page.lock()
    _write(page)
    while later := page_after(page):
        later.lock()
        dittos = Value.objects.filter(field__record__page=later, content=Content.DITTO)
        if not (dittos.exclude(ditto_of__field__record__page=later).exists() and _write(later)):
            return
        page = later


def kind_of(field: Field) -> Kind | None:
    """None for numbers and closed lists, by which nobody looks a person up."""
    if field.type in NAME_TYPES:
        return Kind.NAME
    if field.type == "place" or field.word_list == "counties":
        return Kind.PLACE
    if field.type == "date":
        return Kind.YEAR
    return Kind.TEXT if field.type == "text" and not (field.word_list or field.choices) else None


def _write(page: Page) -> bool:
    """Whether anything changed."""
    UnindexedPage.objects.filter(page=page).delete()
    postings = Posting.objects.filter(record__page=page)
    rows = postings.values_list("pk", "term__text", *_Entry._fields[1:])
    had = {_Entry(*entry): pk for pk, *entry in rows}
    wanted = set(_dated(list(_entries(page)))) if page.version_id else set()
    Posting.objects.filter(pk__in=[had[entry] for entry in had.keys() - wanted]).delete()
    new = sorted(wanted - had.keys())
    terms = _terms({entry.text for entry in new})
    Posting.objects.bulk_create(
        Posting(
            term_id=terms[entry.text],
            record_id=entry.record,
            batch_id=entry.batch,
            value_id=entry.value,
            source_id=entry.source,
            kind=entry.kind,
            alternative=entry.alternative,
            first_year=entry.first_year,
            last_year=entry.last_year,
        )
        for entry in new
    )
    return had.keys() != wanted


def _entries(page: Page) -> Iterator[_Entry]:
    fields = {field.id: field for field in page.definition.enabled_fields}
    kinds = {key: kind for key, field in fields.items() if (kind := kind_of(field))}
    values = Value.objects.filter(
        field__record__page=page, field__record__removed=False, field__key__in=kinds
    )
    for value in values.select_related("field", "reading", "ditto_of__reading"):
        key = value.field.key
        if source := value.ditto_of if value.content == Content.DITTO else value:
            for text, other in _words(source, fields[key]).items():
                record = value.field.record_id
                yield _Entry(text, record, value.pk, source.pk, kinds[key], other, page.batch_id)


def _dated(entries: list[_Entry]) -> Iterator[_Entry]:
    dates = [entry for entry in entries if entry.kind == Kind.YEAR]
    years: dict[int, list[int]] = {date.record: [] for date in dates if not date.alternative}
    for date in dates:
        if date.record in years:
            years[date.record].append(int(date.text))
    for entry in entries:
        own = years.get(entry.record)
        yield entry._replace(first_year=min(own), last_year=max(own)) if own else entry


def _words(value: Value, field: Field) -> dict[str, bool]:
    """Each with whether it is only an alternative."""

    def words(*texts: str) -> set[str]:
        if field.type == "date":
            return years_of(" ".join(texts))
        return {term for text in texts for term in terms_of(text, field.type == "surname")}

    reading = value.reading
    read = [reading.written, reading.standard] if reading and not reading.ditto else []
    others = words(*read, *reading.alternatives) if reading else set()
    own = words(value.written, value.standard) if value.content == Content.TEXT else set()
    return dict.fromkeys(others, True) | dict.fromkeys(own, False)


def _terms(texts: set[str]) -> dict[str, int]:
    known = Term.objects.filter(text__in=texts).values_list("text", "pk")
    if new := sorted(texts - dict(known).keys()):  # sorted, so that two writers cannot deadlock
        terms = (Term(text=text, sound=sound_of(text)) for text in new)
        Term.objects.bulk_create(terms, ignore_conflicts=True)
    return dict(known.all())
