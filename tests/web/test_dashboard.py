import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from archive.catalogue import progress
from archive.catalogue.record_templates import revise_fields
from archive.dashboard import gains
from archive.dashboard.overview import overview
from archive.imports.head_start import take_index
from archive.models import Collection, LearntModel, Mode, Role, Task, Way
from archive.review.answers import edit_field
from archive.review.missed_rows import count_rows
from archive.review.notes import write_note
from archive.review.numbers import percent
from recognition.formats.index_csv import IndexRow

from . import census
from .building import ROWS, field_at, key, make_batch, member, read_page, unread_page

RULES = {"mode": "blind", "target_error": "2", "audit_share": "5", "learns": "on"}


@pytest.fixture
def browse(collection, archivist, signed_in):
    def send(name, data=None, to=collection):
        client, url = signed_in(archivist), reverse(name, args=[to.pk])
        return client.get(url) if data is None else client.post(url, data, follow=True)

    return send


def shown(collection, name):
    return overview(Collection.objects.get(pk=collection.pk))[name]


def test_empty_states_say_what_happens_next(batch, browse):
    assert "Nothing to show yet" in browse("dashboard").text
    read_page(batch)
    text = browse("dashboard").text
    assert "No error rate can be claimed yet" in text
    assert "Once people have keyed a few pages" in text


def test_progress_counts_a_heading_once_and_no_field_that_is_off(archivist):
    batch = census.batch_for("us-census-1930", archivist)
    page = census.read(unread_page(batch, "p1"), {"surname": "Ames"}, {"surname": "Bell"})
    fields, headings = len(page.definition.enabled_fields), len(page.definition.heading_ids)
    assert progress.of_batch(batch).fields == 2 * fields - headings

    revise_fields(batch.template, {"age": {"enabled": False}}, archivist)
    assert progress.of_batch(batch).fields == 2 * (fields - 1) - headings


def test_a_known_answer_task_is_not_work_left(page, collection):
    field = field_at(page, 1, "date")
    Task.objects.create(collection=collection, page=page, field=field, way=Way.KNOWN, priority=0)
    assert progress.of_batch(page.batch).to_check == sum(shown(collection, "waiting").values()) == 9


def test_the_queue_says_who_is_waited_for(page, collection, volunteer, archivist, browse):
    other = member(collection, Role.VOLUNTEER, "other")
    key(field_at(page, 1, "date"), "2 mai 1903", volunteer)
    for text, person in [("Abeille", volunteer), ("Aubel", other)]:
        key(field_at(page, 1, "surname"), text, person)
    for text, person in [("Bergier", volunteer), ("Verger", archivist), ("Borger", other)]:
        key(disputed := field_at(page, 3, "surname"), text, person)

    waiting = {kind: n for kind, n in shown(collection, "waiting").items() if n}
    assert waiting == {"first": 6, "second": 1, "arbitration": 1}
    assert list(shown(collection, "disputed")) == [disputed]
    assert reverse("field-history", args=[disputed.pk]) in browse("dashboard").text


def test_work_counts_every_keying_but_no_uploaded_index(archivist):
    batch = make_batch(archivist, audit_share=1)
    volunteer = member(batch.collection, Role.VOLUNTEER, "volunteer")
    page = read_page(batch, accepted=["date"])
    key(field_at(page, 1, "surname"), "Abel", volunteer)
    key(field_at(page, 1, "given_names"), "Maria", volunteer)
    count_rows(page.tasks.get(field=None), 0, volunteer)
    take_index(batch, batch.template, {"p1": [IndexRow({"surname": "Berger"})]}, archivist)

    work = shown(batch.collection, "work")
    assert (work.keyings, work.finished, work.per_hundred, work.saved) == (3, 4, 75, 0.625)
    assert shown(batch.collection, "over_time").y.end >= 5


def test_a_rate_is_claimed_only_from_enough_samples(archivist, browse):
    batch = make_batch(archivist, audit_share=1)
    volunteer = member(batch.collection, Role.VOLUNTEER, "volunteer")
    page = read_page(batch, [ROWS[0]] * 20, accepted=["given_names"])
    for row in range(1, 20):
        key(field_at(page, row, "given_names"), "Marie" if row > 5 else "Maria", volunteer)
    text = browse("dashboard", to=batch.collection).text
    assert "too few to say: 19 samples" in text
    assert "No error rate can be claimed" in text

    key(field_at(page, 20, "given_names"), "Marie", volunteer)
    assert "misses the target" in browse("dashboard", to=batch.collection).text
    for screen in ["dashboard", "export"]:
        assert "<strong>25%</strong> are wrong" in browse(screen, to=batch.collection).text


