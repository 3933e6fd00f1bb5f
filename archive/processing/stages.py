"""Each stage loads what the one before stored, calls the pipeline and stores the result."""

import msgspec

from archive.intake.pictures import write_pictures
from archive.intake.unpacking import open_scan
from archive.jobs.claims import finishing
from archive.models import Job, Page, Stage
from archive.processing.storing import load_result, store_records, store_result
from recognition import images, pipeline
from recognition.model import load_model
from recognition.record_templates import RecordTemplate
from recognition.results import Layout, PageReading


def find_layout(job: Job) -> None:
    page, model = Page.objects.get(job=job), load_model()
    scan = open_scan(page.upload, page.frame)
    layout = pipeline.find_layout(images.to_grey(scan), model, _template(page))
    write_pictures(page, images.upright(scan, layout))
    with finishing(job, then=Stage.READING):
        page.save(update_fields=["width", "height", "image", "thumbnail"])
        store_result(page, layout, model.version)


def read_lines(job: Job) -> None:
    page, model = Page.objects.get(job=job), load_model()
    grey = images.to_grey(open_scan(page.upload, page.frame))
    reading = pipeline.read_lines(grey, load_result(page, Layout), model)
    with finishing(job, then=Stage.ENTITIES):
        store_result(page, reading, model.version)


def extract_records(job: Job) -> None:
    page, model = Page.objects.get(job=job), load_model()
    layout, reading = load_result(page, Layout), load_result(page, PageReading)
    records = pipeline.extract_records(layout, reading, model, _template(page))
    with finishing(job):
        store_records(Page.objects.get(pk=page.pk), layout, reading, records)


def _template(page: Page) -> RecordTemplate:
    """Every field is read, so that one switched on later needs no second reading."""
    template = page.batch.definition
    fields = tuple(msgspec.structs.replace(field, enabled=True) for field in template.fields)
    return msgspec.structs.replace(template, fields=fields)
