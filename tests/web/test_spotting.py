import re
from dataclasses import asdict

import msgspec
import pytest
from django.test import Client
from django.urls import reverse

from archive.catalogue.record_templates import add_template
from archive.keying.tokens import token_of
from archive.models import Answer, Basis, FieldSample, Task, UnindexedPage, User, Way
from archive.review import answers, queue
from archive.search import sheets, spotting
from archive.search.visibility import Viewer
from recognition.template_files import load_template

from . import burials
from .building import field_at, key, make_batch
from .searching import MARGIN, read_census
from .test_page_templates import BURIALS, batch_of

PEOPLE = [
    ("Abel", "Son", "Ohio"),
    ("Abel", "Daughter", "Ohio"),
    ("Berger", "Son", "Iowa"),
    ("Berger", "Daughter", ""),
    ("Abel", "Son", ""),
    ("Zola", "Head", ""),
]


@pytest.fixture
def census(batch):
    return read_census(batch, PEOPLE, margin="Berger")


def boxes(user, look, start=0):
    return [spot.box for spot in spotting.spot(Viewer(user), look, start).close]


def box(page, row, field_id="surname"):
    return field_at(page, row, field_id).box


def column(user, field_id="relationship"):
    return next(c for c in sheets.columns(user.memberships.get()) if c.field.id == field_id)


def rows_on_sheet(user, field_id="relationship", passed=0):
    return [task.field.record.position for task in sheets.sheet(column(user, field_id), passed)]


def sheet_url(user, field_id="relationship"):
    own = column(user, field_id)
    return f"{reverse('alike', args=[own.member.collection_id])}?field={own.name}"


def tokens(response):
    return re.findall(r'name="ticked" value="(\w+)" checked', response.text)


def test_a_typed_word_is_found_in_records_and_outside_them(census, archivist):
    assert boxes(archivist, spotting.typed("berger")) == [MARGIN, box(census, 3), box(census, 4)]
    assert boxes(archivist, spotting.typed("?")) == []


@pytest.mark.parametrize("tried_first", ["burials", "card"])
def test_a_page_that_is_read_can_be_spotted_and_waits_for_the_index(
    tried_first, collection, archivist
):
    templates = {"burials": BURIALS, "card": load_template("us-draft-card-1917")}
    added = {name: add_template(collection, each, archivist) for name, each in templates.items()}
    page = batch_of(collection, added[tried_first], burials.register_page("Newton")).pages.get()

    best = spotting.spot(Viewer(archivist), spotting.typed(burials.PAGES["Newton"][0][0])).close[0]
    assert page.records.first().box.holds(*best.box.middle)
    assert UnindexedPage.objects.get().page == page


def test_an_example_finds_the_others_that_the_same_weights_saw(census, archivist):
    read_census(census.batch, PEOPLE, "other", weights="other")
    look = spotting.pictured(Viewer(archivist), census, box(census, 1))
    assert boxes(archivist, look) == [box(census, 2), box(census, 5)]


def test_a_large_collection_is_searched_a_stretch_at_a_time(census, archivist, monkeypatch):
    later = read_census(census.batch, [("Zola", "Son", "")], "later")
    monkeypatch.setattr(spotting, "PAGES_AT_ONCE", 1)
    first = spotting.spot(Viewer(archivist), spotting.typed("Zola"))
    second = spotting.spot(Viewer(archivist), spotting.typed("Zola"), first.next_start)
    assert [spot.page for spot in first.close + second.close] == [census, later]
    assert second.next_start is None


def test_a_volunteer_spots_only_finished_fields(census, volunteer, archivist):
    assert boxes(volunteer, spotting.typed("Berger")) == []
    assert spotting.pictured(Viewer(volunteer), census, box(census, 3)) is None

    key(field_at(census, 3, "surname"), "Berger", archivist)
    assert boxes(volunteer, spotting.typed("Berger")) == [box(census, 3)]


def test_a_volunteer_spots_margins_once_the_page_is_finished(batch, volunteer, archivist):
    page = read_census(batch, [("Abel", "Son", "Ohio")])
    for field in page.records.get().fields.all():
        assert boxes(volunteer, spotting.typed("Note")) == []
        answers.edit_field(field, field.value.written, archivist, None)
    assert boxes(volunteer, spotting.typed("Note")) == [MARGIN]