def test_no_rate_is_claimed_for_what_only_its_keyer_could_check(archivist, browse):
    batch = make_batch(archivist, audit_share=1, mode=Mode.SOLO)
    page = read_page(batch)
    for row in (1, 2, 3):
        key(field_at(page, row, "given_names"), "Luc", archivist)
    assert "nobody to check them" in browse("dashboard", to=batch.collection).text


@pytest.mark.parametrize("target", [0.001, 0.2])
def test_the_curve_foretells_what_saving_a_target_does(batch, collection, browse, target):
    read_page(batch, accepted=["surname", "date"])
    [stop] = [stop for stop in shown(collection, "curve").stops if stop.target == target]
    browse("target", {"target_error": stop.per_cent})
    assert shown(collection, "curve").current.target == target
    assert progress.of_batch(batch).doubted == round(stop.fields)


def test_teaching_needs_answers_and_runs_once_at_a_time(page, archivist, browse, monkeypatch):
    assert "Teaching needs" in browse("teach", {}).text
    assert not LearntModel.objects.exists()

    monkeypatch.setattr(gains, "FEWEST_ANSWERS", 1)
    edit_field(field_at(page, 1, "surname"), "Abel", archivist, None)
    assert "Waiting to learn" in browse("teach", {}).text
    assert "already learning" in browse("teach", {}).text
    assert LearntModel.objects.count() == 1


def test_only_the_model_in_use_is_rolled_back(page, collection, browse):
    gain = {"state": "promoted", "answers": 300, "held_back": 90, "wrong_before": 30}
    first = collection.learnt_models.create(**gain, version="1", wrong_after=9)
    second = collection.learnt_models.create(**gain, version="2", wrong_after=6, parent=first)
    Collection.objects.update(model=second)
    assert "Of 90 held back, 30 were read wrong before and 6 after" in browse("dashboard").text

    browse("roll-back", {"model": second.pk})
    assert "not in use" in browse("roll-back", {"model": second.pk}).text
    assert Collection.objects.get().model == first


def test_a_change_of_mode_settles_the_pages_again(batch, browse):
    read_page(batch, accepted=["surname"])
    browse("review-settings", RULES | {"mode": "classic", "target_error": "0.7"})
    assert Collection.objects.values_list("target_error", "audit_share").get() == (0.007, 0.05)
    assert progress.of_batch(batch).accepted == 0


@pytest.mark.parametrize(
    "wrong",
    [{"target_error": text} for text in ["0.05", "21", "nan", ""]]
    + [{"audit_share": "0"}, {"audit_share": "51"}, {"mode": "quick"}],
)
def test_settings_out_of_range_are_refused(browse, wrong):
    assert set(browse("review-settings", RULES | wrong).context["review"].errors) == set(wrong)
    assert Collection.objects.get().audit_share == 0


@pytest.mark.parametrize(
    ("name", "data"), [("settings", {"title": "Deaths"}), ("review-settings", RULES)]
)
def test_saving_settings_leaves_the_workers_columns_alone(browse, name, data):
    with CaptureQueriesContext(connection) as queries:
        browse(name, data)
    updates = [q["sql"] for q in queries if q["sql"].startswith('UPDATE "archive_collection"')]
    assert updates
    assert not any("model_id" in sql for sql in updates)


def test_tabs_follow_the_role(page, collection, volunteer, arbitrator, signed_in):
    write_note(Task.objects.first(), "note", "Torn", volunteer)
    url = collection.get_absolute_url()

    def tabs(user):
        text = signed_in(user).get(url).text
        names = ["dashboard", "notes", "my-work"]
        return [name for name in names if reverse(name, args=[collection.pk]) in text]

    assert (tabs(volunteer), tabs(arbitrator)) == (["my-work"], ["notes", "my-work"])
    assert 'Notes <span class="tag middle">1<' in signed_in(arbitrator).get(url).text


def test_queries_do_not_grow_with_pages(batch, volunteer, browse, django_assert_max_num_queries):
    for number in range(12):
        page = read_page(batch, name=f"p{number}", accepted=["date"])
        key(field_at(page, 1, "surname"), "Abel", volunteer)
    with django_assert_max_num_queries(45):
        browse("dashboard")


@pytest.mark.parametrize(
    ("share", "text"),
    [(0, "0%"), (1e-6, "0.01%"), (0.0234, "2.3%"), (0.456, "46%"), (0.9999, "99.9%"), (1, "100%")],
)
def test_a_share_is_never_rounded_to_none_or_all(share, text):
    assert percent(share) == text
