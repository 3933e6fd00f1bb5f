import pytest
from django.core.files.base import ContentFile
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from archive.catalogue import progress
from archive.imports.errands import IMPORTS
from archive.intake.receiving import receive
from archive.jobs import errands
from archive.models import Job, Task
from archive.processing.stages import model_for
from archive.review import rows
from archive.review.answers import answer_task, edit_field
from archive.review.framing import frame
from recognition.results import Box

from .building import exported, field_at, image_bytes, open_uploads, unread_page
from .census import batch_for, read

ROUX, DITTO = {"surname": "Roux", "state": "Iowa"}, {"surname": '"', "state": "Iowa"}


@pytest.fixture
def batch(archivist):
    return batch_for("us-census-1930", archivist)


@pytest.fixture
def page(batch):
    return read(unread_page(batch, "p1"), ROUX, DITTO, DITTO)


def column(batch, key):
    return [row[key] for row in exported(batch)]


def edit(page, row, key, text, author):
    field = field_at(page, row, key)
    assert not edit_field(field, text, author, field.value.answer_id).late


def take(key, user):
    task = Task.objects.filter(field__key=key, state=Task.State.OPEN).first()
    Task.objects.filter(pk=task.pk).update(holder=user)
    return task


def test_a_heading_is_keyed_once_for_every_row(page, volunteer, arbitrator):
    assert Task.objects.filter(field__key="state").count() == 1
    answer_task(take("state", volunteer), "Penn", volunteer)
    answer_task(take("state", arbitrator), "Pa.", arbitrator)

    assert column(page.batch, "state") == ["Pennsylvania"] * 3
    assert column(page.batch, "state_as_written") == ["Penn"] * 3
    assert not any("state" in doubts for doubts in column(page.batch, "needs_review"))
    assert not Task.objects.filter(field__key="state", state=Task.State.OPEN).exists()
    assert progress.of_batch(page.batch).checked == 1


def test_a_heading_outlives_changes_to_the_rows_and_a_new_reading(page, archivist):
    edit(page, 1, "state", "Utah", archivist)
    edit(page, 3, "state", "Ohio", archivist)
    rows.set_removed(page.records.last(), True, archivist)
    rows.add_row(page, Box(0, 60, 1600, 30), archivist)
    read(page, ROUX, DITTO, DITTO, {"surname": "Vial", "state": "Iowa"})
    assert column(page.batch, "state") == ["Ohio"] * 4


def test_a_heading_is_still_asked_once_when_its_row_goes(page, archivist):
    rows.set_removed(page.records.first(), True, archivist)
    rows.add_row(page, Box(0, 60, 1600, 30), archivist)
    assert Task.objects.filter(field__key="state", state=Task.State.OPEN).count() == 1
    assert column(page.batch, "state") == ["Iowa"] * 3


def test_a_heading_keeps_one_box_apart_from_the_rows(page, archivist):
    box, row = Box(500, 20, 90, 30), page.records.first().box
    rows.rebox_field(field_at(page, 1, "state"), box, archivist)
    rows.rebox_row(page.records.last(), Box(0, 300, 800, 30), archivist)
    assert {field_at(page, number, "state").box for number in (1, 2, 3)} == {box}
    assert page.records.first().box == row
    assert frame(field_at(page, 1, "state")).context.bottom < row.y


def test_a_correction_carries_down_across_pages_read_in_any_order(batch, archivist):
    first, second, third = (unread_page(batch, name) for name in ("p1", "p2", "p3"))
    read(third, DITTO, {"surname": "Vial"})
    read(first, ROUX)
    assert column(batch, "surname") == ["Roux", "", "Vial"]
    read(second, DITTO)
    assert column(batch, "surname") == ["Roux", "Roux", "Roux", "Vial"]

    edit(first, 1, "surname", "Roy", archivist)
    assert column(batch, "surname") == ["Roy", "Roy", "Roy", "Vial"]


def test_a_ditto_stays_in_review_rather_than_cross_folders_or_batches(page, archivist):
    other = page.collection.batches.create(template=page.batch.template, title="Other")
    for later in (unread_page(page.batch, "vol2/p1"), unread_page(other, "p2")):
        edit(read(later, DITTO), 1, "surname", '"', archivist)
        row = exported(later.batch)[-1]
        assert row["surname"] == "" and "surname" in row["needs_review"]


