"""Many people key at once while the rules change under them, each on a connection of their own."""

import os
import random

import pytest
from django.db import transaction

from archive.catalogue.review_settings import change_review
from archive.learning.upkeep import keep_up
from archive.models import Answer, Collection, Field, Membership, Role, Task
from archive.review import queue, replies, staleness
from archive.review.answers import edit_field
from archive.review.withdrawal import set_withdrawn

from .building import at_once, member, read_page
from .test_review_properties import check_tallies

PEOPLE = int(os.environ.get("KINSCRIBE_TEST_PEOPLE", "8"))
ROWS = [('"', "Marie", "1903-05-01"), ("Abel", "Jean", "1904-06-02"), ('"', "Anne", "1905-07-03")]

pytestmark = pytest.mark.django_db(transaction=True)


def keying(user):
    rng, given = random.Random(user.pk), 0
    for _turn in range(4):
        person = Membership.objects.get(user=user)
        for held in queue.hand(person)[:1]:
            task, text = Task.objects.get(pk=held.pk), rng.choice(["Abel", "Roux", '"'])
            if rng.random() < 0.2:
                queue.skip(task, user)
                queue.release(person)
            elif task.field:
                replies.submit(task, replies.Keyed(text, insists=True), user)
                given += 1
    return given


def meddling(archivist):
    collection = Collection.objects.get()
    change_review(collection, target_error=0.01)
    with transaction.atomic():  # as rolling a model back does
        Collection.objects.update(model=None)
        staleness.mark_stale(collection)
    set_withdrawn(collection, archivist)
    edit_field(Field.objects.filter(key="surname").order_by("pk")[1], "Colin", archivist, None)
    return 1


def keeping_up(_nobody):
    for _slice in range(3):
        keep_up(Collection.objects.get(), polite=True)
    return 0


def test_nobody_sees_an_error_and_every_answer_is_counted(batch, collection, archivist):
    Collection.objects.update(learns=False)
    for number in range(PEOPLE // 2):
        read_page(batch, ROWS, f"p{number}")
    people = [member(collection, Role.VOLUNTEER, f"p{n}") for n in range(PEOPLE)]
    Membership.objects.update(until_known=1)
    jobs = [*((keying, user) for user in people), (meddling, archivist), *[(keeping_up, None)] * 2]

    given = at_once(lambda job: job[0](job[1]), jobs)

    assert Answer.objects.count() == sum(given) > PEOPLE
    check_tallies()
