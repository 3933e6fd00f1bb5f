"""Whatever people do, in whatever order, no answer is lost and no field is stuck.

KINSCRIBE_TEST_HISTORIES sets how many seeded histories are tried.
"""

import os
import random
from collections import Counter
from datetime import timedelta

import pytest
from django.utils import timezone

from archive.catalogue.record_templates import revise_fields
from archive.catalogue.review_settings import change_review
from archive.intake import ordering
from archive.keeping.leaving import delete_account
from archive.learning.upkeep import due, keep_up
from archive.models import (
    CHECKED,
    Answer,
    Batch,
    Collection,
    Field,
    FieldSample,
    Membership,
    Mode,
    Page,
    PageTally,
    Reading,
    Record,
    Role,
    RowCount,
    Tally,
    Task,
    Template,
    Value,
)
from archive.processing.storing import store_records
from archive.review import answers, counting, missed_rows, queue, rows, staleness, tallies
from archive.review.audit import audit
from archive.review.stored import Stored
from archive.review.suggestions import suggest
from archive.review.tallies import Of
from archive.review.withdrawal import set_withdrawn
from recognition.errors import InputError
from recognition.results import Box, FieldReading, Layout, PageReading, PageResult
from recognition.results import Record as ReadRecord
from recognition.scoring.intervals import Drawn, estimate

from .building import CELLS, SURE, UNSURE, calibrate, exported, member, unread_page

HISTORIES = int(os.environ.get("KINSCRIBE_TEST_HISTORIES", "2"))
STEPS = 56
TEXTS = ["", "?", '"', '"', "Abel", "Abel", "Roux", "1 mai 1903"]


class History:
    """Each public method is one thing that can happen."""

    def __init__(self, seed, batch, archivist):
        self.rng, self.archivist = random.Random(seed), archivist
        self.people, self.held, self.given = [archivist], {}, {}
        for _ in range(seed % 4):
            self.join()
        calibrate(batch.collection)
        for name in ("p1", "p2", "p3")[: 2 + seed % 2]:
            self._read(unread_page(batch, name))

    def _any(self, model):
        return self.rng.choice(model.objects.order_by("pk"))

    def _member(self):
        return Membership.objects.get(user=self.rng.choice(self.people))

    def _read(self, page):
        version, records = Template.objects.get().current, []
        for line in sorted(self.rng.sample(range(1, 4), 2)):
            fields = {}
            for field in version.definition.enabled_fields:
                (x, w), text = CELLS[field.id], self.rng.choice(["Abel", "Abel", '"', ""])
                signals = (self.rng.choice([SURE, UNSURE]),)
                box = Box(x, 50 * line, w, 40)
                fields[field.id] = FieldReading(
                    text, text.strip('"'), 0.8, box, ditto=text == '"', signals=signals
                )
            stray = self.rng.random() < 0.1
            records.append(ReadRecord(fields, Box(100, 50 * line, 800, 40), unexplained=stray))
        store_records(
            page, version, PageResult(Layout(1600, 400), PageReading("test", ()), records)
        )

    def _do(self, task, user):
        task, text = Task.objects.get(pk=task.pk), self.rng.choice(TEXTS)
        if task.field:
            self._note(answers.answer_task(task, text, user))
        else:
            missed_rows.count_rows(task, len(text) % 2, user)

    def _note(self, answer):
        self.given[answer.pk] = (answer.field_id, answer.content, answer.written)

    def take(self):
        person = self._member()
        self.held[person.user] = queue.hand(person, self.rng.choice(list(queue.Unit)))

    def answer(self):
        """It may be a correction, or late."""
        if not self.held.get(user := self.rng.choice(self.people)):
            self.take()
        for task in self.rng.sample(own := self.held.get(user, []), min(2, len(own))):
            self._do(task, user)

    def skip(self):
        for task in self.held.get(user := self.rng.choice(self.people), [])[:1]:
            queue.skip(task, user)

    def expire(self):
        Task.objects.exclude(holder=None).update(lease_until=timezone.now())

    def edit(self):
        field = self._any(Field)
        seen = self.rng.choice([None, field.value.answer_id])
        self._note(answers.edit_field(field, self.rng.choice(TEXTS), self.archivist, seen))

    def suggest(self):
        field = self._any(Field)
        before = Value.objects.values("written", "answer").get(field=field)
        try:
            suggest(field, self.rng.choice(TEXTS))
        except InputError:
            return
        assert Value.objects.values("written", "answer").get(field=field) == before

    def read_again(self):
        self._read(self._any(Page))

    def change_template(self):
        change = {"enabled": self.rng.random() < 0.7, "type": self.rng.choice(["date", "text"])}
        revise_fields(Template.objects.get(), {"date": change}, self.archivist)

    def remove_or_restore_row(self):
        record = self._any(Record)
        rows.set_removed(record, not record.removed, self.archivist)

    def add_or_move_row(self):
        box = Box(100, self.rng.randrange(300), 800, 40)
        if self.rng.random() < 0.5:
            rows.add_row(self._any(Page), box, self.archivist)
        else:
            rows.rebox_row(self._any(Record), box, self.archivist)

    def reorder(self):
        ordering.move(self._any(Page), self.rng.randint(1, 3))

    def change_rules(self):
        mode, target = self.rng.choice(Mode.values), self.rng.choice([0.0001, 0.02])
        change_review(Collection.objects.get(), mode=mode, target_error=target)

    def change_embargo(self):
        Batch.objects.update(last_year=self.rng.choice([1912, 2020]))
        staleness.ask_for_upkeep(Collection.objects.get().pk)

    def withdraw_or_restore(self):
        set_withdrawn(Collection.objects.get(), self._member().user, self.rng.random() < 0.5)

    def doubt(self):
        unreliable = self.rng.random() < 0.5
        self._member().user.memberships.update(unreliable=unreliable, until_known=0)

    def join(self):
        role = self.rng.choice([Role.VOLUNTEER, Role.VOLUNTEER, Role.ARBITRATOR])
        user = member(collection := Collection.objects.get(), role, f"p{self.rng.random()}")
        user.memberships.update(self_registered=self.rng.random() < 0.5)
        self.people.append(user)
        staleness.ask_for_upkeep(collection.pk)

    def leave(self):
        if (user := self.rng.choice(self.people)) == self.archivist:
            return
        self.people.remove(user)
        if self.rng.random() < 0.5:
            delete_account(user)
        else:
            user.memberships.update(active_at=timezone.now() - timedelta(days=30))
            staleness.ask_for_upkeep(Collection.objects.get().pk)


