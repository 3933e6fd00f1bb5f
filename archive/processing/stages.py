"""Each stage loads what the one before stored, calls the pipeline and stores the result."""

import functools
from dataclasses import replace

from archive.intake import originals, pictures, twins
from archive.intake.unpacking import unpack
from archive.jobs.claims import finishing
from archive.models import Collection, Fingerprint, Job, Page, Stage, Template
from archive.processing import fitting
from archive.processing.merging import has_peoples_work
from archive.processing.storing import load_result, store_records, store_result
from archive.search.vectors import store_vectors
from recognition import images, pipeline
from recognition.arrays import Floats, Grey
from recognition.handwriting.style import hand_of
from recognition.layout.scaling import put_right
from recognition.model import Model, load_model
from recognition.record_templates import RecordTemplate
from recognition.results import Layout, PageReading, PageResult
from recognition.spotting.embedding import embed_words, embedding_version
from recognition.template_changes import as_read
from recognition.twins import fingerprint
from recognition.vocabulary import joined

__all__ = ["extract_records", "find_layout", "model_for", "read_lines", "unpack"]


def find_layout(job: Job) -> None:
    """A page with no template stops here, with its pictures ready for the designer."""
    page, model = Page.objects.get(job=job), load_model()
    scan, template = originals.as_scanned(page), page.expected_template
    definition = _definition(page, template) if template else None
    layout = pipeline.find_layout(images.to_grey(scan), model, definition, fixed_turns(page))
    upright = images.upright(scan, layout)
    if not page.image or page.turned or layout.turns != originals.layout_of(page).turns:
        pictures.write_pictures(page, upright)
    marks = fingerprint(images.to_grey(upright))
    with finishing(job, then=Stage.READING if template else None):
        pictures.save_pictures(page)
        store_result(page, layout, model.version)
        Fingerprint.objects.update_or_create(page=page, defaults={"data": marks})


def read_lines(job: Job) -> None:
    page = Page.objects.get(job=job)
    model = model_for(page.collection)
    upright, layout = _put_right(grey_scan(page), load_result(page, Layout))
    reading = pipeline.read_lines(upright, layout, model)
    vectors = _study(page, upright, layout, reading, model)
    twin = twins.find_twin(page, upright)
    with finishing(job, then=Stage.ENTITIES):
        _store_reading(page, reading, vectors, model)
        twins.note_twin(page, twin)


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
        _try_the_others(job, page, template, result, model)


def model_for(collection: Collection) -> Model:
    model = load_model(collection.model.fetch() if collection.model else None)
    return model.with_lists(joined(collection.name_lists.values_list("kind", "counts")))


def grey_scan(page: Page) -> Grey:
    return images.to_grey(originals.as_scanned(page))


def fixed_turns(page: Page) -> int | None:
    """A page stays the way up that a person has put it, or worked on it."""
    return originals.layout_of(page).turns if page.turned or has_peoples_work(page) else None


def _try_the_others(
    job: Job, page: Page, first: Template, misfit: PageResult, model: Model
) -> None:
    others, scan = fitting.alternatives(page, first), functools.cache(lambda: grey_scan(page))

    def read_as(other: Template) -> PageResult:
        return pipeline.process_page(scan(), model, _definition(page, other), misfit.layout.turns)

    if not (best := fitting.best_fit(others, read_as)):
        with finishing(job):
            page.misfit = fitting.why_not(page, [first, *others], misfit)
            page.save(update_fields=["misfit"])
        return
    template, result = best
    vectors = _study(page, *_put_right(scan(), result.layout), result.reading, model)
    with finishing(job):
        store_result(page, result.layout, model.version)
        _store_reading(page, result.reading, vectors, model)
        store_records(page, template.versions.latest("pk"), result)


def _put_right(scan: Grey, layout: Layout) -> tuple[Grey, Layout]:
    """With a layout that says so, lest each step do it again."""
    return put_right(scan, layout.turns, layout.negative), replace(layout, turns=0, negative=False)


def _study(page: Page, upright: Grey, layout: Layout, reading: PageReading, model: Model) -> Floats:
    """Sets the page's hand, and returns its words' vectors."""
    page.hand = hand_of(upright, layout, reading)
    return embed_words(upright, layout, reading, model)


def _store_reading(page: Page, reading: PageReading, vectors: Floats, model: Model) -> None:
    page.save(update_fields=["hand"])
    store_result(page, reading, model.version)
    store_vectors(page, reading, vectors, embedding_version(model))


def _definition(page: Page, template: Template) -> RecordTemplate:
    return page.batch.in_its_years(as_read(template.current.definition))
