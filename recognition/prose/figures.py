"""Dates in figures alone, such as `3/4/1820`. The grammar drops the marks that part them."""

import re

from recognition.entities.dates import parse_date
from recognition.entities.guesses import Guess
from recognition.handwriting.lattice import Span
from recognition.record_templates import RecordTemplate

IN_FIGURES = re.compile(r"(?<!\d)\d\d? ?[-/.] ?\d\d? ?[-/.] ?(\d{4}|\d\d)(?!\d)")


def date_in_figures(span: Span, template: RecordTemplate) -> Guess:
    """The first that is a day in the template's years. Blank if there is none."""
    placed = [(c, frame) for c, frame in span.lattice.path if span.start <= frame < span.stop]
    frames = [frame for characters, frame in placed for _ in characters]
    first, last = template.years
    for found in IN_FIGURES.finditer("".join(characters for characters, _ in placed)):
        standard = parse_date(found[0], template.language, template.years)
        year = standard[:4]
        if standard and (not year.isdigit() or first <= int(year) <= last):
            chances = span.lattice.folded[frames[found.start() : found.end()]].max(1)
            return Guess(found[0], standard, float(chances.prod()))
    return Guess()
