"""Records from a page's entries, and a table's heading on each of its rows."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from recognition.entities.decoders import decoder_for
from recognition.entities.guesses import Guess
from recognition.entities.signals import first_reading, with_signals
from recognition.entities.values import is_ditto
from recognition.forms.wording import reworded
from recognition.handwriting.lattice import Lattice, Span
from recognition.handwriting.overlaying import combined
from recognition.record_templates import RecordTemplate
from recognition.results import Box, Entry, FieldReading, Layout, PageReading, Record
from recognition.text import fold
from recognition.vocabulary import Vocabulary

NO_INK = 0.7  # the confidence that a spot is blank because no writing was found in it
DITTO, DITTOED = 0.7, ("place", "text", "date", "choice", "surname")
Filled = tuple[Entry, Lattice | None]


def form_records(
    layout: Layout, reading: PageReading, template: RecordTemplate, vocabulary: Vocabulary
) -> tuple[Record, ...]:
    """One for each form on the page, with the fields that have spots."""
    forms: dict[int, list[Filled]] = {}
    for entry, packed in zip(layout.entries, reading.entries, strict=True):
        forms.setdefault(entry.form, []).append((entry, Lattice.unpack(packed) if packed else None))
    return tuple(_record(filled, template, vocabulary) for filled in forms.values())


def with_heading(
    rows: Sequence[Record], heading: Mapping[str, FieldReading], template: RecordTemplate
) -> tuple[Record, ...]:
    """Every row repeats the heading's fields, with the same box."""

    def reading(name: str, row: Record) -> FieldReading:
        if name not in template.heading_ids and name in row.fields:
            return row.fields[name]
        found = heading.get(name, FieldReading("", "", 0, rows[0].box))
        return replace(found, signals=()) if row.unexplained else found

    return tuple(
        replace(row, fields={f.id: reading(f.id, row) for f in template.enabled_fields})
        for row in rows
    )


def _record(filled: Sequence[Filled], template: RecordTemplate, vocabulary: Vocabulary) -> Record:
    box = Box.around(entry.box for entry, _ in filled)
    spotted = {spot.field for spot in template.spots}
    fields = dict.fromkeys(spotted, FieldReading("", "", 0, box))
    fields |= _read(filled, template, vocabulary)
    for entry, lattice in sorted(filled, key=lambda pair: pair[0].box.y):
        above = _above(entry, filled, template)
        if lattice and above and template.kind == "form" and _is_ditto(entry, lattice):
            fields[entry.field] = _copied(fields[above], entry.box)
    understood = sum(bool(field.standard) for field in fields.values())
    enabled = {f.id: fields[f.id] for f in template.enabled_fields if f.id in fields}
    if understood < min(2, len(fields)):
        return Record({n: replace(f, signals=()) for n, f in enabled.items()}, box, True)
    return Record(enabled, box)


def _copied(source: FieldReading, box: Box) -> FieldReading:
    """A form's ditto is no link, so it is judged as a less sure reading of its source."""
    confidence = source.confidence * DITTO
    copy = first_reading(source.written, source.standard, confidence, box, source.alternatives)
    return replace(
        copy, signals=source.signals and copy.signals + source.signals[len(copy.signals) :]
    )


def _read(
    filled: Sequence[Filled], template: RecordTemplate, vocabulary: Vocabulary
) -> dict[str, FieldReading]:
    entries, first = {}, {}
    for field in template.fields:
        if own := [pair for pair in filled if pair[0].field == field.id]:
            entries[field], span = _as_one(own)
            if span:
                first[field] = decoder_for(field, template, vocabulary).read([span])[0], span
    guesses = {field: guess for field, (guess, _) in first.items()}
    guesses |= reworded(first, template, vocabulary)
    return {
        field.id: with_signals(
            [_reading(entry, guesses.get(field))],
            [first[field][1] if field in first else None],
            field,
            template.language,
            vocabulary,
        )[0]
        for field, entry in entries.items()
    }


def _as_one(own: Sequence[Filled]) -> tuple[Entry, Span | None]:
    written = [(entry, lattice) for entry, lattice in own if lattice]
    if not written:
        return own[0][0], None
    (entry, first), *others = sorted(written, key=lambda pair: not fold(pair[1].best_path()))
    lattice = combined(first, [other for _, other in others])
    return entry, Span(lattice, 0, len(lattice.log_probs))


def _reading(entry: Entry, guess: Guess | None) -> FieldReading:
    if not guess:
        return first_reading("", "", NO_INK * entry.certainty, entry.box)
    if not guess.written:  # ink that reads as nothing is unread, not blank
        return FieldReading("", guess.standard, 0, entry.box, guess.alternatives)
    confidence = min(guess.confidence, 1) * entry.certainty
    return first_reading(guess.written, guess.standard, confidence, entry.box, guess.alternatives)


def _above(entry: Entry, filled: Sequence[Filled], template: RecordTemplate) -> str:
    """The field on the line above, if it is of the same type and so can be meant by a ditto."""
    box, kind = entry.box, template.field(entry.field).type
    fields = (
        other.field
        for other, _ in filled
        if 0.4 * box.h < box.bottom - other.box.bottom < 1.5 * box.h
        and other.box.x < box.right
        and box.x < other.box.right
        and template.field(other.field).type == kind
    )
    return next(fields, "") if kind in DITTOED else ""


def _is_ditto(entry: Entry, lattice: Lattice) -> bool:
    """Readers take lone ditto marks for ones, or for nothing. On a form, a dash means none."""
    text = lattice.best_path()
    widest = max(line.baseline[-1][0] - line.baseline[0][0] for line in entry.lines)
    marks = widest < entry.box.h and not fold(text).strip("1 ")
    return (marks or is_ditto(text) or fold(text) == "same") and set(text.strip()) != {"-"}
