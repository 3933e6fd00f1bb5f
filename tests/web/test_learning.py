from datetime import timedelta
from pathlib import Path

import pytest
from django.utils import timezone

import recognition
from archive import tasks
from archive.catalogue.sample import load_sample
from archive.jobs import claims
from archive.learning import lessons
from archive.learning.starters import Candidate, covering
from archive.learning.teaching import teach_waiting
from archive.learning.upkeep import keep_up
from archive.models import Basis, Collection, Field, Job, LearntModel, Page, Role, Stage, Value
from archive.processing.stages import model_for
from archive.review import acceptance
from recognition.formats.index_csv import read_index
from recognition.text import fold

from .building import ROWS, key, member, read_page, take
from .running import wait_for

SAMPLE_INDEX = Path(recognition.__file__).with_name("samples") / "index.csv"


def settle(collection):
    keep_up(collection, 60)
    keep_up(collection, 60)


def run_jobs():
    stages = {10: tasks.layout, 20: tasks.reading, 30: tasks.entities, 40: tasks.intake}
    while job := Job.objects.filter(state="waiting").first():
        stages[job.stage](job.pk)


def test_starters_show_every_hand_and_as_many_letters_as_they_can():
    pages = [Candidate(n, [n // 40, n % 3 / 100], "abcdefgh"[n % 40 // 5]) for n in range(60)]
    chosen = covering(pages, [], 5)
    assert len({pages[n].initials for n in chosen}) == len(chosen) == 5
    assert min(sum(n < 40 for n in chosen), sum(n >= 40 for n in chosen)) == 2


def test_a_new_hand_gets_starters_of_its_own_and_one_odd_page_does_not():
    pages = [Candidate(n, [0.0], "a") for n in range(40)]
    new = [Candidate(n, [1.0], "a") for n in range(40, 60)]
    assert covering(pages + new[:1], range(5), 5) == list(range(5))
    assert covering(pages + new, range(5), 5)[5:] == [40, 41]


def test_starters_are_keyed_first_and_whole(batch, collection, volunteer):
    for number, surname in enumerate(["Abel"] * 5 + ["Berger", "Cler", "Dumas", "Faure"]):
        read_page(batch, [(surname, "Anne", "1905-07-03")], f"p{number}", accepted=["date"])
    Page.objects.update(hand=[0.0])
    settle(collection)

    starters = Page.objects.filter(starter=True)
    assert sorted(page.initials for page in starters) == list("abcdf")
    assert not Value.objects.filter(field__record__page__in=starters, basis="accepted")
    assert Value.objects.filter(basis="accepted").count() == 4
    assert take(collection, volunteer).page in starters


def test_nothing_is_accepted_until_blind_answers_bear_the_machine_out(batch, collection, volunteer):
    pages = [read_page(batch, ROWS[:1] * 40, f"p{number}") for number in range(5)]
    for reading in Value.objects.select_related("reading"):
        reading.reading.signals = [7.0]
        reading.reading.save()
    settle(collection)
    assert not Value.objects.filter(basis="accepted")

    for field in Field.objects.filter(record__page__in=pages[:4]).exclude(key="given_names"):
        wrong = field.key == "surname" and field.record.position % 4 == 0
        key(field, "Weber" if wrong else field.value.standard, volunteer)
    settle(collection)

    unseen = Value.objects.filter(basis="accepted").values_list("field__key", flat=True)
    assert list(unseen) == ["date"] * 40


def test_a_lesson_is_due_once_the_starters_have_an_answer_each(batch, collection, volunteer):
    page = read_page(batch, ROWS[:1] * 40)
    Page.objects.update(starter=True)
    *first, second_last, last = Field.objects.filter(record__page=page).order_by("pk")
    for number, field in enumerate(first):
        key(field, field.value.standard if number > 5 else "2 mai 1903", volunteer)
    assert not lessons.is_due(collection)

    for field in (second_last, last):
        key(field, field.value.standard, volunteer)
    assert lessons.is_due(collection)


def test_a_ditto_shares_the_risk_of_an_accepted_source_only():
    column = list(range(10))
    sources = {n: n // 5 * 5 for n in column if n % 5}
    errors = dict.fromkeys(column, 0.001) | {column[0]: 0.08, column[5]: 0.005}
    passed = acceptance.acceptable(errors, sources, 0.02, set())
    assert set(column[5:]) <= passed
    wrong = sum(errors[v] + (errors[sources[v]] if v in sources else 0) for v in column[5:])
    wrong += 0.08 * len(passed & set(column[:5])) * (column[0] in passed)
    assert wrong <= 0.02 * len(passed)


def test_a_dead_workers_lesson_is_taken_up_again_and_fails_in_the_end(collection):
    lessons.start_lesson(collection)
    assert lessons.start_lesson(collection) is None
    for attempt, expected in [(1, "waiting"), (claims.MAX_DEATHS, "failed")]:
        past = timezone.now() - timedelta(seconds=1)
        LearntModel.objects.update(state="learning", attempt=attempt, lease_until=past)
        lessons.sweep()
        assert LearntModel.objects.get().state == expected


@pytest.fixture
def sample(transactional_db, archivist):
    batch = load_sample(archivist)
    Collection.objects.update(mode="solo", audit_share=0)
    run_jobs()
    return batch


def key_pages(pages, user, spelt=lambda key, text: text):
    index = read_index(SAMPLE_INDEX, pages[0].definition)
    for field in Field.objects.filter(record__page__in=pages, record__removed=False):
        row = index[field.record.page.name][field.record.position - 1]
        key(field, spelt(field.key, row.values[field.key]), user)


def test_a_lesson_that_does_no_better_is_not_used(sample, archivist):
    pages = list(sample.pages.all())
    Collection.objects.update(mode="blind")
    member(sample.collection, Role.VOLUNTEER, "yet-to-come")
    dissent, *others = Field.objects.filter(record__page__in=pages[:2]).order_by("-key", "pk")
    key(dissent, "Zzyzx", archivist)  # which still waits for a second person, and must count
    for field in others:
        key(field, field.value.standard, archivist)
    lessons.start_lesson(sample.collection)

    teach_waiting(effort=0.02)

    lesson = LearntModel.objects.get()
    assert (lesson.state, lesson.wrong_before, lesson.held_back) == ("rejected", 1, 84)
    assert Collection.objects.get().model is None and not lesson.folder.exists()


def test_a_better_model_reads_the_open_fields_again_and_can_be_rolled_back(sample, archivist):
    """This clerk's `e` stands for an `o`, which only a taught model can know."""

    def spelt(name, text):
        return text if name == "date" else text.replace("e", "o")

    pages, shipped = list(sample.pages.all()), model_for(sample.collection).version
    key_pages(pages[:2], archivist, spelt)
    keyed = list(Value.objects.filter(field__record__page__in=pages[:2]).order_by("pk").values())
    lessons.start_lesson(sample.collection)

    teach_waiting(effort=0.7)
    run_jobs()

    lesson, collection = LearntModel.objects.get(), Collection.objects.get()
    open_values = Value.objects.filter(field__record__page=pages[2])
    versions = open_values.values_list("reading__model_version", flat=True)
    assert (lesson.state, collection.model) == ("promoted", lesson)
    assert lesson.wrong_after < lesson.wrong_before
    assert set(versions.all()) == {lesson.version}
    taught = model_for(collection).vocabulary.counts("taught.surname")
    answered = collection.answers.filter(field__key="surname")
    assert set(taught) == {word for answer in answered for word in fold(answer.written).split()}

    lessons.roll_back(lesson)
    assert Job.objects.get(state="waiting").stage == Stage.READING
    run_jobs()

    assert Collection.objects.get().model is None
    assert set(versions.all()) == {shipped}
    assert set(open_values.values_list("basis", flat=True)) == {Basis.DOUBTED}
    assert keyed == list(Value.objects.exclude(pk__in=open_values).order_by("pk").values())


@pytest.mark.server
def test_lessons_go_to_a_worker_of_their_own_and_pages_do_not_wait_for_it(server):
    server.start()
    server.set_up()
    reader = server.worker()
    server.post("/collections/sample/")
    server.query(
        "INSERT INTO archive_learntmodel (collection_id, state, version, answers, held_back,"
        " wrong_before, wrong_after, reason, attempt, created_at, file)"
        " VALUES (1, 'waiting', '', 0, 0, 0, 0, '', 0, '2000-01-01', '')"
    )
    children = server.process.children
    [teacher] = wait_for(lambda: [c for c in children() if c.nice() != reader.nice()], pause=0.01)
    teacher.suspend()
    wait_for(lambda: server.query("SELECT count(*) FROM archive_page WHERE read_at") == [(3,)])
    assert server.query("SELECT state FROM archive_learntmodel") == [("waiting",)]

    teacher.resume()
    [(reason,)] = wait_for(
        lambda: server.query("SELECT reason FROM archive_learntmodel WHERE reason > ''")
    )
    assert "Too few new lines" in reason
