"""Whatever people do, in whatever order, no answer is lost and no field is stuck."""

import random

import pytest
from django.utils import timezone

from archive.catalogue.record_templates import revise_fields
from archive.models import Answer, Field, Page, Reading, Record, Task, Template, Value
from archive.review import answers, queue, rows
from recognition.results import Box

from .building import exported

TEXTS = ["", "?", '"', "id.", "Abel", "Roux", "3 mai 1905"]


def act(rng, user, held):
    """One random step. Returns the answer, if it was one."""
    page = Page.objects.get()
    field = rng.choice(Field.objects.order_by("pk"))
    match rng.choice(
        ["claim"] * 3 + ["answer"] * 3 + ["edit", "skip", "expire", "remove", "add", "switch"]
    ):
        case "claim":
            held[user] = queue.claim(page.collection, user)
        case "answer" if held.get(user):
            return answers.answer_task(Task.objects.get(pk=held[user].pk), rng.choice(TEXTS), user)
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
    return None


def check_invariants():
    enabled = {field.id for field in Page.objects.get().definition.enabled_fields}
    for value in Value.objects.select_related("field__record"):
        field = value.field
        assert value.answer == field.answers.filter(late=False).order_by("pk").last()
        wanted = not value.answer and not field.record.removed and field.key in enabled
        assert field.tasks.filter(state="open").count() == wanted
        if value.ditto_of and not field.record.removed:
            source = value.ditto_of.field.record
            assert value.standard == value.ditto_of.standard
            assert source.position < field.record.position and not source.removed


@pytest.mark.parametrize("seed", range(6))
def test_no_answer_is_lost_and_no_field_is_stuck(seed, page, archivist, volunteer, arbitrator):
    rng, held, given = random.Random(seed), {}, {}
    readings = list(Reading.objects.order_by("pk").values())
    for step in range(80):
        if answer := act(rng, rng.choice([archivist, volunteer, arbitrator]), held):
            given[answer.pk] = answer.written
        if step % 8 == 7:
            check_invariants()

    assert dict(Answer.objects.values_list("pk", "written")) == given
    assert list(Reading.objects.order_by("pk").values()) == readings
    Task.objects.exclude(holder=None).update(lease_until=timezone.now())
    queue.unskip(page.collection, volunteer)
    while task := queue.claim(page.collection, volunteer):
        assert not answers.answer_task(task, "Roux", volunteer).late
    index = exported(page.batch)
    assert len(index) == Record.objects.filter(removed=False).count()
    assert not any(row["machine_only"] for row in index)
