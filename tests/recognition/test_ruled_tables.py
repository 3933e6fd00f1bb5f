import cv2
import numpy as np
import pytest
from msgspec.structs import replace
from ruled_pages import ruled_sheet

from recognition.model import load_model
from recognition.pipeline import process_page
from recognition.record_templates import Column, Field, RecordTemplate
from recognition.template_files import load_template

HEADINGS = {"Street": 90, "Name": 400, "Relation": 180, "Men": 50, "Women": 50, "Age": 70}
HEADINGS |= {"Code": 110, "Birthplace": 260, "Notes": 130}
PLACED = {"Name": ("surname", "given_names"), "Relation": ("relationship",), "Age": ("age",)}
PLACED |= {"Men": ("sex",), "Women": ("sex",), "Birthplace": ("birthplace",)}
TEMPLATE = RecordTemplate(
    1,
    "Synthetic households",
    "table",
    "en",
    (
        Field("surname", "Surname", "surname", carries_down=True),
        Field("given_names", "Given names", "given_names"),
        Field("relationship", "Relationship", "text", word_list="relationships"),
        Field("sex", "Sex", "ticks"),
        Field("age", "Age", "age"),
        Field("birthplace", "Birthplace", "place"),
    ),
    body=(70, 190, 1410, 610),
    lines=10,
    remarks=("Here ends the enumeration",),
    columns=tuple(
        Column(width, PLACED.get(heading, ()), heading, {"Men": "M", "Women": "F"}.get(heading, ""))
        for heading, width in HEADINGS.items()
    ),
)


def person(name, relation, tick, age, birthplace):
    return {"Name": name, "Relation": relation, tick: "X", "Age": age, "Birthplace": birthplace}


HOUSEHOLDS = [
    person("Turner Henry", "Head", "Men", "45", "Ohio"),
    person("- Alice", "Wife", "Women", "42", "Penn"),
    person("              George", "Son", "Men", "16", "Kansas"),
    {},
    person("Parker Emma", "Head", "Women", "63", "Germany"),
    person("- Robert", "Son", "Men", "28", "Nebraska"),
]
INDEX = [
    ["Turner", "Henry", "Head", "M", "45", "Ohio"],
    ["Turner", "Alice", "Wife", "F", "42", "Pennsylvania"],
    ["Turner", "George", "Son", "M", "16", "Kansas"],
    ["Parker", "Emma", "Head", "F", "63", "Germany"],
    ["Parker", "Robert", "Son", "M", "28", "Nebraska"],
]
SHEET = ruled_sheet(TEMPLATE, HOUSEHOLDS)


def records(page, template=TEMPLATE):
    return process_page(np.ascontiguousarray(page), load_model(), template).records


def values(found):
    return [[field.standard for field in record.fields.values()] for record in found]


def skewed(page):
    turn = cv2.getRotationMatrix2D((740, 370), 3, 0.97)
    return cv2.warpAffine(page, turn, page.shape[::-1], borderValue=232)


def bowed(page):
    ys, xs = np.indices(page.shape, np.float32)
    bent = ys + 16 * np.sin(xs / 300)
    return cv2.remap(page, xs, bent, cv2.INTER_LINEAR, borderValue=232)


def photographed(page):
    height, width = page.shape
    corners = np.float32([[0, 0], [width, 0], [width, height], [0, height]])
    seen = corners + np.float32([[45, 20], [-35, 5], [0, -5], [5, 0]])
    page = cv2.warpPerspective(page, cv2.getPerspectiveTransform(corners, seen), (width, height))
    return (page * np.linspace(0.45, 1, width)).astype(np.uint8)


def folded(page):
    """A gutter hides a part of the column of codes."""
    return np.delete(page, slice(935, 975), axis=1)


@pytest.mark.parametrize(
    "scanned",
    [np.asarray, skewed, bowed, photographed, folded, np.rot90, np.flip, np.invert],
    ids=["flat", "skewed", "bowed", "photographed", "folded", "sideways", "upturned", "negative"],
)
def test_a_sheet_gives_its_people_however_it_was_scanned(scanned):
    assert values(records(scanned(SHEET))) == INDEX


