from io import BytesIO

import pytest
from django.urls import reverse
from django.utils import timezone
from PIL import Image

from archive.models import Answer, Task
from archive.review import answers, queue
from archive.review.framing import frame

from .building import ROWS, exported, field_at, read_page


def expire_leases():
    Task.objects.exclude(holder=None).update(lease_until=timezone.now())


def test_names_come_first_and_the_least_sure_first(batch, collection, volunteer):
    confidences = {(1, "date"): 0.1, (2, "date"): 0.05, (2, "given_names"): 0.3}
    read_page(batch, ROWS[:2], confidences=confidences, accepted=["surname"])
    asked = []
    while task := queue.claim(collection, volunteer):
        asked.append((task.field.record.position, task.field.key))
        answers.answer_task(task, "x", volunteer)
    assert asked == [(2, "given_names"), (1, "given_names"), (2, "date"), (1, "date")]


def test_the_volunteer_sees_the_row_and_not_the_machines_text(page, volunteer, signed_in):
    client = signed_in(volunteer)
    text = client.get(reverse("queue", args=[page.collection.pk])).text
    task = Task.objects.get(holder=volunteer)
    crop = Image.open(BytesIO(client.get(reverse("crop", args=[task.pk])).content))

    assert task.field.value.written == "Abel"
    assert "Abel" not in text
    assert crop.size == (frame(task.field).picture.w, frame(task.field).picture.h)
    assert crop.width > task.field.record.w


@pytest.mark.parametrize(
    ("typed", "content", "standard"),
    [
        ("", "blank", ""),
        ("?", "unreadable", "?"),
        (" Sm?th ", "text", "Sm?th"),
        ("Be\u0301al", "text", "Béal"),
    ],
)
def test_an_answer_stands_as_single_keyed(page, collection, volunteer, typed, content, standard):
    answers.answer_task(queue.claim(collection, volunteer), typed, volunteer)
    value = field_at(page, 1, "surname").value
    assert (value.content, value.standard, value.basis) == (content, standard, "single_keyed")
    assert value.reading.written == "Abel"


def test_a_skipped_field_goes_to_others_until_asked_for(page, collection, volunteer, arbitrator):
    first = queue.claim(collection, volunteer)
    queue.skip(first, volunteer)
    second = queue.claim(collection, volunteer)
    assert second != first
    assert queue.claim(collection, arbitrator) == first

    while task := queue.claim(collection, volunteer):
        queue.skip(task, volunteer)
    queue.unskip(collection, volunteer)
    assert queue.claim(collection, volunteer) == second


def test_a_slow_answer_stands_if_nobody_took_the_task(page, collection, volunteer):
    task = queue.claim(collection, volunteer)
    expire_leases()
    assert not answers.answer_task(task, "Abeille", volunteer).late


def test_typing_keeps_the_task(page, collection, volunteer, arbitrator, signed_in):
    task = queue.claim(collection, volunteer)
    expire_leases()
    signed_in(volunteer).post(reverse("renew", args=[task.pk]))
    assert queue.claim(collection, arbitrator) != task


def test_a_late_answer_is_kept_and_replaces_nobodys(page, volunteer, arbitrator, signed_in):
    task = queue.claim(page.collection, volunteer)
    expire_leases()
    answers.answer_task(queue.claim(page.collection, arbitrator), "Abeille", arbitrator)

    response = signed_in(volunteer).post(reverse("answer", args=[task.pk]), {"text": "Abeil"})

    assert "passed to someone else" in response.text
    assert exported(page.batch)[0]["surname"] == "Abeille"
    assert Answer.objects.count() == 2


def test_an_answer_sent_twice_counts_once_and_can_change(page, collection, volunteer, archivist):
    task = queue.claim(collection, volunteer)
    for text in ["Abeil", "Abeil", "Abeille"]:
        last = answers.answer_task(task, text, volunteer)
    assert Answer.objects.count() == 2
    assert exported(page.batch)[0]["surname"] == "Abeille"

    answers.edit_field(task.field, "Abelle", archivist, last.pk)
    assert answers.answer_task(task, "Abeil", volunteer).late


def test_a_date_that_is_not_understood_is_queried_and_can_be_kept(batch, volunteer, signed_in):
    read_page(batch, ROWS[:1], accepted=["surname", "given_names"])
    url = reverse("answer", args=[queue.claim(batch.collection, volunteer).pk])
    client = signed_in(volunteer)

    assert "not understood" in client.post(url, {"text": "at Easter"}).text
    assert not Answer.objects.exists()
    assert "Nothing left" in client.post(url, {"text": "at Easter", "queried": "at Easter"}).text

    [row] = exported(batch)
    assert (row["date"], row["date_as_written"]) == ("", "at Easter")
