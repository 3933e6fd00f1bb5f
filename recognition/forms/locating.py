"""Where a template's spots lie on a page, and what is written in them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from recognition.arrays import Grey
from recognition.forms.labels import label_shifts, spot_start
from recognition.forms.leftovers import with_leftovers
from recognition.forms.registration import Fit, ends, letter_width, register, spots_of
from recognition.forms.sightings import Print, read_print, sight
from recognition.forms.writing import Frame, writing_in
from recognition.handwriting.engine import Engine
from recognition.layout.tracing import Trace
from recognition.record_templates import RecordTemplate, Spot
from recognition.results import Box, Entry, Layout, Line, lines_in

PRINT_SIZES = (0.9, 0.55)  # of a line's size, which the handwriting beside the print inflates
SIZE_IN_LETTERS = 4.2
RUNNING_ON = 6  # how far writing may overrun its spot, in the spot's heights
NEAR_LINES = 12
TAKEN_FOR_ROWS = 5  # lines of a heading, at most, where rows are found from the writing
LOWEST_SPOT = 10  # pixels
MOST_SEEN = 0.8  # if a table's body leads to this share of the anchors, no more are sought
LABEL_UNSEEN, BY_BODY_ALONE = 0.8, 0.6  # how certain a spot's place is then


def find_entries(
    page: Grey, layout: Layout, template: RecordTemplate, engine: Engine
) -> tuple[Entry, ...]:
    """Nothing, if the page is not this form."""
    body = _body_fit(layout, template)
    lines = _heading_lines(layout, template, body)
    readings = _read_print(page, layout, lines, body, template, engine)
    wordings = {a.text for a in template.anchors} | {a for s in template.spots for a in s.after}
    sighted = {wording: sight(wording, readings) for wording in wordings}
    registered = register({a: sighted[a.text] for a in template.anchors})
    forms = _forms(registered, body, template)
    entries: list[Entry] = []
    for number, form in enumerate(forms):
        shifts = label_shifts(form, template.anchors, sighted)
        for spot, fit in form.items():
            frame = _frame(spot, fit, shifts.get(spot, 0), template, lines)
            if not _on_page(frame, layout):
                continue
            frame = replace(frame, width=min(frame.width, layout.width - frame.start.real))
            entry = _entry(spot, frame, writing_in(page, frame, lines, engine))
            certainty = 1 if spot in shifts else _certainty_without_label(spot, fit)
            _add(entries, replace(entry, form=number, certainty=certainty), spot.continues)
    if entries and template.kind == "form":
        return with_leftovers(entries, registered, page, layout, template, engine)
    return tuple(entries)


def _body_fit(layout: Layout, template: RecordTemplate) -> list[Fit]:
    return [Fit.of_corners(template.body, layout.body)] if template.body and layout.body else []


def _heading_lines(layout: Layout, template: RecordTemplate, body: Sequence[Fit]) -> list[Line]:
    """The lines that may be print: neither the table's nor far from its heading."""
    rows = [row for n, row in enumerate(layout.rows) if row.ruled or n >= TAKEN_FOR_ROWS]
    in_table = lines_in(rows)
    lines = [line for number, line in enumerate(layout.lines) if number not in in_table]
    for fit in body:
        boxes = [each.box for each in template.spots + template.anchors]
        ys = [fit.carry(complex(*corner)).imag for box in boxes for corner in (box[:2], box[2:])]
        top, bottom = min(ys) - np.ptp(ys) / 3, max(ys) + np.ptp(ys) / 3
        lines = [line for line in lines if line.box.bottom > top and line.box.y < bottom]
    return lines


def _read_print(
    page: Grey,
    layout: Layout,
    lines: Sequence[Line],
    body: Sequence[Fit],
    template: RecordTemplate,
    engine: Engine,
) -> list[Print]:
    def fits(readings: Sequence[Print]) -> list[Fit]:
        sighted = {anchor: sight(anchor.text, readings) for anchor in template.anchors}
        return [fit for form in register(sighted, fewest=2) for fit in form]

    def expected(fits: Sequence[Fit]) -> list[Print]:
        sought = list(_expected_print(fits, template, layout))
        read = read_print(page, [line for _, line in sought], engine)
        return [replace(one, expected=text) for one, (text, _) in zip(read, sought, strict=True)]

    readings = expected(body)
    if any(len(fit.matches) > MOST_SEEN * len(template.anchors) for fit in fits(readings)):
        return readings
    smaller = [replace(line, size=line.size * share) for line in lines for share in PRINT_SIZES]
    readings += read_print(page, smaller, engine)
    return readings + expected(fits(readings))


def _expected_print(
    fits: Sequence[Fit], template: RecordTemplate, layout: Layout
) -> Iterator[tuple[str, Line]]:
    """A line for each anchor, of the print's own size, where a fit says that it is."""
    for fit in fits:
        for anchor in template.anchors:
            letter = fit.scale * letter_width(anchor)
            start, end = (fit.carry(point) for point in ends(anchor))
            xs, ys = np.array([start.real - letter, end.real + letter]), np.imag([start, end])
            if 0 < xs.mean() < layout.width and 0 < ys.mean() < layout.height and xs[0] < xs[1]:
                trace = Trace(xs, ys, SIZE_IN_LETTERS * letter)
                yield anchor.text, trace.as_line(layout.width, layout.height)


def _forms(
    registered: Sequence[Sequence[Fit]], body: Sequence[Fit], template: RecordTemplate
) -> list[dict[Spot, Fit]]:
    """In reading order, each with the fit for each spot. A table has one heading."""

    def place(form: Mapping[Spot, Fit]) -> float:
        origin = next(iter(form.values())).carry(0)
        return origin.real + 5 * origin.imag

    forms = [spots for form in registered if (spots := spots_of(form, template))]
    if template.kind == "form":
        return sorted(forms, key=place)
    return [{spot: fit for fit in body for spot in template.spots} | next(iter(forms), {})]


def _certainty_without_label(spot: Spot, fit: Fit) -> float:
    return BY_BODY_ALONE if not fit.matches else LABEL_UNSEEN if spot.after else 1


def _frame(
    spot: Spot, fit: Fit, shift: complex, template: RecordTemplate, lines: Sequence[Line]
) -> Frame:
    left, top, right, bottom = spot.box
    origin = spot_start(spot)
    start, end = fit.carry(origin), fit.carry(complex(right, origin.imag), origin)
    height = max(fit.scale * (bottom - top), LOWEST_SPOT)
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


def _on_page(frame: Frame, layout: Layout) -> bool:
    """A spot that the scan cuts off is unread, not blank."""
    x, y = frame.start.real + frame.height / 2, frame.start.imag
    return 0 < x < layout.width and 0 < y < layout.height


def _slope_near(point: complex, lines: Sequence[Line]) -> float:
    long = [line for line in lines if line.box.w > 4 * line.size]
    near = sorted(long, key=lambda line: abs(complex(*np.mean(line.baseline, 0)) - point))
    baselines = (np.transpose(line.baseline) for line in near[:NEAR_LINES])
    slopes = [np.polyfit(xs, ys, 1)[0] for xs, ys in baselines]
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