@pytest.mark.parametrize("content", [image_bytes(), b"damaged"], ids=["unread", "refused"])
def test_a_file_that_arrives_between_two_pages_parts_them(page, content):
    read(unread_page(page.batch, "p3"), DITTO)
    assert column(page.batch, "surname")[-1] == "Roux"
    receive(page.batch, "p2.png", ContentFile(content))
    open_uploads()
    assert column(page.batch, "surname")[-1] == ""


def test_the_export_tells_blank_from_unreadable_from_partly_readable(page, archivist):
    for row, text in enumerate(["", "?", "Sm?th"], 1):
        edit(page, row, "given_names", text, archivist)
    edit(page, 1, "surname", "?", archivist)
    assert column(page.batch, "given_names") == ["", "?", "Sm?th"]
    assert column(page.batch, "surname") == ["?"] * 3


def test_a_choice_shows_its_values_and_queries_any_other(page, volunteer, signed_in):
    client, task = signed_in(volunteer), take("marital_status", volunteer)
    url = reverse("answer", args=[task.pk])
    hand = client.post(reverse("hand", args=[page.collection.pk]), {"unit": "field"}).json()
    assert any("Wd" in card["question"]["choices"] for card in hand["cards"])
    assert "not one of S, M, Wd, D" in client.post(url, {"text": "Sep"}).text
    assert not task.answers.exists()

    client.post(url, {"text": "Sep", "insists": True})
    assert column(page.batch, "marital_status")[0] == "Sep"
    client.post(url, {"text": "w", "corrects": True, "earlier": "Sep"})
    assert column(page.batch, "marital_status")[0] == "Wd"


def test_a_blank_is_queried_where_a_gap_means_the_same_as_above(page, volunteer, signed_in):
    client, task = signed_in(volunteer), take("family", volunteer)
    url = reverse("answer", args=[task.pk])
    reply = client.post(url, {"text": ""})
    assert "same as above" in reply.text and not task.answers.exists()

    client.post(url, {"text": "", "insists": True})
    assert task.answers.get().content == "blank"


def test_a_form_has_no_row_above_to_repeat(archivist, signed_in):
    batch = batch_for("us-draft-card-1917", archivist)
    read(unread_page(batch, "p1"), {"name": "John Roux"})
    task = take("name", archivist)
    reply = signed_in(archivist).post(reverse("answer", args=[task.pk]), {"text": '"'})
    assert "no row above" in reply.text

    edit(read(unread_page(batch, "p2"), {}), 1, "name", '"', archivist)
    assert column(batch, "name") == ["John Roux", ""]


def test_the_editor_shows_the_heading_once(page, archivist, signed_in):
    text = signed_in(archivist).get(page.get_absolute_url()).text
    assert (text.count('value="Iowa"'), text.count('data-choices="M|F"')) == (1, 3)


def upload(client, collection, content, kind="place"):
    values = {"kind": kind, "file": SimpleUploadedFile("towns.csv", content)}
    url = client.post(reverse("lists", args=[collection.pk]), values).url
    errands.run_waiting(IMPORTS)
    return client.get(url).text


def test_an_uploaded_list_reaches_its_own_collections_pages(page, archivist, signed_in):
    client = signed_in(archivist)
    upload(client, page.collection, b"Oldtown")
    assert "Added 2 names" in upload(client, page.collection, b"Town;Count\nERIE;3\nA&B;1")
    assert "A&amp;B" in client.get(reverse("lists", args=[page.collection.pk])).text
    assert {"Erie", "Oldtown"} & set(model_for(page.collection).vocabulary.places("en")) == {"Erie"}

    elsewhere = unread_page(batch_for("us-census-1930", archivist), "p1")
    assert "Erie" not in model_for(elsewhere.collection).vocabulary.places("en")
    client.post(reverse("remove-list", args=[page.collection.name_lists.get().pk]))
    assert "Erie" not in model_for(page.collection).vocabulary.places("en")


def test_a_bad_list_is_named_and_replaces_nothing(collection, archivist, signed_in):
    upload(signed_in(archivist), collection, b"Erie")
    reply = upload(signed_in(archivist), collection, "Besançon".encode("cp1252"))
    assert "towns.csv" in reply and "It is not UTF-8" in reply
    assert collection.name_lists.get().counts == {"Erie": 1}


def test_pages_can_be_read_again_with_the_lists(page, archivist, signed_in):
    signed_in(archivist).post(reverse("read-again", args=[page.collection.pk]))
    assert Job.objects.get(page=page).state == Job.State.WAITING
