"""From the pipeline's frozen results to rows."""

from dataclasses import asdict

from django.db import transaction
from django.db.models import F, Max
from django.utils import timezone

from archive.models import Line, Page, Stage, TemplateVersion
from archive.processing.matching import same_place
from archive.processing.merging import merge_records
from archive.review.values import refresh
from recognition import results
from recognition.results import Layout, PageReading, PageResult, Stored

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
    Page.objects.filter(pk=page.pk).update(version=version, read_at=timezone.now(), misfit="")
    page.lock()
    _merge_lines(page, result.layout, result.reading)
    merge_records(page, result.records, result.reading.model_version)
    refresh(page)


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
    last = page.lines.aggregate(last=Max("position", default=0))["last"]
    page.lines.update(position=F("position") + last + len(lines))  # clear of the new positions
    for position, line in enumerate(lines, 1):
        line.position = position
    Line.objects.bulk_update([line for line in lines if line.pk], ["position"])
    Line.objects.bulk_create(line for line in lines if not line.pk)
