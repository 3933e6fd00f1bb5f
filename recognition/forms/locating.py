"""Where a template's spots lie on a page, and what is written in them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from recognition.arrays import Grey
from recognition.forms.labels import label_shifts, spot_start
from recognition.forms.registration import Fit, ends, letter_width, part_for, register
from recognition.forms.sightings import Print, read_print, sight
from recognition.forms.writing import Frame, writing_in
from recognition.handwriting.engine import Engine
from recognition.layout.tracing import Trace
from recognition.record_templates import RecordTemplate, Spot
from recognition.results import Box, Entry, Layout, Line

PRINT_SIZES = (0.9, 0.55)  # of a line's size, which the handwriting beside the print inflates
SIZE_IN_LETTERS = 3.3
RUNNING_ON = 3  # how far writing may overrun its spot, in the spot's heights
NEAR_LINES = 12
LABEL_UNSEEN = 0.8  # the certainty of a spot whose label was not found


def find_entries(
    page: Grey, layout: Layout, template: RecordTemplate, engine: Engine
) -> tuple[Entry, ...]:
    """Nothing, if the page is not this form."""
    body = _body_fit(layout, template)
    lines = _heading_lines(layout, template, body)
    smaller = [replace(line, size=line.size * share) for line in lines for share in PRINT_SIZES]
    readings = read_print(page, smaller, engine)
    fits = [fit for form in _forms(template, readings) for fit in form] or body
    readings += read_print(page, list(_expected_print(fits, template, layout)), engine)
    forms = [_parts(form, template) for form in _forms(template, readings)]
    forms = [form for form in forms if 2 * len(form) > len(template.spots)]
    if template.kind == "table":
        forms = [{spot: fit for fit in body for spot in template.spots} | next(iter(forms), {})]
    wordings = {a.text for a in template.anchors} | {a for s in template.spots for a in s.after}
    sighted = {wording: sight(wording, readings) for wording in wordings}
    entries: list[Entry] = []
    for number, form in enumerate(_in_reading_order(forms)):
        shifts = label_shifts(form, template.anchors, sighted)
        for spot, fit in form.items():
            frame = _frame(spot, fit, shifts.get(spot, 0), template, lines)
            certainty = LABEL_UNSEEN if spot.after and spot not in shifts else 1
            entry = _entry(spot, frame, writing_in(page, frame, lines, engine))
            _add(entries, replace(entry, form=number, certainty=certainty), spot.continues)
    return tuple(entries)


def _body_fit(layout: Layout, template: RecordTemplate) -> list[Fit]:
    return [Fit.of_corners(template.body, layout.body)] if template.body and layout.body else []


def _heading_lines(layout: Layout, template: RecordTemplate, body: Sequence[Fit]) -> list[Line]:
    """The lines that may be print: not the table's, nor those far from where its heading must be."""
    in_table = {cell.line for row in layout.rows for cell in row.cells}
    lines = [line for number, line in enumerate(layout.lines) if number not in in_table]
    for fit in body:
        boxes = [each.box for each in template.spots + template.anchors]
        ys = [fit.carry(complex(*corner)).imag for box in boxes for corner in (box[:2], box[2:])]
        lines = [line for line in lines if line.box.bottom > min(ys) and line.box.y < max(ys)]
    return lines


def _forms(template: RecordTemplate, readings: Sequence[Print]) -> list[list[Fit]]:
    return register({anchor: sight(anchor.text, readings) for anchor in template.anchors})


def _expected_print(
    fits: Sequence[Fit], template: RecordTemplate, layout: Layout
) -> Iterator[Line]:
    """A second look at each anchor, cut to its own size where the first fit says that it is."""
    for fit in fits:
        for anchor in template.anchors:
            letter = fit.scale * letter_width(anchor)
            start, end = (fit.carry(point) for point in ends(anchor))
            xs, ys = np.array([start.real - letter, end.real + letter]), np.imag([start, end])
            if 0 < xs.mean() < layout.width and 0 < ys.mean() < layout.height and xs[0] < xs[1]:
                yield Trace(xs, ys, SIZE_IN_LETTERS * letter).as_line(layout.width, layout.height)


def _parts(form: Sequence[Fit], template: RecordTemplate) -> dict[Spot, Fit]:
    parts = {spot: part_for(spot.box, form, template.anchors) for spot in template.spots}
    return {spot: fit for spot, fit in parts.items() if fit}


def _in_reading_order(forms: Sequence[Mapping[Spot, Fit]]) -> list[Mapping[Spot, Fit]]:
    def place(form: Mapping[Spot, Fit]) -> float:
        origin = next(iter(form.values())).carry(0)
        return origin.real + 5 * origin.imag

    return sorted(filter(None, forms), key=place)


def _frame(
    spot: Spot, fit: Fit, shift: complex, template: RecordTemplate, lines: Sequence[Line]
) -> Frame:
    left, top, right, bottom = spot.box
    origin = spot_start(spot)
    start, end = fit.carry(origin), fit.carry(complex(right, origin.imag), origin)
    height = fit.scale * (bottom - top)
    slope = _slope_near((start + end) / 2, lines)
    ahead = [
        other.box[0] - right - (bottom - top) / 3
        for other in template.spots + template.anchors
        if other.box[0] >= right and top < (other.box[1] + other.box[3]) / 2 < bottom
    ]
    room = max(0, fit.scale * min([RUNNING_ON * (bottom - top), *ahead]))
    if not shift:  # on a skewed sample, only the middle of a level box is on its line
        start = complex(start.real, (start + end).imag / 2 - slope * (end - start).real / 2)
    return Frame(start + shift, max((end - start - shift).real, height), height, slope, room)


def _slope_near(point: complex, lines: Sequence[Line]) -> float:
    long = [line for line in lines if line.box.w > 4 * line.size]
    near = sorted(long, key=lambda line: abs(complex(*np.mean(line.baseline, 0)) - point))
    slopes = [np.polyfit(*np.transpose(line.baseline), 1)[0] for line in near[:NEAR_LINES]]
    return float(np.median(slopes)) if slopes else 0


def _entry(spot: Spot, frame: Frame, writing: Sequence[Line]) -> Entry:
    right = max([frame.start.real + frame.width, *(line.box.right for line in writing)])
    return Entry(spot.field, frame.box(frame.start.real, right), tuple(writing))


def _add(entries: list[Entry], entry: Entry, continues: bool) -> None:
    same = [n for n, e in enumerate(entries) if (e.field, e.form) == (entry.field, entry.form)]
    if not (continues and same):
        entries.append(entry)
    elif entry.lines:
        before = entries[same[-1]]
        box = Box.around([before.box, entry.box])
        entries[same[-1]] = replace(before, box=box, lines=before.lines + entry.lines)