def test_a_dash_and_an_indent_are_dittos():
    dittos = [record.fields["surname"].ditto for record in records(SHEET)]
    assert dittos == [False, True, True, False, True]


def test_rows_are_found_from_the_writing_where_there_are_no_row_lines():
    unruled = replace(TEMPLATE, lines=0, body=(70, 190, 1410, 442))
    assert values(records(ruled_sheet(unruled, HOUSEHOLDS, row_lines=False), unruled)) == INDEX


def test_a_row_is_no_heading_for_one_word_that_is_like_one():
    columns = [
        replace(c, heading="Heads") if c.heading == "Relation" else c for c in TEMPLATE.columns
    ]
    unruled = replace(TEMPLATE, lines=0, columns=tuple(columns))
    assert values(records(SHEET, unruled)) == INDEX


def test_two_tables_on_a_spread_are_read_left_then_right():
    spread = np.hstack([SHEET, ruled_sheet(TEMPLATE, HOUSEHOLDS[4:])])
    assert values(records(spread)) == INDEX + INDEX[3:]


def test_a_struck_row_goes_to_a_person():
    found = records(ruled_sheet(TEMPLATE, HOUSEHOLDS, struck=[1]))
    assert [record.unexplained for record in found] == [False, True, False, False, False]


def test_writing_with_no_name_goes_to_a_person_unless_it_is_a_set_phrase():
    remark = "Here ends the enumeration of this township"
    rows = [HOUSEHOLDS[0], {"Birthplace": "see next sheet"}, {"Name": remark}, {"Women": remark}]
    assert [record.unexplained for record in records(ruled_sheet(TEMPLATE, rows))] == [False, True]


def test_another_table_goes_to_a_person_whole():
    widths = [200, 60, 60, 330, 150, 240, 45, 170, 85]
    columns = (replace(c, width=w) for c, w in zip(TEMPLATE.columns, widths, strict=True))
    (record,) = records(SHEET, replace(TEMPLATE, columns=tuple(columns)))
    assert record.unexplained
    assert not any(field.standard for field in record.fields.values())


@pytest.mark.parametrize("grain", [0, 6])
def test_bare_paper_gives_nothing(grain):
    paper = np.random.default_rng(0).normal(220, grain, (1400, 1000)).clip(0, 255)
    assert records(paper.astype(np.uint8)) == ()


def test_the_mexican_preset_reads_ticks_and_spanish():
    ticks = [("Hombre", "Jefe de familia", "Casado por lo civil", "Casado por la iglesia")]
    ticks += [("Mujer", "Unión libre"), ("Mujer", "Soltero"), ("Hombre", "Viudo")]
    names = ["Pedro Martinez", "Juana Lopez", "Rosa Martinez", "Manuel Torres"]
    rows = [
        dict.fromkeys(marks, "X") | {"Nombre y apellido": name, "Lugar de nacimiento": "Jalisco"}
        for name, marks in zip(names * 3, ticks * 3, strict=True)
    ]
    template = load_template("mx-census-1930")
    found = records(ruled_sheet(template, rows), template)
    shown = ("name", "head", "sex", "marital_status", "birthplace")
    assert [[record.fields[name].standard for name in shown] for record in found] == 3 * [
        ["Pedro Martinez", "Jefe", "Hombre", "Casado", "Jalisco"],
        ["Juana Lopez", "", "Mujer", "Unión libre", "Jalisco"],
        ["Rosa Martinez", "", "Mujer", "Soltero", "Jalisco"],
        ["Manuel Torres", "", "Hombre", "Viudo", "Jalisco"],
    ]


def test_printed_headings_that_are_misread_past_knowing_are_no_record():
    template = replace(TEMPLATE, lines=0)
    garbled = {"Name": "MEN NOR RENE", "Relation": "DESERT", "Birthplace": "MEMBERS"}
    people = [person for person in HOUSEHOLDS if person]
    page = process_page(
        ruled_sheet(template, [garbled, *people] + [{}] * 4), load_model(), template
    )
    assert [record.fields["age"].standard for record in page.records] == [row[4] for row in INDEX]
