import pytest
from django.urls import reverse

from archive.models import Answer, Collection, Mode, Role, Task, Way
from archive.review import rows
from archive.review.answers import edit_field, edit_line
from archive.review.cells import grid, transcription
from archive.review.field_history import field_history
from archive.review.history import history
from archive.review.withdrawal import set_withdrawn
from recognition.results import Box

from .building import ROWS, exported, field_at, key, make_batch, member, read_page


def column(page, name):
    return [row[name] for row in exported(page.batch)]


def test_a_correction_carries_down_the_dittos(page, archivist):
    edit_field(field_at(page, 3, "surname"), "id.", archivist, None)
    edit_field(field_at(page, 1, "surname"), "Abeille", archivist, None)
    assert column(page, "surname") == ["Abeille"] * 3
    assert field_at(page, 3, "surname").value.written == "id."


def test_a_ditto_with_nothing_above_is_flagged(page, archivist):
    edit_field(field_at(page, 2, "surname"), '"', archivist, None)
    rows.set_removed(page.records.first(), True, archivist)
    assert grid(page).rows[0][1][0].warning
    assert column(page, "surname") == ["", "Berger"]
    assert "surname" in column(page, "needs_review")[0]


def test_an_edit_takes_the_field_out_of_the_queue(page, archivist):
    field = field_at(page, 1, "date")
    edit_field(field, "12 7bre 1903", archivist, None)
    assert not field.tasks.filter(state="open")
    assert column(page, "date")[0] == "1903-09-12"


def test_a_stale_edit_is_a_visible_conflict(page, archivist, arbitrator, signed_in):
    field = field_at(page, 1, "surname")
    first = edit_field(field, "Abeille", archivist, None)
    client, url = signed_in(arbitrator), reverse("field", args=[field.pk])

    reply = client.post(url, {"text": "Abeil"}).json()
    assert reply["late"]
    assert (reply["cells"][0]["text"], reply["cells"][0]["seen"]) == ("Abeille", first.pk)

    assert not client.post(url, {"text": "Abeil", "seen": first.pk}).json()["late"]
    assert column(page, "surname")[0] == "Abeil"
    assert Answer.objects.count() == 3


def test_a_corrected_line_keeps_the_machines_text(page, archivist, arbitrator):
    edit_line(page.lines.first(), "Abeille Marie", archivist, None)
    assert edit_line(page.lines.first(), "Abeil Marie", arbitrator, None).late
    assert transcription(page)[0].text == "Abeille Marie"
    assert page.lines.first().text.startswith("Abel Marie")


@pytest.mark.parametrize(
    ("box", "place"),
    [(Box(100, 5, 800, 40), 0), (Box(100, 75, 800, 40), 1), (Box(910, 5, 80, 40), 3)],
)
def test_a_new_row_takes_its_place_in_reading_order(page, archivist, box, place):
    record = rows.add_row(page, box, archivist)
    assert column(page, "record_id").index(str(record.uuid)) == place
    assert Task.objects.filter(field__record=record, state="open").count() == 3


def test_a_removed_row_comes_back_with_its_answers(page, archivist):
    record = page.records.last()
    edit_field(field_at(page, 3, "surname"), "Bergère", archivist, None)
    before = exported(page.batch)

    rows.set_removed(record, True, archivist)
    assert exported(page.batch) == before[:2]
    assert not Task.objects.filter(field__record=record, state="open")

    rows.set_removed(record, False, archivist)
    assert exported(page.batch) == before
    assert Task.objects.filter(field__record=record, state="open").count() == 2


def test_fields_follow_their_rows_box_and_the_old_box_is_kept(page, archivist):
    record = page.records.first()
    rows.rebox_row(record, Box(0, 10, 400, 20), archivist)
    assert field_at(page, 1, "date").box == Box(250, 10, 150, 20)
    assert record.changes.get().box == Box(100, 50, 800, 40)


@pytest.mark.parametrize("box", [(990, 0, 20, 20), (-1, 0, 5, 5), (0, 0, 0, 5), ("x", 0, 5, 5)])
def test_a_box_off_the_page_is_refused(page, archivist, signed_in, box):
    values = dict(zip("xywh", box, strict=True))
    assert signed_in(archivist).post(reverse("add-row", args=[page.pk]), values).json()["error"]
    assert page.records.count() == 3


