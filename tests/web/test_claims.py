"""Races between real connections. CI runs these on SQLite and on PostgreSQL."""

from datetime import timedelta

import pytest
from django.core.files.base import ContentFile
from django.utils import timezone

from archive.accounts import invitations
from archive.intake.receiving import receive
from archive.jobs import claims
from archive.models import Answer, Collection, Job, Role, Stage, Task, User
from archive.review import answers, queue
from recognition.errors import InputError

from .building import ROWS, at_once, field_at, image_bytes, member, read_page, take

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def crowd(collection):
    return [member(collection, Role.VOLUNTEER, f"volunteer{n}") for n in range(8)]


def test_people_asking_at_once_get_different_tasks(batch, collection, crowd):
    read_page(batch, ROWS * 4)
    tasks = at_once(lambda user: take(collection, user), crowd)

    assert len({task.pk for task in tasks}) == len(crowd)
    assert [Task.objects.get(pk=task.pk).holder for task in tasks] == crowd


def test_a_crowd_answers_every_field_exactly_once(batch, collection, crowd):
    Collection.objects.update(mode="solo")
    read_page(batch, ROWS * 4, "p1")
    read_page(batch, ROWS * 4, "p2")

    def key_everything(user):
        while task := take(collection, user):
            answers.answer_task(task, "3 mai 1905", user)

    at_once(key_everything, crowd)

    assert Answer.objects.count() == Answer.objects.values("field").distinct().count() == 72
    assert not Answer.objects.filter(late=True)
    assert not queue.open_tasks(collection)


def test_one_persons_tabs_share_one_hand(collection, page, volunteer):
    tasks = at_once(lambda user: take(collection, user), [volunteer] * 8)

    assert len(set(tasks)) == 1
    assert Task.objects.filter(holder=volunteer).count() == queue.AHEAD


def test_an_expired_task_goes_to_exactly_one_person(batch, collection, volunteer, crowd):
    read_page(batch, ROWS[:1], accepted=["given_names", "date"])
    task = take(collection, volunteer)
    Task.objects.update(lease_until=timezone.now() - timedelta(seconds=1))

    tasks = at_once(lambda user: take(collection, user), crowd)

    assert [won for won in tasks if won] == [task]


def test_of_edits_to_one_revision_one_stands_and_all_are_kept(page, crowd):
    edits = at_once(
        lambda user: answers.edit_field(field_at(page, 1, "surname"), str(user), user, None), crowd
    )

    [winner] = [edit for edit in edits if not edit.late]
    assert field_at(page, 1, "surname").value.answer == winner
    assert field_at(page, 2, "surname").value.standard == winner.written
    assert Answer.objects.count() == len(crowd)


def test_one_worker_wins_a_job(batch):
    receive(batch, "1.png", ContentFile(image_bytes()))
    job = Job.objects.get()

    won = at_once(
        lambda _: claims.claim(Job.objects.filter(pk=job.pk, stage=Stage.INTAKE)), range(8)
    )

    assert [job.attempt for job in won if job] == [1]


def test_a_file_sent_twice_at_once_is_kept_once(batch):
    at_once(lambda _: receive(batch, "1.png", ContentFile(image_bytes())), range(4))

    assert batch.uploads.get().file.read() == image_bytes()
    assert Job.objects.count() == 1


def test_the_set_up_link_makes_one_archivist():
    link = invitations.set_up_link()

    def join(number):
        try:
            invitations.accept(link, User(username=f"first{number}"))
        except InputError:
            return False
        return True

    assert sum(at_once(join, range(8))) == User.objects.count() == 1
