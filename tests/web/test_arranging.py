import math

import cv2
import numpy as np
import pytest
from django.core.files.base import ContentFile
from django.urls import reverse

from archive.catalogue import page_marks, progress
from archive.catalogue.sample import SCANS
from archive.intake import originals, reshaping
from archive.intake.receiving import receive
from archive.models import Answer, Page, Task
from archive.models.pages import SECOND_SCAN
from archive.review.answers import edit_field
from archive.views import arranging
from recognition.errors import InputError
from recognition.images import open_grey, to_grey
from recognition.results import Box

from .building import field_at, image_bytes, key, open_uploads, read_page, unread_page
from .scanning import names, read_all, saved

DITTO = [('"', "Paul", "1906-01-01")]


@pytest.fixture
def change(archivist, signed_in, monkeypatch):
    monkeypatch.setattr(arranging, "SETTLING_SECONDS", math.inf)
    client = signed_in(archivist)
    return lambda url, subject, **values: client.post(
        reverse(url, args=[subject.pk]), values, follow=True
    )


def add(batch, name, pixels):
    receive(batch, f"{name}.png", ContentFile(saved(pixels, compress_level=1)))


def sample(number):
    """The top of a sample page, which is quicker to read."""
    page = open_grey(SCANS / f"synthetic-{number}.jpg")
    return page[: len(page) // 2]


def surname(page, row=1):
    return field_at(page, row, "surname").value.standard


def test_a_hand_order_survives_later_uploads(batch, change):
    def upload(*numbers):
        for number in numbers:
            receive(batch, f"{number}.png", ContentFile(image_bytes(number)))
        open_uploads()

    upload(10, 2, 1, 6)
    change("move-page", batch.pages.get(name="10"), position=1)
    change("move-page", batch.pages.get(name="1"), position=99)
    upload(3, 20)
    assert names(batch) == ["10", "2", "3", "6", "1", "20"]


def test_dittos_follow_the_new_order_and_pass_over_a_blank(batch, change):
    read_page(batch, [("Abel", "Marie", "1903-05-01")], "a")
    second = read_page(batch, [("Berger", "Anne", "1903-05-01")], "b")
    last = read_page(batch, DITTO, "c")
    assert surname(last) == "Berger"
    change("move-page", second, position=3)
    assert surname(last) == "Abel"
    change("move-page", second, position=2)
    assert surname(last) == "Berger"
    change("mark-blank", second)
    assert surname(last) == "Abel"


def test_folios_are_numbered_on_from_one(batch, change):
    pages = [unread_page(batch, name, (9, 9)) for name in "abcd"]
    change("folio", pages[1], folio="09v", onwards="on")
    change("folio", pages[0], folio="cover")
    assert "such as 12" in change("folio", pages[0], folio="iv", onwards="on").text
    assert [page.folio for page in batch.pages.all()] == ["cover", "09v", "10r", "10v"]


def test_boxes_and_answers_turn_with_the_page(page, change, archivist):
    edit_field(field_at(page, 1, "surname"), "Zola", archivist, None)
    change("rotate-page", page, turns=1)
    page.refresh_from_db()
    assert (page.width, page.height) == (350, 1000)
    assert field_at(page, 1, "surname").box == Box(50, 700, 40, 200)
    change("rotate-page", page, turns=3)
    assert (field_at(page, 1, "surname").box, surname(page)) == (Box(100, 50, 200, 40), "Zola")


def test_a_cut_through_a_withdrawn_row_is_refused(page):
    page.records.filter(position=2).update(withdrawn=True)
    with pytest.raises(InputError, match="withdrawn"):
        reshaping.split(page, 0.5)


def test_a_cut_through_keyed_rows_is_refused(page, volunteer):
    key(field_at(page, 1, "surname"), "Abel", volunteer)
    with pytest.raises(InputError, match="people have keyed"):
        reshaping.split(page, 0.5)
    assert names(page.batch) == ["p1"]


def test_both_halves_of_a_second_scan_stay_hidden_from_the_public(page, archivist):
    again = read_page(page.batch, name="again")
    again.twin = page
    page_marks.decide_twins(again, again, archivist)
    reshaping.split(again, 0.5)
    assert list(page.batch.pages.exclude(SECOND_SCAN)) == [page]


def test_a_negative_sideways_spread_is_split_turned_and_marked_without_losing_an_answer(
    batch, change, archivist
):
    halves = [sample(1), sample(2)]
    add(batch, "spread", 255 - np.rot90(np.hstack(halves)))
    read_all()
    spread = batch.pages.get()
    rows = spread.records.count()
    first, last = (field_at(spread, row, "surname") for row in (1, rows))
    edit_field(first, "Left", archivist, None)
    edit_field(last, "Right", archivist, None)

    def kept():
        read_all()
        left, right = batch.pages.all()
        counts = [page.records.filter(removed=False).count() for page in (left, right)]
        return surname(left), surname(right, counts[1]), sum(counts), Answer.objects.count()

    change("split-page", spread, percent=50)
    assert names(batch) == ["spread", "spread-2"]
    right = batch.pages.last()
    assert {task.field.record.page for task in right.tasks.all()} == {right}
    assert kept() == ("Left", "Right", rows, 2) and progress.of_batch(batch).records == rows
    for page, half in zip(batch.pages.all(), halves, strict=True):
        assert np.array_equal(to_grey(originals.upright(page)), half)

    change("rotate-page", right, turns=2)
    read_all()
    assert np.array_equal(to_grey(originals.upright(right)), halves[1][::-1, ::-1])
    change("rotate-page", right, turns=2)
    change("mark-blank", right)
    assert Page.objects.get(pk=right.pk).blank
    assert not right.tasks.filter(state="open").exists()
    change("bring-back", right)
    assert kept() == ("Left", "Right", rows, 2)


def test_noisy_blank_paper_is_proposed_as_blank_and_makes_no_task(batch, change, collection):
    collection.audit_share = 1
    collection.save()
    chance = np.random.default_rng(0)
    blotches = cv2.resize(chance.normal(0, 5, (12, 9)), (700, 1000), interpolation=cv2.INTER_CUBIC)
    add(batch, "verso", (205 + blotches + chance.normal(0, 5, (1000, 700))).astype(np.uint8))
    read_all()
    [page] = page_marks.proposed_blank(batch)
    assert not (page.records.exists() or page.lines.exists() or Task.objects.exists())
    assert "look blank" not in change("confirm-blanks", batch, page=page.pk).text
    assert batch.pages.get().blank


def test_a_page_filmed_twice_is_shown_and_a_person_decides(batch, change, archivist, signed_in):
    for name, pixels in [("1", sample(1)), ("2", sample(2)), ("3", sample(1)[14:, 9:] // 3 * 2)]:
        add(batch, name, pixels)
    read_all()
    [page] = page_marks.undecided_twins(batch)
    assert (page.name, page.twin.name) == ("3", "1")
    assert page.records.filter(removed=False).exists()
    assert "Filmed twice?" in signed_in(archivist).get(batch.get_absolute_url()).text

    assert "duplicate, set aside" in change("twins", page, set_aside=page.twin_id).text
    assert not page.twin.records.filter(removed=False).exists()
    change("bring-back", page.twin)
    read_all()

    assert page.twin.records.filter(removed=False).exists()
    assert not page_marks.undecided_twins(batch).exists()
