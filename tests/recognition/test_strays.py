"""Writing that no row or spot holds goes to a person, unless it can be no record."""

import numpy as np
import pytest
from msgspec.structs import replace
from PIL import Image, ImageDraw, ImageFont

from recognition import pipeline
from recognition.formats.index_csv import record_rows
from recognition.model import load_model
from recognition.results import Layout, PageReading, pack, unpack
from recognition.training.teaching.writings import writings_of
from tests.recognition.form_pages import ANSWERS, QUESTIONS, Page
from tests.recognition.ruled_pages import ruled_sheet
from tests.recognition.test_ruled_tables import (
    HOUSEHOLDS,
    INDEX,
    SHEET,
    TEMPLATE,
    person,
    records,
    skewed,
    values,
)

LODGER = person("Wilson Clara", "Lodger", "Women", "31", "Texas")
FORM = Page().form().template()


def flagged(found):
    return [number for number, record in enumerate(found) if record.unexplained]


def with_text(text, x, y, size=26, turns=0):
    """The sheet with a wide right margin. The place is on the page after `turns`."""
    page = np.rot90(np.pad(SHEET, ((0, 0), (0, 400)), constant_values=232), turns)
    image = Image.fromarray(np.ascontiguousarray(page))
    ImageDraw.Draw(image).text((x, y), text, 25, ImageFont.load_default(size), "ls")
    return np.rot90(image, -turns)


@pytest.mark.parametrize(("place", "row"), [(-1, 0), (10, 5), (11.3, 5)])
@pytest.mark.parametrize("scanned", [np.asarray, skewed])
def test_a_person_above_or_below_the_grid_is_drafted_in_reading_order(place, row, scanned):
    found = records(scanned(ruled_sheet(TEMPLATE, HOUSEHOLDS, extras={place: LODGER})))
    assert flagged(found) == [row]
    people = values(found)
    draft = people.pop(row)
    assert (draft[:4], draft[-1], people) == (["Wilson", "Clara", "Lodger", "F"], "Texas", INDEX)


@pytest.mark.parametrize("place", [0.45, 0.55, 4.5])
def test_a_person_squeezed_between_two_rows_is_flagged(place):
    found = records(ruled_sheet(TEMPLATE, HOUSEHOLDS, extras={place: LODGER}))
    assert (len(found), flagged(found)) == (6, [1 if place < 1 else 4])


@pytest.mark.parametrize("place", [2.4, 2.6, 3.4, 3.6, 7.5, 9.5, 9.8])
def test_a_person_across_a_rule_beside_an_empty_row_is_counted_once(place):
    assert len(records(ruled_sheet(TEMPLATE, HOUSEHOLDS, extras={place: LODGER}))) == 6


def test_a_person_in_the_heading_is_known_by_what_the_columns_repeat():
    son = person("Wilson Frank", "Son", "Men", "3", "Kansas")
    assert flagged(records(ruled_sheet(TEMPLATE, HOUSEHOLDS, extras={-2.2: son}))) == [0]


def test_a_stray_takes_a_ditto_and_gives_none():
    child = person("- Frank", "Son", "Men", "3", "Kansas")
    found = records(ruled_sheet(TEMPLATE, HOUSEHOLDS, extras={0.5: LODGER, 10: child}))
    surnames = [record.fields["surname"].standard for record in found]
    assert (surnames[2], surnames[-1]) == ("Turner", "Parker")


def test_a_stray_on_a_spread_stays_with_its_table():
    found = records(np.hstack([ruled_sheet(TEMPLATE, HOUSEHOLDS, extras={10: LODGER}), SHEET]))
    assert (len(found), flagged(found)) == (11, [5])


def test_a_person_below_a_table_without_row_lines_is_flagged():
    unruled = replace(TEMPLATE, lines=0, body=(70, 190, 1410, 442))
    found = records(
        ruled_sheet(unruled, HOUSEHOLDS, row_lines=False, extras={7.5: LODGER}), unruled
    )
    assert (len(found), flagged(found)) == (6, [5])


@pytest.mark.parametrize(
    ("x", "y", "turns"),
    [(1440, 300, 0), (800, 690, 0), (200, 420, 1), (200, 1470, 3)],
    ids=["beside", "below", "downwards", "upwards"],
)
def test_a_name_in_a_margin_has_every_field_reviewed(x, y, turns):
    found = records(with_text("Clara Wilson born Texas", x, y, turns=turns))
    assert values(record for record in found if not record.unexplained) == INDEX
    (number,) = flagged(found)
    assert list(record_rows("page", found))[number]["needs_review"] == "|".join(found[0].fields)


@pytest.mark.parametrize(
    ("text", "x", "y", "size"),
    [
        ("Total on this page 5", 170, 645, 26),
        ("Here ends the enumeration", 170, 645, 26),
        ("GOVERNMENT PRINTING OFFICE", 170, 660, 26),
        ("Printed by William Henry Baker and Sons", 170, 660, 13),
        ("Name of each person", 170, 175, 26),
        ("Enumerated by Samuel Parker", 170, 60, 26),
        ("27 - 754 April 3", 1440, 300, 26),
    ],
)
def test_print_tallies_and_remarks_are_no_records(text, x, y, size):
    assert values(records(with_text(text, x, y, size))) == INDEX


def test_strays_come_through_storage():
    model = load_model()
    page = pipeline.process_page(ruled_sheet(TEMPLATE, [], extras={10: LODGER}), model, TEMPLATE)
    stored = unpack(Layout, pack(page.layout)), unpack(PageReading, pack(page.reading))
    assert flagged(page.records) == [0]
    assert pipeline.extract_records(*stored, model, TEMPLATE) == page.records


def test_a_form_that_is_only_glimpsed_is_flagged_in_its_place():
    glimpsed = dict(list(QUESTIONS.items())[:1]) | {"minister": QUESTIONS["minister"]}
    page = Page(1500).form(x=800)
    page.print("CERTIFICATE OF MARRIAGE", 200, 60, 26)
    for name, label in glimpsed.items():
        page.ask(name, label, "", 50, 112 + 52 * list(QUESTIONS).index(name), 690)
    result = pipeline.process_page(page.grey, load_model(), FORM)
    assert flagged(result.records) == [0]
    assert [len(writings) for _, writings in writings_of(result, FORM)] == [0, len(ANSWERS)]


def test_a_second_form_whose_print_has_faded_is_flagged():
    page = Page(1500).form()
    for row, answer in enumerate(ANSWERS.values()):
        page.put(answer, 1000, 108 + 52 * row, 28)
    assert flagged(records(page.grey, FORM)) == [1]


def test_a_note_well_below_a_form_is_flagged():
    page = Page(height=800).form()
    page.put("Also married Robert Wilson", 120, 700, 28)
    assert flagged(records(page.grey, FORM)) == [1]


def test_questions_that_are_not_indexed_leave_one_record():
    back = {"a": "Tall, medium or short, and of what build", "b": "Color of eyes and color of hair"}
    back["c"] = "Signature of the registrar of this precinct"
    page = Page(1500).form(
        questions=QUESTIONS | {"witness": "Witness"}, answers=ANSWERS | {"witness": "Robert Wilson"}
    )
    page.form({"a": "Tall", "b": "Brown", "c": "John Baker"}, back, x=800)
    (record,) = records(page.grey, FORM)
    assert not record.unexplained
