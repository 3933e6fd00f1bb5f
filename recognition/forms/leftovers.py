"""What a page holds besides the forms that were found on it."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby
from statistics import median

from recognition.arrays import Grey
from recognition.forms.registration import Fit, letter_width, spots_of
from recognition.handwriting.engine import Engine
from recognition.handwriting.lettering import NARROWEST, Hand, Lettered, lettered
from recognition.layout.blocks import blocks_of
from recognition.record_templates import RecordTemplate
from recognition.results import Box, Entry, Layout, Line

# In line sizes.
WITHIN_A_FORM, WITHIN_A_BLOCK = 2.0, 4.0  # the widest bare paper
FEWEST_LETTERS = 12
MOSTLY = 0.6
OVER_PRINT = 1.2  # how much wider than the form's own letters writing must be


def with_leftovers(
    entries: Sequence[Entry],
    registered: Sequence[Sequence[Fit]],
    page: Grey,
    layout: Layout,
    template: RecordTemplate,
    engine: Engine,
) -> tuple[Entry, ...]:
    """Each leftover becomes a form with nothing read in it, which goes to a person."""
    found, leftovers = _found_and_glimpsed(registered, template, layout)
    known = [*found, *leftovers, *(entry.box for entry in entries)]
    if blocks := _blocks_apart(layout.lines, known):
        hand = _hand(_words(page, [line for e in entries for line in e.lines], engine), registered)
        written = (block for block in blocks if _is_written(_words(page, block, engine), hand))
        leftovers += [Box.around(line.box for line in block) for block in written]
    merged = list(entries)
    for number, box in enumerate(leftovers, entries[-1].form + 1):
        blank = Entry(template.spots[0].field, box, form=number, certainty=0)
        merged.insert(_next_form(box, merged), blank)
    return tuple(merged)


def _found_and_glimpsed(
    registered: Sequence[Sequence[Fit]], template: RecordTemplate, layout: Layout
) -> tuple[list[Box], list[Box]]:
    """The second are forms of which too little print was seen to place their spots."""
    extents = [(_extent(fits, template, layout), spots_of(fits, template)) for fits in registered]
    found = [box for box, spots in extents if spots]
    glimpsed: list[Box] = []
    for box, spots in extents:
        if not spots and not any(known.holds(*box.middle) for known in found + glimpsed):
            glimpsed.append(box)
    return found, glimpsed


def _next_form(box: Box, entries: Sequence[Entry]) -> int:
    """Where the entries start of the first form that is read after `box`."""
    for _, own in groupby(entries, lambda entry: entry.form):
        form = list(own)
        whole = Box.around(entry.box for entry in form)
        abreast = box.y < whole.bottom and whole.y < box.bottom
        if box.x < whole.x if abreast else box.y < whole.y:
            return entries.index(form[0])
    return len(entries)


def _extent(fits: Sequence[Fit], template: RecordTemplate, layout: Layout) -> Box:
    """A form in one piece reaches as far as the sample does, even where no print was sighted."""
    points = [point for fit in fits for point in fit.page]
    if len(fits) == 1:
        areas = [each.box for each in template.spots + template.anchors]
        points += [fits[0].carry(complex(*corner)) for a in areas for corner in (a[:2], a[2:])]
    xs, ys = [point.real for point in points], [point.imag for point in points]
    return Box.between(min(xs), min(ys), min(max(xs), layout.width), min(max(ys), layout.height))


def _blocks_apart(lines: Sequence[Line], forms: Sequence[Box]) -> list[list[Line]]:
    size = median(line.size for line in lines)
    apart = _apart(lines, forms, WITHIN_A_FORM * size)
    blocks = blocks_of([line.box for line in apart], WITHIN_A_BLOCK * size)
    return [[apart[number] for number in block] for block in blocks]


def _apart(lines: Sequence[Line], forms: Sequence[Box], gap: float) -> list[Line]:
    """A form runs on above and below its anchors, with titles, signatures and filing notes."""
    in_line = [line for line in lines if any(f.x < line.box.middle[0] < f.right for f in forms)]
    attached = {
        in_line[number]
        for block in blocks_of([line.box for line in in_line], gap)
        if any(form.gap_to(in_line[number].box) < gap for number in block for form in forms)
        for number in block
    }
    return [line for line in lines if line not in attached]


def _words(page: Grey, lines: Sequence[Line], engine: Engine) -> list[Lettered]:
    return [word for lattice in engine.read(page, lines) for word in lettered(lattice)]


def _hand(answers: Sequence[Lettered], registered: Sequence[Sequence[Fit]]) -> Hand:
    """Answers that are as small as the print, or missing, must not make print pass for them."""
    hand, fit = Hand.of(answers), registered[0][0]
    least = OVER_PRINT * fit.scale * median(map(letter_width, fit.matches))
    return replace(hand, pitch=max(hand.pitch, least / NARROWEST))


def _is_written(words: Sequence[Lettered], hand: Hand) -> bool:
    """Much print, as on the back of a card, asks questions that the template does not index."""
    share = hand.share_of(words)
    return share > MOSTLY and share * sum(len(word.text) for word in words) >= FEWEST_LETTERS
