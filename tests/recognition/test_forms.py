"""Forms, read with the shipped model. Readings need only be like the truth."""

import cv2
import msgspec
import numpy as np
import pytest
from rapidfuzz import fuzz

from recognition import pipeline
from recognition.forms.anchors import propose_anchors
from recognition.forms.locating import find_entries
from recognition.model import load_model
from recognition.record_templates import Column, Field, Spot
from recognition.results import Layout, PageReading, pack, unpack
from recognition.template_files import load_template
from recognition.text import fold
from tests.recognition.form_pages import ANSWERS, QUESTIONS, Page, Printing

TEMPLATE = Page().form().template()
changed = msgspec.structs.replace


def records_of(grey, template=TEMPLATE):
    return pipeline.process_page(grey, load_model(), template).records


def misread(record, answers=ANSWERS):
    read = {name: record.fields[name].written for name in answers}
    return {n: text for n, text in read.items() if fuzz.ratio(fold(text), fold(answers[n])) < 75}


def test_a_turned_and_enlarged_page_is_read_without_its_labels_and_leaders():
    turn = cv2.getRotationMatrix2D((0, 0), 2.5, 1.4) + [[0, 0, 60], [0, 0, 110]]
    (record,) = records_of(cv2.warpAffine(Page().form().grey, turn, (1250, 1000), borderValue=235))
    assert not record.unexplained
    assert misread(record) == {}


def test_spots_follow_their_labels_in_another_printing():
    questions = dict(list(QUESTIONS.items())[:3]) | {"colour": "Color of skin"} | QUESTIONS
    questions["trade"] = "Trade or profession"
    spots = [
        changed(spot, after=(*spot.after, questions["trade"])) if spot.field == "trade" else spot
        for spot in TEMPLATE.spots
    ]
    page = Page().form(ANSWERS | {"colour": "White"}, questions, printing=Printing(56, 24))
    (record,) = records_of(page.grey, changed(TEMPLATE, spots=tuple(spots)))
    assert misread(record) == {}


def test_the_two_sides_of_a_card_may_lie_anywhere():
    def card(back_x, back_y):
        page = Page(1400, 520).form(questions=dict(list(QUESTIONS.items())[:4]), printing=narrow)
        page.print("REPORT OF THE REGISTRAR", back_x + 60, back_y)
        for row, (name, label) in enumerate(back.items(), 1):
            page.ask(name, label, ANSWERS[name], back_x, back_y + 52 * row, back_x + 480)
        return page

    narrow = Printing(width=500)
    back = {
        "bride": "Nearest relative",
        "bride_home": "City or county",
        "minister": "Signed before",
    }
    (record,) = records_of(card(850, 250).grey, card(650, 60).template())
    assert misread(record, {name: ANSWERS[name] for name in record.fields}) == {}


def test_two_forms_on_a_page_are_two_records():
    second = ANSWERS | {"groom": "Robert Wilson", "bride_home": "Portland"}
    records = records_of(Page(1500).form().form(second, x=800, y=50).grey)
    assert [misread(*pair) for pair in zip(records, [ANSWERS, second], strict=True)] == [{}, {}]


def test_a_blank_spot_is_blank_and_a_ditto_repeats_the_line_above():
    (record,) = records_of(Page().form(ANSWERS | {"trade": "", "bride_born": '"'}).grey)
    assert record.fields["trade"].written == ""
    assert misread(record, {"bride_born": "Denver"}) == {}
    assert not record.fields["bride_born"].ditto  # that would point to another record


@pytest.mark.parametrize("in_one_box", [True, False])
def test_a_value_may_run_to_a_second_line(in_one_box):
    page = Page().form()
    page.put("Junior of Salem", 250, 520, 28)
    *spots, last = TEMPLATE.spots
    if in_one_box:
        spots.append(changed(last, box=(*last.box[:3], 535)))
    else:
        spots += [last, Spot("minister", (50, 491, 690, 535), continues=True)]
    (record,) = records_of(page.grey, changed(TEMPLATE, spots=tuple(spots)))
    assert misread(record, {"minister": "Samuel Parker Junior of Salem"}) == {}


def test_a_repeat_stands_in_for_a_blank_first_spot():
    page = Page().form(ANSWERS | {"groom": ""})
    page.ask("groom", "Signature of groom", "Henry Martin", 50, 540, 690)
    (record,) = records_of(page.grey, page.template())
    assert misread(record) == {}


@pytest.mark.parametrize("preset", ["us-marriage-return", "us-draft-card-1917"])
def test_another_form_goes_to_a_person_with_nothing_read_into_it(preset):
    questions = {"a": "Name of vessel", "b": "Residence", "c": "Port of arrival", "d": "Occupation"}
    page = Page().form(dict.fromkeys(questions, "Liverpool"), questions)
    (record,) = records_of(page.grey, load_template(preset))
    assert record.unexplained
    assert {field.written for field in record.fields.values()} == {""}


