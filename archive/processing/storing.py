"""From the pipeline's frozen results to rows."""

from collections.abc import Sequence
from dataclasses import asdict

from django.db import transaction
from django.db.models import F, Max
from django.utils import timezone

from archive.models import Line, Page, Stage, TemplateVersion
from archive.processing.matching import same_place
from archive.processing.merging import merge_records
from archive.review.missed_rows import draw_page
from archive.review.staleness import ask_for_upkeep
from archive.review.values import refresh
from recognition import results
from recognition.record_templates import NAME_TYPES, RecordTemplate
from recognition.results import Layout, PageReading, PageResult, Record, Stored
from recognition.text import fold

_STAGES = {Layout: Stage.LAYOUT, PageReading: Stage.READING}


def store_result(page: Page, result: Layout | PageReading, model_version: str) -> None:
    page.results.create(
        stage=_STAGES[type(result)], model_version=model_version, data=results.pack(result)
    )


def load_result(page: Page, kind: type[Stored]) -> Stored:
    return results.unpack(kind, bytes(page.results.filter(stage=_STAGES[kind]).latest("pk").data))


@transaction.atomic
def store_records(page: Page, version: TemplateVersion, result: PageResult) -> None:
    """The page may have been read before."""
    this = Page.objects.filter(pk=page.pk)
    bare = not (result.records or any(line.words for line in result.reading.lines))
    new = this.filter(read_at=None).exists()
    if new or not bare:  # a person's word on it outlasts a new reading
        this.update(seems_blank=bare)
    if new and not bare:
        draw_page(page, result.reading.model_version)
    initials = _initials(result.records, version.definition)
    this.update(version=version, read_at=timezone.now(), misfit="", initials=initials)
    page.lock()
    _merge_lines(page, result.layout, result.reading)
    merge_records(page, result.records, result.reading.model_version)
    refresh(page)
    ask_for_upkeep(page.batch.collection_id)


def _initials(records: Sequence[Record], template: RecordTemplate) -> str:
    """Of the fields that vary most: the names, where there are any."""
    keys = [f.id for f in template.fields if f.type == "surname"] or [
        f.id for f in template.fields if f.type in NAME_TYPES
    ]
    texts = (
        field.written
        for record in records
        for key, field in record.fields.items()
        if key in keys or not keys
    )
    return "".join(sorted({word[0] for text in texts for word in fold(text).split()}))


def _merge_lines(page: Page, layout: Layout, reading: PageReading) -> None:
    """A corrected line stays, in the place of the new lines that it covers."""
    page.lines.filter(answers=None).delete()
    lines = [
        Line(page=page, text=read.text, confidence=read.confidence, **asdict(line.box))
        for line, read in zip(layout.lines, reading.lines, strict=True)
        if read.words
    ]
    for kept in page.lines.all():
        here = [line for line in lines if not line.pk and same_place(line.box, kept.box)]
        below = [line for line in lines if line.y > kept.y]
        lines.insert(lines.index((here or below)[0]) if here or below else len(lines), kept)
        lines = [line for line in lines if line not in here or line.w > 2 * kept.w]
    renumber_lines(page, lines)


def renumber_lines(page: Page, lines: Sequence[Line]) -> None:
    """Save them in this order, the new ones too."""
    last = page.lines.aggregate(last=Max("position", default=0))["last"]
    page.lines.update(position=F("position") + last + len(lines))  # clear of the new positions
    for position, line in enumerate(lines, 1):
        line.position = position
    Line.objects.bulk_update([line for line in lines if line.pk], ["position"])
    Line.objects.bulk_create(line for line in lines if not line.pk)
