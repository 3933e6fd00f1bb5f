"""What a form's other answers, and a word's place in a name, do for a doubtful word."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from recognition.forms.records import form_records
from recognition.handwriting.lattice import Lattice
from recognition.model import load_model
from recognition.results import Box, Entry, Layout, Line, PageReading
from recognition.template_files import load_template

TEMPLATE = load_template("us-marriage-return")
CLEAR, BLURRED = 0.9999, 0.3


def read(**written):
    """A letter in brackets is blurred."""
    entries, lattices = [], []
    for row, (field, marked) in enumerate(written.items()):
        text = marked.replace("[", "").replace("]", "")
        doubts = [BLURRED if part[1:] else CLEAR for part in re.findall(r"\[.\]|.", marked)]
        box = Box(0, 200 * row, 400, 40)
        entries.append(Entry(field, box, (Line(((0, box.bottom), (400, box.bottom)), 40, box),)))
        lattices.append(Lattice.of_text(text, doubts, 0, 400).pack())
    layout, reading = Layout(400, 900, entries=tuple(entries)), PageReading("", (), tuple(lattices))
    return form_records(layout, reading, TEMPLATE, load_model().vocabulary)[0].fields


def test_a_father_settles_his_childs_surname_and_nobody_else_does():
    son = "Henry [H]olden"
    assert (
        read(groom_name=son, groom_father_name="Amos Golden")["groom_name"].written
        == "Henry Golden"
    )
    assert (
        read(groom_name=son, bride_father_name="Amos Golden")["groom_name"].written
        == "Henry Holden"
    )


def test_a_widow_does_not_take_her_fathers_name():
    fields = read(bride_name="Alice [T]ur[n]er", bride_father_name="Amos Wright")
    assert fields["bride_name"].written == "Alice Turner"


@pytest.mark.parametrize(
    "written",
    [
        {"groom_name": "Henry Wilsin", "groom_father_name": "Amos Wilson"},
        {"groom_birthplace": "Iowo", "bride_birthplace": "Iowa"},
        {"groom_name": "HENRY O'BRIEN JR", "bride_name": "Turner Alice"},
        {"place": "12 Elm St., near Salem - Ohio"},
    ],
)
def test_what_is_clearly_written_stands(written):
    fields = read(**written)
    assert {name: fields[name].written for name in written} == written


def test_a_place_is_mended_by_its_repeat():
    alone = read(groom_residence="[B]elvale")["groom_residence"]
    both = read(groom_residence="[B]elvale", place="Selvale", bride_residence="Selvale")
    assert (alone.written, both["groom_residence"].written) == ("Belvale", "Selvale")


def test_a_shortened_given_name_is_known():
    assert read(groom_name="[C]eo Turner")["groom_name"].written == "Geo Turner"


@given(st.text("aéB1 .,-'&ß_", min_size=1, max_size=12), st.sampled_from(["groom_name", "place"]))
def test_any_writing_gives_a_reading_with_a_chance(text, field):
    assert 0 <= read(**{field: text})[field].confidence <= 1