def test_a_blank_page_gives_nothing():
    assert records_of(np.full((600, 500), 230, np.uint8)) == ()


def test_the_stages_give_the_same_records_through_storage():
    grey, model = Page().form().grey, load_model()
    layout = unpack(Layout, pack(pipeline.find_layout(grey, model, TEMPLATE)))
    reading = unpack(PageReading, pack(pipeline.read_lines(grey, layout, model)))
    (record,) = pipeline.extract_records(layout, reading, model, TEMPLATE)
    assert (record,) == records_of(grey)
    assert misread(record) == {}


def test_proposed_anchors_keep_out_of_the_spots_and_register_another_page():
    sample = pipeline.process_page(Page().form().grey, load_model())
    spots = tuple(changed(spot, after=()) for spot in TEMPLATE.spots)
    anchors = propose_anchors(sample.layout, sample.reading, spots)
    assert not any(fold(answer) in fold(a.text) for a in anchors for answer in ANSWERS.values())
    template = changed(TEMPLATE, spots=spots, anchors=anchors)
    (record,) = records_of(Page(900, 760).form(x=160, y=170).grey, template)
    assert misread(record) == {}


def test_a_tables_heading_is_on_every_row_and_later_rows_link_to_the_first():
    def sheet(county, shift):
        page = Page(800, 700)
        page.print("REGISTER OF INHABITANTS", 200 + shift, 50 + shift, 26)
        page.ask("county", "Name of county", county, 60 + shift, 110 + shift, 500 + shift)
        page.print("Enumerated by the assessor", 60 + shift, 160 + shift)
        for x in (60, 420, 720):
            page.draw.line((x + shift, 260 + shift, x + shift, 620 + shift), 30, 2)
        for row, name in enumerate(["Martin", "Turner", "Parker", "Wilson", "Harris", "Miller"]):
            page.put(name, 80 + shift, 310 + 55 * row + shift, 28)
            page.put("Carpenter", 440 + shift, 310 + 55 * row + shift, 28)
        return page

    form = sheet("Suffolk", 0).template()
    fields = (Field("surname", "Surname", "surname"), Field("trade", "Trade", "text"), *form.fields)
    columns = (Column(6, ("surname",)), Column(5, ("trade",)))
    template = changed(form, kind="table", fields=fields, columns=columns)
    rows = records_of(sheet("Franklin", 30).grey, template)
    assert [misread(row, {"county": "Franklin"}) for row in rows] == [{}] * 6
    assert len({row.fields["county"] for row in rows}) == 1


def test_a_heading_with_no_readable_print_is_found_from_the_tables_body_and_doubted():
    page = Page()
    page.put("Franklin", 200, 150, 28)
    template = changed(
        load_template("us-census-1930"),
        body=(0, 400, 1000, 1000),
        fields=(Field("name", "Name", "surname"), Field("county", "County", "text")),
        columns=(Column(1, ("name",)),),
        spots=(Spot("county", (160, 130, 800, 220)),),
        anchors=(),
        agreements=(),
    )
    layout = Layout(760, 620, body=((100, 250), (600, 250), (600, 550), (100, 550)))
    (entry,) = find_entries(page.grey, layout, template, load_model().engine)
    (line,) = entry.lines
    assert line.box.x < 203 and 300 < line.box.right < 330
    assert entry.certainty < 1


@pytest.mark.parametrize(
    ("preset", "answers"),
    [
        ("us-draft-card-1917", {"name": "Henry Martin", "marital_status": "Single"}),
        (
            "us-marriage-return",
            {"groom_father_name": "Samuel Parker", "bride_name": "Alice Turner"},
        ),
    ],
)
def test_a_preset_reads_a_page_printed_from_its_own_anchors(preset, answers):
    template, page = load_template(preset), Page(1200, 1480)
    for anchor in template.anchors:
        page.fill(anchor)
    for name, answer in answers.items():
        left, top, _, bottom = next(spot.box for spot in template.spots if spot.field == name)
        page.put(answer, left + 25, top + (bottom - top) * 7 // 10, 32)
    (record,) = records_of(page.grey, template)
    assert misread(record, answers) == {}
    assert {name for name, field in record.fields.items() if field.written} == set(answers)


def test_a_spot_that_the_scan_cuts_off_is_doubted_and_not_taken_for_blank():
    (record,) = records_of(Page().form().grey[:445])
    assert record.fields["minister"].confidence == 0
    assert misread(record, {"groom": ANSWERS["groom"]}) == {}