def test_every_change_is_listed_with_its_author(page, archivist, arbitrator):
    edit_field(field_at(page, 1, "surname"), "Abeille", archivist, None)
    edit_line(page.lines.first(), "Abeille", arbitrator, None)
    rows.rebox_field(field_at(page, 1, "date"), Box(1, 1, 9, 9), arbitrator)
    rows.set_removed(page.records.last(), True, archivist)

    assert {(entry.what, entry.author, entry.after) for entry in history(page)} == {
        ("Surname", archivist, "Abeille"),
        ("Transcription", arbitrator, "Abeille"),
        ("Box redrawn", arbitrator, ""),
        ("Row removed", archivist, ""),
    }


def test_markup_in_an_answer_stays_text(page, archivist, signed_in):
    edit_field(field_at(page, 1, "surname"), '"><img src=x>', archivist, None)
    for name in ["page", "history"]:
        assert "<img src=x" not in signed_in(archivist).get(reverse(name, args=[page.pk])).text


def test_queries_do_not_grow_with_rows(batch, archivist, signed_in, django_assert_max_num_queries):
    page, client = read_page(batch, ROWS * 20), signed_in(archivist)
    with django_assert_max_num_queries(20):
        client.get(page.get_absolute_url())
    url = reverse("field", args=[field_at(page, 1, "surname").pk])
    with django_assert_max_num_queries(42):
        client.post(url, {"text": "Abeille"})


def first_cell(page):
    return grid(page).rows[0][1][0]


def test_an_answer_that_settles_nothing_does_not_look_checked(page, archivist, volunteer):
    key(field_at(page, 1, "surname"), "Abeille", volunteer)
    assert (first_cell(page).tint, first_cell(page).confirmed) == ("waiting", False)

    key(field_at(page, 1, "surname"), "Aubel", archivist)
    assert (first_cell(page).tint, first_cell(page).confirmed) == ("disputed", False)


def test_accepted_single_keyed_and_checked_look_different(batch, volunteer):
    page = read_page(batch, accepted=["surname"])
    key(field_at(page, 1, "given_names"), "Marie", volunteer)
    Collection.objects.update(mode=Mode.SOLO)
    key(field_at(page, 1, "date"), "2 mai 1903", volunteer)
    assert [cell.tint for cell in grid(page).rows[0][1]] == ["accepted", "checked", "single"]


def test_confidence_says_whether_it_is_calibrated(page):
    assert "80% sure, uncalibrated" in first_cell(page).status
    assert "% likely" in first_cell(read_page(page.batch, name="p2", accepted=["surname"])).status


def test_a_fields_history_has_every_reading_and_answer(page, archivist, volunteer, signed_in):
    field = field_at(page, 1, "surname")
    key(field, "Abeille", volunteer)
    set_withdrawn(page.collection, volunteer)
    edit_field(field, "Aubel", archivist, None)
    edit_field(field, "Abeil", archivist, None)

    text = signed_in(archivist).get(reverse("field-history", args=[field.pk])).text
    expected = ["Surname: Aubel", "Model test", "Abeille", "Keyed blind · volunteer", "withdrawn"]
    assert [part for part in [*expected, "came late"] if part not in text] == []


def test_known_answer_attempts_are_no_history(page, volunteer):
    field = field_at(page, 1, "surname")
    key(field, "Abel", volunteer)
    Answer.objects.create(**Answer.objects.values().get() | {"id": None, "way": Way.KNOWN})
    assert len(history(page)) == len(field_history(field).answers) == 1


def test_an_audit_sample_shows_only_once_it_is_decided(archivist):
    batch = make_batch(archivist, audit_share=1)
    volunteer = member(batch.collection, Role.VOLUNTEER, "volunteer")
    page = read_page(batch, accepted=["surname"])
    key(field_at(page, 1, "surname"), "Abeille", volunteer)
    assert not field_history(field_at(page, 1, "surname")).sample

    key(field_at(page, 1, "surname"), "Abeille", archivist)
    assert field_history(field_at(page, 1, "surname")).sample.wrong
