"""Someone who signed themselves up is given nothing that the public may not see."""

from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils import timezone

from archive.learning.upkeep import keep_up
from archive.models import Batch, Collection, Membership, Note, Page, Record, Role, Task, Value
from archive.review import answers, queue

from .building import field_at, key, member, read_page
from .test_queue import Keyer

OLD_ROWS = [("Colin", "Paul", "1903-01-01"), ("Denis", "Luc", "1903-01-02")]


@pytest.fixture
def stranger(volunteer):
    volunteer.memberships.update(self_registered=True)
    return volunteer


@pytest.fixture
def keyer(collection, stranger, signed_in):
    return Keyer(signed_in(stranger), collection)


@pytest.fixture
def old_page(page, batch):
    years = {"first_year": 1903, "last_year": 1912}
    return read_page(batch.collection.batches.create(template=batch.template, **years), OLD_ROWS)


@pytest.fixture(params=["embargoed", "page withdrawn", "records withdrawn"])
def hide(request, page):
    return {
        "embargoed": lambda: Batch.objects.filter(pk=page.batch_id).update(last_year=2020),
        "page withdrawn": lambda: Page.objects.filter(pk=page.pk).update(withdrawn=True),
        "records withdrawn": lambda: page.records.update(withdrawn=True),
    }[request.param]


def test_tasks_already_held_are_taken_back(page, old_page, keyer, hide, archivist):
    assert {card["page"]["id"] for card in keyer.hand()["cards"]} == {page.pk}
    hide()
    hand = keyer.hand(tally=True)
    assert {card["page"]["id"] for card in hand["cards"]} == {old_page.pk}
    assert hand["tally"]["left"] == 6
    assert queue.hand(archivist.memberships.get())[0].field == field_at(page, 1, "surname")


def test_no_known_answer_or_spelling_comes_from_it(page, old_page, keyer, hide, archivist):
    key(field_at(page, 1, "surname"), "Abel", archivist)
    answers.edit_field(field_at(page, 3, "surname"), "Zyxwer", archivist, None)
    assert "Zyxwer" in keyer.spellings(old_page, "surname", "zyx")
    hide()
    Membership.objects.update(until_known=0)
    assert {card["page"]["id"] for card in keyer.hand()["cards"]} == {old_page.pk}
    assert not Task.objects.filter(way="known")
    assert "Zyxwer" not in keyer.spellings(old_page, "surname", "zyx")


def test_my_work_drops_its_notes_and_misses(page, keyer, stranger, hide, archivist):
    key(field := field_at(page, 1, "surname"), "Abel", archivist)
    Membership.objects.update(until_known=0)
    keyer.answer(
        next(t for t in queue.hand(stranger.memberships.get()) if t.way == "known"), "Roux"
    )
    about = {"collection": page.collection, "page": page, "field": field, "author": stranger}
    Note.objects.create(**about, text="Faint ink", reply="It says Abel")
    url = reverse("my-work", args=[page.collection.pk])
    assert keyer.client.get(url).text.count("Abel") == 2
    hide()
    assert "Abel" not in keyer.client.get(url).text


def test_a_withdrawn_record_is_no_example_and_no_dittos_source(page, keyer, archivist):
    key(field_at(page, 1, "surname"), "Abel", archivist)
    below = field_at(page, 2, "surname")
    assert keyer.card(below)["source"]["text"] == "Abel"
    assert keyer.examples(below.tasks.get()) == ["Abel"]
    Record.objects.filter(position=1).update(withdrawn=True)
    assert keyer.card(below)["source"] is None and not keyer.examples(below.tasks.get())


def test_rows_are_not_counted_on_a_page_with_a_withdrawn_record(batch, stranger):
    Collection.objects.update(audit_share=1)
    read_page(batch)
    assert queue.open_to(stranger.memberships.get()).filter(field=None)
    Record.objects.filter(position=1).update(withdrawn=True)
    assert not queue.open_to(stranger.memberships.get()).filter(field=None)


def test_no_field_waits_for_someone_who_may_not_see_it(page, collection, stranger, hide, archivist):
    hide()
    key(field := field_at(page, 1, "surname"), "Abeil", archivist)
    assert Value.objects.get(field=field).basis == "single_keyed"
    member(collection, Role.VOLUNTEER, "invited")
    keep_up(collection)
    assert Value.objects.get(field=field).basis == "doubted"


def test_an_embargo_that_begins_later_frees_what_waited(page, collection, stranger, archivist):
    key(field := field_at(page, 1, "surname"), "Abeil", archivist)
    keep_up(collection)
    assert Value.objects.get(field=field).basis == "doubted"
    Collection.objects.update(embargo_years=500)
    keep_up(collection)
    assert Value.objects.get(field=field).basis == "single_keyed"


def test_an_embargo_ends_with_the_year_while_the_server_runs(page, stranger, monkeypatch):
    member, now = stranger.memberships.get(), timezone.now()
    Batch.objects.update(first_year=1900, last_year=now.year - member.collection.embargo_years)
    assert not queue.hand(member)
    monkeypatch.setattr(timezone, "now", lambda: now + timedelta(days=366))
    assert queue.hand(member)
