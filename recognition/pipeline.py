"""A page in, its text and records out. Commands and Celery tasks both run these three stages."""

import os
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace

from recognition.arrays import Grey
from recognition.entities.tables import table_records
from recognition.errors import InputError
from recognition.forms.locating import find_entries
from recognition.forms.reading import read_entries
from recognition.forms.records import form_records, with_heading
from recognition.handwriting.reader import Reader
from recognition.handwriting.words import likeliest_language, read_words
from recognition.images import open_grey
from recognition.layout.page import lay_out
from recognition.layout.scaling import put_right
from recognition.model import Model, load_model
from recognition.record_templates import RecordTemplate
from recognition.results import Layout, PageReading, PageResult, Record
from recognition.scans import Scan

MOST_PAGES_AT_ONCE = 8


def find_layout(scan: Grey, model: Model, template: RecordTemplate | None = None) -> Layout:
    layout = lay_out(scan, model.page_network, template)
    if not (template and template.spots and (layout.rows or template.kind == "form")):
        return layout
    page = put_right(scan, layout.turns, layout.negative)
    # Finding spots takes hundreds of readings, which is too many for the other engines.
    reader = model.engine if isinstance(model.engine, Reader) else load_model().engine
    return replace(layout, entries=find_entries(page, layout, template, reader))


def read_lines(scan: Grey, layout: Layout, model: Model) -> PageReading:
    page = put_right(scan, layout.turns, layout.negative)
    lattices = model.engine.read(page, layout.lines)
    language = likeliest_language(lattices, model.vocabulary.common_words)
    lexicon = model.vocabulary.lexicon(language, "words")
    lines = read_words(lattices, layout.lines, lexicon)
    entries = read_entries(page, layout.entries, model.engine)
    return PageReading(model.version, lines, entries)


def extract_records(
    layout: Layout, reading: PageReading, model: Model, template: RecordTemplate
) -> tuple[Record, ...]:
    forms = form_records(layout, reading, template, model.vocabulary)
    if forms and template.kind == "form":
        return forms
    rows = table_records(layout, reading, template, model.vocabulary)
    return with_heading(rows, forms[0].fields if forms else {}, template)


def process_page(scan: Grey, model: Model, template: RecordTemplate | None = None) -> PageResult:
    layout = find_layout(scan, model, template)
    reading = read_lines(scan, layout, model)
    return PageResult(
        layout, reading, extract_records(layout, reading, model, template) if template else ()
    )


def process_scans(
    scans: Sequence[Scan], model: Model, template: RecordTemplate | None = None
) -> Iterator[tuple[Scan, PageResult | InputError]]:
    """In order. Pages run side by side: decoding overlaps the networks, and a GPU gets batches."""

    def process(scan: Scan) -> tuple[Scan, PageResult | InputError]:
        try:
            return scan, process_page(open_grey(scan.path, scan.frame), model, template)
        except InputError as error:
            return scan, error

    workers = min(os.cpu_count() or 1, MOST_PAGES_AT_ONCE)
    pool = ThreadPoolExecutor(workers)
    running: deque[Future[tuple[Scan, PageResult | InputError]]] = deque()
    try:
        for scan in scans:
            running.append(pool.submit(process, scan))
            if len(running) > 2 * workers:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)
