"""A small census page, with closed lists, a heading and the look of its words."""

import msgspec
import numpy as np

from archive.models import Page
from archive.processing.storing import store_records
from archive.search.vectors import store_vectors
from recognition import results
from recognition.record_templates import Column, Field, RecordTemplate, Spot
from recognition.results import Box, FieldReading, Word
from recognition.spotting.phoc import phoc

from .building import UNSURE, unread_page

COLUMNS = (
    Field("surname", "Surname", "surname", choices=("Abel",)),
    Field("relationship", "Relationship", "choice", choices=("Head", "Son", "Daughter")),
    Field("birthplace", "Birthplace", "place"),
)
CENSUS = RecordTemplate(
    format=1,
    title="Census",
    kind="table",
    language="en",
    fields=(*COLUMNS, Field("state", "State", "place")),
    columns=tuple(Column(1, (field.id,)) for field in COLUMNS),
    spots=(Spot("state", (100, 0, 300, 40)),),
)
MARGIN = Box(750, 50, 200, 40)


def read_census(batch, rows, name="census", margin="Note", weights="test"):
    """Each word looks as it was read."""
    template = batch.collection.templates.filter(versions__data__title="Census").first()
    if not template:
        template = batch.collection.templates.create()
        template.versions.create(data=msgspec.to_builtins(CENSUS))
    page = unread_page(batch, name, (1000, 100 + 50 * len(rows)))
    records, words = [], [Word(margin, 0.8, MARGIN)]
    for number, row in enumerate(rows, 1):
        own = [
            Word(text, 0.8, Box(100 + 200 * n, 50 * number, 200, 40)) for n, text in enumerate(row)
        ]
        fields = {
            field.id: FieldReading(word.text, word.text, 0.8, word.box, signals=(UNSURE,))
            for field, word in zip(
                CENSUS.fields, [*own, Word("Utah", 0.8, Box(100, 0, 200, 40))], strict=True
            )
        }
        records.append(results.Record(fields, Box(100, 50 * number, 600, 40)))
        words += [word for word in own if word.text]
    layout = results.Layout(page.width, page.height, lines=(results.Line((), 40, MARGIN),))
    reading = results.PageReading("test", (results.LineReading(tuple(words), 0.8),))
    store_records(page, template.current, results.PageResult(layout, reading, records))
    store_vectors(page, reading, np.array([phoc(word.text) for word in words]), weights)
    return Page.objects.get(pk=page.pk)
