"""A page in, its text and records out. Commands and Celery tasks run these same three stages."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain, islice

import numpy as np

from recognition.arrays import Grey
from recognition.device import choose_device
from recognition.entities.strays import with_strays
from recognition.entities.tables import table_records
from recognition.errors import InputError
from recognition.forms.locating import find_entries
from recognition.forms.reading import read_entries
from recognition.forms.records import form_records, with_heading
from recognition.handwriting.reader import Reader
from recognition.handwriting.words import less_grain, likeliest_language, read_words
from recognition.images import open_grey
from recognition.layout.page import lay_out
from recognition.layout.proposal import Proposal, propose
from recognition.layout.scaling import look_at, put_right
from recognition.model import Model, load_model
from recognition.prose.records import prose_records
from recognition.record_templates import RecordTemplate
from recognition.results import Layout, PageReading, PageResult, Record
from recognition.scans import Scan
from recognition.workers import side_by_side


def find_layout(
    scan: Grey, model: Model, template: RecordTemplate | None = None, turns: int | None = None
) -> Layout:
    """It finds which way up the scan goes, unless it is told the `turns`."""
    layout = lay_out(scan, look_at(scan, model.page_network, turns), template, turns)
    if template and template.kind == "prose":  # a name may be on any line
        return replace(layout, lines=tuple(replace(line, careful=True) for line in layout.lines))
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
    # Searched all at once, since each search has a fixed cost.
    for stray in layout.strays:
        lattices += model.engine.read(np.rot90(page, stray.turns), stray.lines)
    groups = [layout.lines, *(stray.lines for stray in layout.strays)]
    read = iter(read_words(lattices, list(chain(*groups)), lexicon))
    lines, *strays = (tuple(islice(read, len(group))) for group in groups)
    entries = read_entries(page, layout.entries, model.engine)
    return PageReading(model.version, less_grain(lines), entries, tuple(strays))


def extract_records(
    layout: Layout, reading: PageReading, model: Model, template: RecordTemplate
) -> tuple[Record, ...]:
    if template.kind == "prose":
        return prose_records(layout, reading, template, model.vocabulary, model.tagger)
    forms = form_records(layout, reading, template, model.vocabulary)
    if forms and template.kind == "form":
        return forms
    rows = table_records(layout, reading, template, model.vocabulary)
    rows = with_strays(rows, layout, reading, template, model.vocabulary)
    return with_heading(rows, forms[0].fields if forms else {}, template)


def process_page(
    scan: Grey, model: Model, template: RecordTemplate | None = None, turns: int | None = None
) -> PageResult:
    layout = find_layout(scan, model, template, turns)
    reading = read_lines(scan, layout, model)
    return PageResult(
        layout, reading, extract_records(layout, reading, model, template) if template else ()
    )


def survey_page(scan: Grey, model: Model, turns: int | None = None) -> tuple[PageResult, Proposal]:
    """The page as it reads with no template, and a draft of one for it."""
    view = look_at(scan, model.page_network, turns)
    layout = lay_out(scan, view, None, turns)
    reading = read_lines(scan, layout, model)
    proposal = propose(view, layout, reading, model.vocabulary.common_words)
    return PageResult(layout, reading), proposal


def process_scans(
    scans: Sequence[Scan], model: Model, template: RecordTemplate | None = None
) -> Iterator[tuple[Scan, PageResult | InputError]]:
    """In order, though pages run side by side."""
    apart = choose_device() == "cpu" and isinstance(model.engine, Reader)
    work = partial(_process_scan, model=model, template=template)
    return zip(scans, side_by_side(work, scans, apart), strict=True)


def _process_scan(
    scan: Scan, model: Model, template: RecordTemplate | None
) -> PageResult | InputError:
    try:
        return process_page(open_grey(scan.file, scan.frame), model, template)
    except InputError as error:
        return error