def test_prose_is_closed_while_any_field_is_open_and_has_no_sheets(census, volunteer, archivist):
    key(field_at(census, 3, "surname"), "Berger", archivist)
    census.version.data = msgspec.to_builtins(load_template("fr-act"))
    census.version.save()

    assert boxes(volunteer, spotting.typed("Berger")) == []
    assert "event" not in [each.field.id for each in sheets.columns(volunteer.memberships.get())]


def test_the_screens_are_for_members(census, collection, archivist, volunteer, signed_in):
    outsider = User.objects.create_user("outsider")
    asked = asdict(box(census, 1)) | {"word": "Abel"}
    for name, pk in [("words", collection.pk), ("like-word", census.pk), ("alike", collection.pk)]:
        url = reverse(name, args=[pk])
        assert Client().get(url).status_code == 302
        assert signed_in(outsider).get(url, asked).status_code == 404
        assert "crop.jpg" not in signed_in(volunteer).get(url, asked).text
        assert ("crop.jpg" in signed_in(archivist).get(url, asked).text) == (name != "alike")


def test_names_and_headings_have_no_sheets(census, volunteer):
    offered = [each.field.id for each in sheets.columns(volunteer.memberships.get())]
    assert offered == ["relationship", "birthplace"]


def test_sheets_hold_like_crops_and_no_blanks(census, volunteer):
    assert [rows_on_sheet(volunteer, passed=n) for n in range(3)] == [[1, 3, 5], [2, 4], []]
    assert [rows_on_sheet(volunteer, "birthplace", n) for n in range(2)] == [[1, 2], []]


def test_a_sheet_leaves_out_second_opinions_and_tasks_in_hand(census, volunteer, archivist):
    key(field_at(census, 1, "relationship"), "Head", archivist)
    assert rows_on_sheet(volunteer, passed=1) == [3, 5]
    queue.hand(archivist.memberships.get(), queue.Unit.PAGE)
    assert rows_on_sheet(volunteer) == []


def test_a_sheet_leaves_out_the_audit(census, collection, volunteer):
    field = field_at(census, 1, "relationship")
    FieldSample.objects.create(collection=collection, field=field, chance=1, after=0)
    assert rows_on_sheet(volunteer, passed=1) == [3, 5]


def test_each_ticked_crop_gets_a_blind_answer(census, volunteer, signed_in):
    client, url = signed_in(volunteer), sheet_url(volunteer)
    first, _unticked, last = tokens(client.get(url))

    for _twice in range(2):
        assert client.post(url, {"text": "s", "ticked": [first, last]}).url == url

    saved = Answer.objects.order_by("pk")
    assert [(a.field.record.position, a.standard, a.way, a.author) for a in saved] == [
        (1, "Son", Way.BLIND, volunteer),
        (5, "Son", Way.BLIND, volunteer),
    ]
    bases = [field_at(census, row, "relationship").value.basis for row in (1, 3)]
    assert bases == [Basis.AGREED, Basis.DOUBTED]


def test_a_sheet_has_no_text_of_the_machines(census, volunteer, signed_in):
    response = signed_in(volunteer).get(sheet_url(volunteer, "birthplace"))
    assert len(tokens(response)) == 2
    assert "Ohio" not in response.text


@pytest.mark.parametrize("text", ["", "?", '"', "Ohi?", "Ohioo"])
def test_a_sheet_takes_only_listed_values(text, census, volunteer, signed_in):
    client, url = signed_in(volunteer), sheet_url(volunteer, "birthplace")
    ticked = tokens(client.get(url))[:1]
    assert tokens(client.post(url, {"text": text, "ticked": ticked})) == ticked
    assert not Answer.objects.exists()
    client.post(url, {"text": "ohio", "ticked": ticked})
    assert Answer.objects.get().standard == "Ohio"


def test_a_sheet_answers_no_task_outside_its_column(census, volunteer, archivist, signed_in):
    elsewhere = read_census(make_batch(archivist, "Another"), PEOPLE)
    fields = [field_at(census, 1, "surname"), field_at(elsewhere, 1, "relationship")]
    named = [token_of(task.pk) for task in Task.objects.filter(field__in=fields)]
    for ticked in (named, ["nonsense"], []):
        signed_in(volunteer).post(sheet_url(volunteer), {"text": "Son", "ticked": ticked})
    assert not Answer.objects.exists()
