import pytest

from archive.learning.upkeep import keep_up
from archive.models import Collection, FieldSample, Note, Role, Task, Value
from archive.review import answers, missed_rows
from archive.review.audit import audit
from recognition.scoring.intervals import Drawn, estimate

from .building import CELLS, ROWS, field_at, key, member, read_page, take


@pytest.fixture(autouse=True)
def same_draws(settings):
    settings.SECRET_KEY = "the draws follow from this"


def audited(batch, share, rows=ROWS, name="p1"):
    Collection.objects.update(audit_share=share)
    return read_page(batch, rows, name, accepted=CELLS)


def test_no_rate_is_claimed_before_a_sample_is_answered(batch):
    audited(batch, 1)
    found = audit(batch.collection)
    assert (found.overall.finished, found.records, found.rows_missed) == (None, None, None)
    assert found.waiting == 9


def test_every_column_of_every_page_is_sampled_and_asked_like_any_field(batch):
    for number in range(4):
        audited(batch, 0.05, ROWS[:1] * 50, f"p{number}")
    places = FieldSample.objects.values_list("field__record__page", "field__key")
    assert len(set(places)) == 12 and 20 <= len(places) <= 40
    assert set(FieldSample.objects.values_list("chance", "model_version")) == {(0.05, "test")}
    assert set(Task.objects.values_list("way", flat=True)) == {"blind"}


def test_a_dissent_is_arbitrated_and_an_error_is_counted_and_mended(batch, volunteer, arbitrator):
    page = audited(batch, 1, [ROWS[0], ROWS[2]])
    for row, name, text in [(1, "given_names", "Marie"), (2, "given_names", "Anne")]:
        key(field_at(page, row, name), text, volunteer)
    for row, text in [(1, "Abeil"), (2, "Borger")]:
        key(field_at(page, row, "surname"), text, volunteer)
    assert audit(batch.collection).undecided == 2

    for row, text in [(1, "Abeil"), (2, "Berger")]:
        assert key(field_at(page, row, "surname"), text, arbitrator).way == "arbitration"

    found = audit(batch.collection)
    rates = [found.fields[name].accepted.rate for name in ("surname", "given_names")]
    assert (rates, found.records.rate, found.undecided) == ([0.5, 0], 0.5, 0)
    assert field_at(page, 1, "surname").value.standard == "Abeil"


def test_what_people_settled_is_audited_by_someone_else(batch, volunteer, arbitrator):
    Collection.objects.update(audit_share=1)
    page = read_page(batch, ROWS[:1] * 5)
    for row in range(1, 6):
        key(field_at(page, row, "date"), "1903-05-01", volunteer)
    sample = FieldSample.objects.first()

    assert (sample.basis, sample.chance) == ("agreed", 0.6)
    assert key(sample.field, "1903-05-02", volunteer).late
    key(sample.field, "1903-05-01", arbitrator)
    assert audit(batch.collection).fields["date"].finished.rate == 0


def test_one_person_gets_a_rate_only_for_what_the_machine_accepted(batch, archivist):
    Collection.objects.update(audit_share=1, mode="solo")
    page = read_page(batch, ROWS[:1] * 5, accepted=["date"])
    for row in range(1, 6):
        key(field_at(page, row, "date"), "1903-05-01", archivist)
        key(field_at(page, row, "surname"), "Abel", archivist)
    found = audit(batch.collection)
    assert found.overall.finished is None and found.uncheckable
    assert found.overall.accepted.samples == 5


def test_missed_rows_are_counted_arbitrated_and_reported(batch, archivist, volunteer):
    page = audited(batch, 1)
    missed_rows.count_rows(page.tasks.get(field=None), 2, volunteer)
    second = page.tasks.get(field=None, state="open")
    assert (second.way, list(second.barred.all())) == ("arbitration", [volunteer])

    missed_rows.count_rows(second, 1, archivist)

    assert audit(batch.collection).rows_missed.rate == 1 / 4
    assert Note.objects.filter(kind="row", page=page).exists()


def test_a_missed_target_reopens_that_field_alone(batch, collection, volunteer, arbitrator):
    pages = [audited(batch, 0.2, ROWS[:1] * 15, f"p{number}") for number in range(12)]
    member(collection, Role.VOLUNTEER, "another")
    for sample in FieldSample.objects.filter(
        field__key="surname", field__record__page__in=pages[:5]
    ):
        key(sample.field, "Weber", volunteer)
        key(sample.field, "Weber", arbitrator)
    unseen = Value.objects.filter(field__record__page=pages[-1], basis="accepted")
    assert unseen.count() == 45

    while not keep_up(collection):
        pass

    starters = {page.pk for page in batch.pages.filter(starter=True)}
    assert pages[-1].pk not in starters
    assert set(unseen.values_list("field__key", flat=True)) == {"given_names", "date"}


def test_an_answer_that_is_corrected_is_not_audited_as_it_was(batch, volunteer):
    Collection.objects.update(audit_share=1, mode="solo")
    read_page(batch, ROWS[:1] * 3)
    while not FieldSample.objects.exists():
        answers.answer_task(task := take(batch.collection, volunteer), "3 mai 1905", volunteer)
    answers.answer_task(task, "4 mai 1905", volunteer)
    assert FieldSample.objects.get().written == "4 mai 1905"


def test_the_interval_is_wilsons_and_widens_when_errors_share_a_page():
    spread = estimate([Drawn(n % 100, 0.05, n < 12) for n in range(600)])
    bunched = estimate([Drawn(n // 6, 0.05, n < 12) for n in range(600)])
    assert (spread.rate, bunched.rate) == pytest.approx((0.02, 0.02))
    assert (spread.low, spread.high) == pytest.approx((0.0115, 0.0346), abs=2e-4)
    assert bunched.high > 0.06


def test_a_sample_stands_for_as_many_as_its_chance_says():
    samples = [Drawn(n, 0.5, 1) for n in range(10)] + [Drawn(n, 0.05, 0) for n in range(10, 19)]
    assert estimate(samples).rate == pytest.approx(0.1)
