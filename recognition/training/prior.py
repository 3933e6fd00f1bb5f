"""The calibration's shipped prior, fitted to census sheets that the reader never learnt from."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from recognition.confidence.calibration import ANY_TYPE, FORMAT, Calibration, Evidence, Fit
from recognition.confidence.regression import Belief
from recognition.entities.decoders import PARTICLES
from recognition.entities.signals import WORDED, Signals
from recognition.entities.values import is_ditto, standardise
from recognition.images import open_grey
from recognition.model import Model
from recognition.pipeline import process_page
from recognition.record_templates import NAME_TYPES, RecordTemplate
from recognition.results import Box, PageResult
from recognition.scans import Scan, find_scans
from recognition.template_files import load_template
from recognition.training.census import LabelledSheet, labelled_sheets
from recognition.training.teaching.answers import KeyedPage, KeyedRow, verdicts

# Before any evidence: the decoder is roughly right, and each other signal is a mild warning.
GUESS = Signals(-1.2, excess=0.5, blur=0.3, edits=0.3, rarity=0.5, new_initial=0.5, apart=0.5)
# How far each weight may be from the guess, and again from one collection to another.
SPREAD = Signals(0.15, 0.1, 0.15, 0.15, 0.25, 0.1, 0.15, blank=1.0, ditto=1.0)
CONSTANT, CONSTANT_SPREAD = -1.5, 0.7
SHIFTS_SUPPOSED = (1.0, 4.0, 10.0, 3.5, 1.0, 0.3, 0.15, 0.05)
# The date grammar leaves some chance to every rival, so a date's log odds mean more than they say.
DATE_STEEPER, DATE_SPREAD, DATE_PIVOT = -0.7, 0.35, 0.5
DIGITS = 4


def held_out_evidence(folders: Sequence[Path], model: Model) -> list[Evidence]:
    pages = held_out_pages(folders, model)
    found = (each.evidence for page, read in pages for each in verdicts(page, read.records))
    return [each for each in found if each.signals]


def fitted_prior(evidence: Sequence[Evidence]) -> Calibration:
    """Four sheets can tell names, other words and codes apart, and no more. They hold no dates."""
    fits = {ANY_TYPE: _fitted([each for each in evidence if each.type not in WORDED])}
    fits["date"] = _steeper(fits[ANY_TYPE].belief)
    for types in (NAME_TYPES, [type for type in WORDED if type not in NAME_TYPES]):
        fits |= dict.fromkeys(types, _fitted([each for each in evidence if each.type in types]))
    return Calibration(FORMAT, "", fits)


def _fitted(evidence: Sequence[Evidence]) -> Fit:
    """The census's own fields are forgotten, and the rest is loosened for another collection."""
    spread, supposed = np.diag(np.square([CONSTANT_SPREAD, *SPREAD])), np.array(SHIFTS_SUPPOSED)
    found = Fit.of(Belief(np.array([CONSTANT, *GUESS]), spread, supposed)).updated(evidence).belief
    shared = slice(len(spread))
    parts = (
        found.mean[shared],
        found.covariance[shared, shared] + spread,
        found.shifts * supposed.sum() / found.shifts.sum(),
    )
    return Fit.of(Belief(*(part.round(DIGITS) for part in parts)))


def _steeper(codes: Belief) -> Fit:
    turn = np.zeros(len(codes.mean))
    turn[:3] = -DATE_PIVOT, 1, -1  # the constant, the log odds, and not their excess
    mean = codes.mean + DATE_STEEPER * turn
    covariance = codes.covariance + DATE_SPREAD**2 * np.outer(turn, turn)
    return Fit.of(Belief(mean.round(DIGITS), covariance.round(DIGITS), codes.shifts))


def held_out_pages(folders: Sequence[Path], model: Model) -> Iterator[tuple[KeyedPage, PageResult]]:
    sheets = {sheet.image: sheet for sheet in labelled_sheets().values() if sheet.held_out}
    for scan in find_scans(folders)[0]:
        if sheet := sheets.get(scan.path.name):
            template = load_template(sheet.form.replace("-", "-census-"))
            page = process_page(open_grey(scan.file, scan.frame), model, template)
            yield _keyed_page(scan, sheet, page, template), page


def _keyed_page(
    scan: Scan, sheet: LabelledSheet, page: PageResult, template: RecordTemplate
) -> KeyedPage:
    rows = [
        _keyed_row(Box.around(cell.box for cell in row.cells), cells, template)
        for row, cells in zip(page.layout.rows, sheet.cells, strict=False)
        if cells["name"]
    ]
    return KeyedPage(scan, template, page.layout, rows, learnt=False)


def _keyed_row(box: Box, cells: dict[str, str], template: RecordTemplate) -> KeyedRow:
    """Labels are as written. One that is unsure, or that its field cannot take, is left out."""
    cells, values, dittos = cells | _names(cells["name"]), {}, set()
    for field in template.enabled_fields:
        text = cells.get(field.id, "?")
        for mark in field.marks:
            text = re.sub(rf"[- ]+{re.escape(mark)}\Z", "", text)
        if is_ditto(text) or (field.carries_down and not text):
            values[field.id] = text or '"'
            dittos.add(field.id)
        elif "?" not in text and bool(text) == bool(value := standardise(text, field, template)):
            values[field.id] = value
    return KeyedRow(box, values, frozenset(dittos), frozenset(values))


def _names(cell: str) -> dict[str, str]:
    surname, _, given_names = cell.partition(" ")
    if "?" in cell or surname.lower() in {*PARTICLES, "mc"}:
        return {}
    return {"surname": surname, "given_names": given_names}
