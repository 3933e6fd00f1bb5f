"""Whatever people do, in whatever order, no answer is lost and no field is stuck."""

import random

import pytest
from django.utils import timezone

from archive.catalogue.record_templates import revise_fields
from archive.models import (
    CHECKED,
    Answer,
    Collection,
    Field,
    Membership,
    Mode,
    Page,
    Reading,
    Record,
    Role,
    Task,
    Template,
    Value,
)
from archive.review import answers, missed_rows, queue, rows, staleness
from archive.review.values import refresh_stale
from archive.review.withdrawal import set_withdrawn
from recognition.results import Box

from .building import exported, member, read_page, take

TEXTS = ["", "?", '"', "id.", "Abel", "Roux", "Anne", "1 mai 1903"]
STEPS = ["take", "answer"] * 6 + [
    "edit",
    "skip",
    "expire",
    "remove",
    "add",
    "switch",
    "mode",
    "withdraw",
    "doubt",
]


def do(task, text, user):
    task = Task.objects.get(pk=task.pk)
    if task.field:
        return answers.answer_task(task, text, user)
    missed_rows.count_rows(task, len(text) % 2, user)
    return None


def act(rng, user, held):
    """One random step. Returns the answer, if it was one."""
    page = Page.objects.get()
    field = rng.choice(Field.objects.order_by("pk"))
    match rng.choice(STEPS):
        case "take":
            held[user] = take(page.collection, user)
        case "answer" if held.get(user):
            return do(held[user], rng.choice(TEXTS), user)
        case "edit":
            seen = rng.choice([None, field.value.answer_id])
            return answers.edit_field(field, rng.choice(TEXTS), user, seen)
        case "skip" if held.get(user):
            queue.skip(held[user], user)
        case "expire":
            Task.objects.exclude(holder=None).update(lease_until=timezone.now())
        case "remove":
            rows.set_removed(field.record, not field.record.removed, user)
        case "add":
            rows.add_row(page, Box(100, rng.randrange(300), 800, 40), user)
        case "switch":
            revise_fields(Template.objects.get(), {"date": {"enabled": rng.random() < 0.5}}, user)
        case "mode":
            Collection.objects.update(mode=rng.choice(Mode.values))
            settle_again(page.collection)
        case "withdraw":
            set_withdrawn(page.collection, user, rng.random() < 0.5)
        case "doubt":
            user.memberships.update(unreliable=rng.random() < 0.5)
    return None


def settle_again(collection):
    staleness.mark_stale(collection)
    refresh_stale(staleness.read_pages(collection))


def check_invariants():
    enabled = {field.id for field in Page.objects.get().definition.enabled_fields}
    for value in Value.objects.select_related("field__record"):
        field, counted = value.field, value.field.answers.counted()
        assert value.answer in counted if counted else value.answer is None
        asked = field.tasks.filter(state="open").exclude(way="known").first()
        if field.record.removed or field.key not in enabled:
            assert not asked
        elif value.basis == "doubted":
            assert asked
        if asked:
            assert set(asked.barred.all()) >= {answer.author for answer in counted}
        if value.basis in ("double_keyed", "arbitrated"):
            assert len({answer.author for answer in counted}) > 1 or value.answer.way != "blind"
        if value.basis in CHECKED or value.basis == "accepted":
            assert bool(counted) == (value.basis != "accepted")
        if value.ditto_of and not field.record.removed:
            source = value.ditto_of.field.record
            assert value.standard == value.ditto_of.standard
            assert source.position < field.record.position and not source.removed


@pytest.mark.parametrize("seed", range(8))
def test_no_answer_is_lost_and_no_field_is_stuck(seed, batch, collection, archivist):
    rng, held, given = random.Random(seed), {}, {}
    roles = [Role.VOLUNTEER, Role.VOLUNTEER, Role.ARBITRATOR][: seed % 4]
    team = [archivist, *(member(collection, role, f"p{n}") for n, role in enumerate(roles))]
    Collection.objects.update(audit_share=0.4)
    read_page(batch, accepted=["given_names"])
    readings = list(Reading.objects.order_by("pk").values())
    for step in range(100):
        if answer := act(rng, rng.choice(team), held):
            given[answer.pk] = answer.written
        if step % 10 == 9:
            check_invariants()

    assert dict(Answer.objects.values_list("pk", "written")) == given
    assert list(Reading.objects.order_by("pk").values()) == readings
    for person in Membership.objects.all():
        queue.release(person)
        queue.unskip(collection, person.user)
    for _round in range(200):
        for user in team:
            if task := take(collection, user):
                do(task, rng.choice(TEXTS), user)
        if not queue.open_tasks(collection):
            break
    check_invariants()
    assert not queue.open_tasks(collection)
    assert len(exported(batch)) == Record.objects.filter(removed=False).count()
