"""Who is asked what, and what comes to stand. The machine read `Abel`, a ditto and `Berger`."""

from datetime import timedelta

import pytest
from django.utils import timezone

from archive.learning.upkeep import keep_up
from archive.models import Collection, Membership, Role, Task, Value
from archive.review import answers, queue, rows, staleness
from archive.review.values import refresh_stale
from archive.review.withdrawal import set_withdrawn
from recognition.results import Box

from .building import ROWS, exported, field_at, key, member, read_page, take


@pytest.fixture
def people(collection):
    return [member(collection, Role.VOLUNTEER, f"volunteer{n}") for n in range(4)]


def switch(collection, **settings):
    Collection.objects.filter(pk=collection.pk).update(**settings)
    staleness.mark_stale(collection)
    refresh_stale(staleness.read_pages(collection))


def state(page, name="surname", row=1):
    field = field_at(page, row, name)
    asked = field.tasks.filter(state="open").values_list("way", flat=True).first()
    return field.value.standard, field.value.basis, asked


@pytest.mark.parametrize(
    ("mode", "name", "texts", "expected"),
    [
        ("blind", "surname", ["ABEL"], ("ABEL", "agreed", None)),
        ("blind", "surname", ["Abeil"], ("Abeil", "doubted", "blind")),
        ("blind", "surname", ["Ab?l"], ("Ab?l", "doubted", "blind")),
        ("blind", "surname", ["Abeil", "abéil"], ("Abeil", "double_keyed", None)),
        ("blind", "surname", ["Abeil", "Abel"], ("Abel", "doubted", "arbitration")),
        ("blind", "surname", ["?", "?"], ("?", "double_keyed", None)),
        ("blind", "surname", ["?", ""], ("?", "doubted", "arbitration")),
        ("blind", "date", ["1er mai 1903"], ("1903-05-01", "agreed", None)),
        ("blind", "date", ["2/5/1903", "1/5/1903"], ("1903-05-01", "agreed", None)),
        ("blind", "date", ["2/5/1903", "3/5/1903"], ("1903-05-02", "doubted", "arbitration")),
        ("solo", "surname", ["Abeil"], ("Abeil", "single_keyed", None)),
        ("solo", "surname", ["Abel"], ("Abel", "single_keyed", None)),
        ("classic", "surname", ["Abel"], ("Abel", "doubted", "blind")),
        ("classic", "surname", ["Abel", "Abel"], ("Abel", "double_keyed", None)),
        ("classic", "date", ["2/5/1903", "1/5/1903"], ("1903-05-02", "doubted", "arbitration")),
    ],
)
def test_answers_settle_a_field_by_its_mode(page, people, mode, name, texts, expected):
    switch(page.collection, mode=mode)
    for person, text in zip(people, texts, strict=False):
        key(field_at(page, 1, name), text, person)
    assert state(page, name) == expected


def test_a_ditto_agrees_with_what_it_repeats(page, people):
    key(field_at(page, 2, "surname"), "Abel", people[0])
    assert state(page, row=2) == ("Abel", "agreed", None)


def test_confirming_keeps_a_blind_sample_and_one_answer_settles(batch, people):
    switch(batch.collection, mode="confirm")
    page = read_page(batch, ROWS[:1] * 40)
    sighted = Task.objects.filter(way="sighted", field__key="surname")
    assert 10 < Task.objects.filter(way="blind").count() < 45

    fields = [task.field for task in sighted[:2]]
    for field, text in zip(fields, ["Abel", "Abeil"], strict=True):
        key(field, text, people[0])

    found = [state(page, row=field.record.position)[1:] for field in fields]
    assert found == [("confirmed", None), ("single_keyed", None)]
    assert [field_at(page, f.record.position, "surname").value.machine_right for f in fields] == [
        None
    ] * 2


def test_only_an_arbitrator_who_has_not_answered_arbitrates(batch, archivist, arbitrator, people):
    page = read_page(batch, ROWS[:1], accepted=["given_names", "date"])
    key(field_at(page, 1, "surname"), "Abeil", arbitrator)
    assert take(batch.collection, arbitrator) is None
    key(field_at(page, 1, "surname"), "Abal", people[0])
    assert [take(batch.collection, user) for user in (arbitrator, *people)] == [None] * 5
    task = Task.objects.get(state="open")
    assert all(answers.answer_task(task, "Mine", user).late for user in (arbitrator, people[1]))

    answers.answer_task(take(batch.collection, archivist), "Abeille", archivist)
    assert state(page) == ("Abeille", "arbitrated", None)


def test_confirming_ones_own_answer_in_the_editor_is_no_check(page, arbitrator):
    answer = key(field_at(page, 1, "surname"), "Abeil", arbitrator)
    answers.edit_field(field_at(page, 1, "surname"), "Abeil", arbitrator, answer.pk)
    assert state(page) == ("Abeil", "single_keyed", None)


