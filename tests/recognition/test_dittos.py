import pytest

from recognition.entities.tables import table_records
from recognition.handwriting.lattice import Lattice
from recognition.model import load_model
from recognition.record_templates import Column, Field, RecordTemplate
from recognition.results import Box, Cell, Layout, Line, LineReading, PageReading, Row, Word

FIELDS = (
    Field("surname", "Surname", "surname"),
    Field("given_names", "Given names", "given_names"),
    Field("origin", "Origin", "place"),
)
COLUMNS = (Column(1, ("surname", "given_names")), Column(1, ("origin",)))


def indexed(rows, language="fr"):
    """Each cell is read as its text, and leading spaces indent it."""
    lines, readings, found = [], [], []
    for y, texts in enumerate(rows):
        cells = []
        for x, text in enumerate(texts):
            box = Box(500 * x, 50 * y, 500, 50)
            right = box.x + 20 * len(text)
            lattice = Lattice.of_text(text, [0.95] * len(text), box.x, right)
            cells.append(Cell(box, len(lines), marked=1))
            lines.append(Line(((box.x, box.bottom), (right, box.bottom)), 40, box))
            readings.append(LineReading((Word(text, 1, box),), 1, lattice.pack()))
        found.append(Row(tuple(cells), 0))
    layout = Layout(1000, 500, lines=tuple(lines), rows=tuple(found))
    template = RecordTemplate(1, "Census", "table", language, FIELDS, columns=COLUMNS)
    reading = PageReading("", tuple(readings))
    return table_records(layout, reading, template, load_model().vocabulary)


def values(record):
    return [field.standard for field in record.fields.values()]


@pytest.mark.parametrize("ditto", ["id", "id.", "Idem", '"', "  D"])
def test_a_ditto_however_it_is_read_repeats_the_value_above(ditto):
    _, second = indexed([("Martin Jean", "Valais"), (f"{ditto} Louis", ditto)])
    assert values(second) == ["Martin", "Louis", "Valais"]
    assert second.fields["surname"].ditto and second.fields["origin"].ditto


def test_a_scrawl_that_is_taken_for_a_ditto_is_doubted():
    _, second = indexed([("Martin Jean", "Valais"), ("Roux Louis", "W")])
    assert second.fields["origin"].confidence <= 0.5


def test_a_short_name_or_an_english_abbreviation_is_no_ditto():
    _, second = indexed([("Martin Jean", "Valais"), ("Wu Louis", "Ain")])
    assert values(second) == ["Wu", "Louis", "Ain"]
    _, second = indexed([("Martin John", "Kansas"), ("Brown Mary", "O")], "en")
    assert second.fields["origin"].standard == "O"