EVENTS = [name for name in vars(History) if not name.startswith("_")] + ["take", "answer"] * 5


def rest(committed):
    for _round in range(20):
        with committed(execute=True):
            if not due().exists() and not Page.objects.filter(stale=True).exists():
                return
            keep_up(Collection.objects.get())
    pytest.fail("the upkeep never ends")


def indexed():
    live = Value.objects.filter(field__record__removed=False).order_by("pk")
    keys = {p.pk: {f.id for f in p.definition.enabled_fields} for p in Page.objects.all()}
    return [
        v
        for v in live.select_related("field__record")
        if v.field.key in keys[v.field.record.page_id]
    ]


def check_values():
    in_use, every_answer = indexed(), list(Answer.objects.counted())
    tasks = Task.objects.filter(state="open").exclude(way="known").prefetch_related("barred")
    open_tasks = {task.field_id: task for task in tasks}
    for value in Value.objects.select_related(
        "field__record__page", "ditto_of__field__record__page"
    ):
        field, asked = value.field, open_tasks.get(value.pk)
        counted = {each.pk: each.author_id for each in every_answer if each.field_id == field.pk}
        assert value.answer_id in counted if counted else value.answer_id is None
        if value not in in_use:
            assert not asked
            continue
        assert asked or value.basis != "doubted"
        # An answer that the date's new type refuses has no vote, so its author may be asked again.
        if asked and asked.way != "suggestion" and field.key != "date":
            assert {user.pk for user in asked.barred.all()} >= set(counted.values())
        if value.basis == "double_keyed":
            assert len(set(counted.values())) > 1
        if value.basis in CHECKED or value.basis == "accepted":
            assert bool(counted) == (value.basis != "accepted")
        if value.ditto_of:
            source, own = value.ditto_of.field.record, field.record
            assert value.standard == value.ditto_of.standard and not source.removed
            assert (source.page.position, source.position) < (own.page.position, own.position)


def check_tallies():
    """Against the tables themselves, and then against counting each page afresh."""
    batches, values = Batch.objects.all(), indexed()
    tasks = Task.objects.filter(state="open").exclude(way="known")
    keyings = Counter(Answer.objects.values_list("way", flat=True))
    assert tallies.totals(batches, Of.BASIS) == Counter(value.basis for value in values)
    assert tallies.totals(batches, Of.OPEN) == Counter(tasks.values_list("way", flat=True))
    assert tallies.totals(batches, Of.ANSWERS) == keyings + Counter(rows=RowCount.objects.count())
    assert tallies.totals(batches, Of.ROWS).total() == Record.objects.filter(removed=False).count()
    judged = FieldSample.objects.filter(field__value__in=values, basis="accepted").exclude(
        wrong=None
    )
    drawn = [
        Drawn(s.field.record.page_id, s.chance, s.wrong * (1 + s.field.value.dittos.count()))
        for s in judged
    ]
    found, expected = audit(Collection.objects.get()).overall.accepted, estimate(drawn)
    assert vars(found) == pytest.approx(vars(expected), abs=1e-3) if expected else not found
    kept = {subject: tallies.sums(batches, subject) for subject in Of}
    PageTally.objects.all().delete()
    Tally.objects.all().delete()
    for page in Page.objects.all():
        counting.recount(Stored(page))
    assert {subject: tallies.sums(batches, subject) for subject in Of} == kept


@pytest.mark.parametrize("seed", range(1, 1 + HISTORIES))
def test_no_answer_is_lost_and_no_field_is_stuck(
    seed, batch, archivist, django_capture_on_commit_callbacks
):
    committed = django_capture_on_commit_callbacks
    Collection.objects.update(audit_share=0.4, learns=False)
    history = History(seed, batch, archivist)
    readings = list(Reading.objects.order_by("pk").values())
    for step in range(1, STEPS + 1):
        with committed(execute=True):
            getattr(history, history.rng.choice(EVENTS))()
        if step % 14 == 0:
            rest(committed)
            check_values()
            check_tallies()

    history.expire()
    while queue.open_tasks(collection := Collection.objects.get()).exclude(way="known"):
        before = Answer.objects.count() + RowCount.objects.count()
        for person in Membership.objects.filter(user__in=history.people):
            queue.unskip(collection, person.user)
            with committed(execute=True):
                for task in queue.hand(person):
                    history._do(task, person.user)
        assert before < Answer.objects.count() + RowCount.objects.count() < 1000, "stuck"
        rest(committed)
    check_values()
    check_tallies()
    kept = Answer.objects.values_list("pk", "field", "content", "written")
    assert {pk: tuple(said) for pk, *said in kept} == history.given
    assert list(Reading.objects.order_by("pk").values())[: len(readings)] == readings
    assert len(exported(batch)) == Record.objects.filter(removed=False).count()
