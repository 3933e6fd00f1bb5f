"""Each stage loads what the one before stored, calls the pipeline and stores the result."""

import functools

from django.utils.translation import gettext as _

from archive.intake.pictures import write_pictures
from archive.intake.unpacking import open_scan, unpack_upload
from archive.jobs.claims import finishing
from archive.models import Collection, Job, Page, Stage, Template
from archive.processing import fitting
from archive.processing.merging import has_peoples_work
from archive.processing.storing import load_result, store_records, store_result
from archive.review.dittos import part_around
from archive.search.indexing import catch_up
from archive.search.vectors import store_vectors
from recognition import images, pipeline
from recognition.arrays import Grey
from recognition.errors import InputError
from recognition.handwriting.style import hand_of
from recognition.layout.scaling import put_right
from recognition.model import Model, load_model
from recognition.record_templates import RecordTemplate
from recognition.results import Layout, PageReading, PageResult
from recognition.spotting.embedding import embed_words, embedding_version
from recognition.template_changes import as_read
from recognition.vocabulary import joined

INDEXING_SECONDS = 2


def unpack(job: Job) -> None:
    try:
        unpack_upload(job)
    finally:
        part_around(job.upload)


def find_layout(job: Job) -> None:
    """A page with no template stops here, with its pictures ready for the designer."""
    page, model = Page.objects.get(job=job), load_model()
    scan, template = open_scan(page.upload, page.frame), page.expected_template
    definition = _definition(page, template) if template else None
    layout = pipeline.find_layout(images.to_grey(scan), model, definition)
    if not page.image or _turned(page, layout):
        if has_peoples_work(page):
            raise InputError(_("it now comes out another way up, so it keeps its earlier records"))
        write_pictures(page, images.upright(scan, layout))
    with finishing(job, then=Stage.READING if template else None):
        page.save(update_fields=["width", "height", "image", "thumbnail"])
        store_result(page, layout, model.version)


def read_lines(job: Job) -> None:
    page = Page.objects.get(job=job)
    model, scan, layout = model_for(page.collection), grey_scan(page), load_result(page, Layout)
    reading = pipeline.read_lines(scan, layout, model)
    page.hand = hand_of(put_right(scan, layout.turns, layout.negative), layout, reading)
    vectors = embed_words(scan, layout, reading, model)
    with finishing(job, then=Stage.ENTITIES):
        page.save(update_fields=["hand"])
        store_result(page, reading, model.version)
        store_vectors(page, reading, vectors, embedding_version(model))


def extract_records(job: Job) -> None:
    page = Page.objects.get(job=job)
    model = model_for(page.collection)
    layout, reading = load_result(page, Layout), load_result(page, PageReading)
    template = page.expected_template
    assert template
    records = pipeline.extract_records(layout, reading, model, _definition(page, template))
    result = PageResult(layout, reading, records)
    if page.chosen_template or fitting.fits(records):
        with finishing(job):
            store_records(page, template.versions.latest("pk"), result)
    else:
        _try_the_others(job, page, template, result)
    catch_up([page.batch.collection_id], INDEXING_SECONDS)


def model_for(collection: Collection) -> Model:
    model = load_model(collection.model.folder if collection.model else None)
    return model.with_lists(joined(collection.name_lists.values_list("kind", "counts")))


def grey_scan(page: Page) -> Grey:
    return images.to_grey(open_scan(page.upload, page.frame))


def _try_the_others(job: Job, page: Page, first: Template, misfit: PageResult) -> None:
    others, model = fitting.alternatives(page, first), model_for(page.collection)
    scan = functools.cache(lambda: grey_scan(page))
    best = fitting.best_fit(
        others, lambda other: pipeline.process_page(scan(), model, _definition(page, other))
    )
    if not best:
        with finishing(job):
            page.misfit = fitting.why_not(page, [first, *others], misfit)
            page.save(update_fields=["misfit"])
        return
    template, result = best
    vectors = embed_words(scan(), result.layout, result.reading, model)
    with finishing(job):
        store_result(page, result.layout, model.version)
        store_result(page, result.reading, model.version)
        store_vectors(page, result.reading, vectors, embedding_version(model))
        store_records(page, template.versions.latest("pk"), result)


def _turned(page: Page, layout: Layout) -> bool:
    return page.results.exists() and load_result(page, Layout).turns != layout.turns


def _definition(page: Page, template: Template) -> RecordTemplate:
    return page.batch.in_its_years(as_read(template.current.definition))