def test_alone_an_answer_stands_unchecked_until_someone_joins(page, collection, archivist):
    key(field_at(page, 1, "surname"), "Abeil", archivist)
    assert state(page) == ("Abeil", "single_keyed", None)
    keep_up(collection)

    member(collection, Role.VOLUNTEER, "newcomer")
    keep_up(collection)
    assert state(page) == ("Abeil", "doubted", "blind")


def test_no_field_waits_for_someone_who_has_stopped_coming(page, collection, archivist, volunteer):
    key(field_at(page, 1, "surname"), "Abeil", volunteer)
    assert state(page) == ("Abeil", "doubted", "blind")

    archivist.memberships.update(active_at=timezone.now() - timedelta(days=15))
    keep_up(collection)
    assert state(page) == ("Abeil", "single_keyed", None)


def test_two_people_who_differ_leave_a_field_marked_for_review(page, archivist, volunteer):
    key(field_at(page, 1, "surname"), "Abeil", volunteer)
    key(field_at(page, 1, "surname"), "Abal", archivist)
    assert state(page)[1:] == ("disputed", None)
    assert all("surname" in row["needs_review"] for row in exported(page.batch)[:2])


def test_a_third_volunteer_stands_in_for_a_missing_arbitrator(page, archivist, people):
    for person, text in [(archivist, "Abeil"), (people[0], "Abel"), (people[1], "Abeil")]:
        assert state(page)[2] == "blind"
        key(field_at(page, 1, "surname"), text, person)
    assert state(page) == ("Abeil", "double_keyed", None)


def test_a_change_of_mode_reopens_nothing_that_people_finished(batch, people):
    page = read_page(batch, accepted=["date"])
    key(field_at(page, 1, "surname"), "Abel", people[0])
    switch(batch.collection, mode="classic")
    assert (state(page)[1], state(page, "date")[1]) == ("agreed", "doubted")


@pytest.mark.parametrize(
    ("row", "text", "error", "basis"),
    [(1, "Abel", 0.05, "agreed"), (1, "Abel", 0.2, "doubted"), (1, "Abeil", 0.05, "doubted")]
    + [(2, '"', 0.05, "doubted")],
)
def test_an_unreliable_person_can_bear_out_only_a_name_that_the_machine_is_nearly_sure_of(
    page, people, row, text, error, basis
):
    people[0].memberships.update(unreliable=True)
    field = field_at(page, row, "surname")
    Value.objects.filter(field=field).update(error=error)
    key(field, text, people[0])
    value = Value.objects.get(field=field)
    assert (value.basis, value.machine_right) == (basis, True if basis == "agreed" else None)


def test_an_unreliable_persons_word_needs_another(page, people):
    people[0].memberships.update(unreliable=True)
    key(field_at(page, 1, "surname"), "Abel", people[0])
    key(field_at(page, 3, "surname"), "Borger", people[0])
    assert state(page) == ("Abel", "doubted", "blind")

    key(field_at(page, 3, "surname"), "Berger", people[1])
    assert state(page, row=3) == ("Berger", "agreed", None)


def test_known_answers_find_a_careless_person_and_change_no_value(batch, collection, people):
    page = read_page(batch, ROWS[:1] * 30)
    for row in range(1, 21):
        key(field_at(page, row, "surname"), "Abel", people[0])
    careless = Membership.objects.filter(user=people[1])

    while not careless.get().unreliable:
        answers.answer_task(take(collection, people[1]), "Zzz", people[1])

    assert (
        list(people[1].answers.filter(way="known").values_list("right", flat=True)) == [False] * 3
    )
    assert {state(page, row=row) for row in range(1, 21)} == {("Abel", "agreed", None)}


def test_withdrawing_reopens_what_rested_on_a_person_and_can_be_undone(page, collection, people):
    key(field_at(page, 1, "surname"), "Abel", people[0])
    for person in people[:2]:
        key(field_at(page, 3, "surname"), "Borger", person)

    assert set_withdrawn(collection, people[0]) == 2
    assert state(page) == ("Abel", "doubted", "blind")
    assert state(page, row=3) == ("Borger", "doubted", "blind")

    set_withdrawn(collection, people[0], False)
    assert (state(page)[1], state(page, row=3)[1]) == ("agreed", "double_keyed")


def test_a_redrawn_box_is_no_longer_accepted(batch, archivist):
    page = read_page(batch, accepted=["surname"])
    rows.rebox_field(field_at(page, 1, "surname"), Box(90, 50, 260, 40), archivist)
    assert (state(page)[1], state(page, row=3)[1]) == ("doubted", "accepted")


@pytest.mark.parametrize(("unit", "held"), [("field", 4), ("record", 6), ("page", 9)])
def test_work_is_taken_by_the_field_the_record_or_the_page(page, volunteer, unit, held):
    read_page(page.batch, name="p2")
    hand = queue.hand(volunteer.memberships.get(), queue.Unit(unit))
    in_order = [(row, name) for row in (1, 2, 3) for name in ("surname", "given_names", "date")]
    assert [(task.field.record.position, task.field.key) for task in hand] == in_order[:held]
