"""A reader's correction has a person look again, and does nothing else."""

import pytest
from django.urls import reverse

from archive.models import Collection, FieldSample, Mode, Suggestion, Task, Value
from archive.review import answers, suggestions
from archive.review.audit import audit
from archive.review.suggestions import suggest
from recognition.errors import InputError

from . import census
from .building import CELLS, field_at, key, read_page, take, unread_page
from .test_queue import Keyer


@pytest.fixture
def field(batch):
    return field_at(read_page(batch, accepted=CELLS), 1, "surname")


def stands(field):
    return Value.objects.values_list("written", "basis").get(field=field)


def test_an_arbitrator_decides_with_the_suggestion_in_sight(
    field, volunteer, arbitrator, signed_in
):
    suggest(field, "Abél", "My grandmother")
    assert stands(field) == ("Abel", "accepted")
    assert take(field.collection, volunteer) is None

    keyer = Keyer(signed_in(arbitrator), field.collection)
    options = keyer.card(field)["options"]
    assert [(o["text"], o["stands"], o["comment"]) for o in options] == [
        ("Abel", True, None),
        ("Abél", False, "My grandmother"),
    ]
    assert keyer.answer(Task.objects.get(), "Abél")[0] == "saved"
    assert stands(field) == ("Abél", "edited") and not Task.objects.filter(state="open")
    assert field_at(field.record.page, 2, "surname").value.standard == "Abél"
    assert "My grandmother" in keyer.client.get(reverse("field-history", args=[field.pk])).text


def test_repeats_ask_nobody_again_even_once_refused(field, archivist):
    for _ in range(3):
        suggest(field, " Abeil ")
    key(field, "Abel", archivist)
    suggest(field, "Abeil", "Please")
    assert Suggestion.objects.count() == Task.objects.count() == 1
    assert stands(field) == ("Abel", "edited")


def test_one_that_comes_while_another_is_being_decided_is_not_lost(field, archivist):
    suggest(field, "Abeil")
    task = take(field.collection, archivist)
    suggest(field, "Abelin")
    assert not answers.answer_task(task, "Abel", archivist).late
    assert [each.written for each in suggestions.waiting(field)] == ["Abelin"]
    assert take(field.collection, archivist).way == "suggestion"


@pytest.mark.parametrize(
    ("text", "why"),
    [("Abel", "says already"), ('"', "stands for"), ("x" * 201, "200"), ("a\0", "stored")],
)
def test_what_cannot_be_a_correction_is_refused(field, text, why):
    with pytest.raises(InputError, match=why):
        suggest(field, text)


def test_a_field_takes_only_a_few_at_a_time(field):
    for n in range(suggestions.MOST_WAITING):
        suggest(field, f"Abel {n}")
    with pytest.raises(InputError, match="as many"):
        suggest(field, "Another")
    assert Task.objects.filter(state="open").count() == 1


@pytest.mark.parametrize("mode", Mode.values)
def test_a_person_alone_decides_after_keying_it_themselves(batch, archivist, mode):
    Collection.objects.update(mode=mode)
    field = field_at(read_page(batch), 1, "surname")
    suggest(field, "Abeil")
    assert key(field, "Abel", archivist).way != "suggestion"
    assert key(field, "Abeil", archivist).way == "suggestion"
    assert stands(field) == ("Abeil", "single_keyed")


def test_a_questioned_field_that_is_unchecked_is_keyed_before_the_rest(page, batch, volunteer):
    field = field_at(read_page(batch, name="p2"), 3, "surname")
    suggest(field, "Bergier")
    task = take(batch.collection, volunteer)
    assert (task.field, task.way) == (field, "blind")


def test_neither_the_audit_nor_the_calibration_hears_of_it(batch, volunteer, archivist):
    Collection.objects.update(audit_share=1)
    field = field_at(read_page(batch, accepted=CELLS), 3, "surname")
    suggest(field, "Bergier")
    assert key(field, "Berger", volunteer).way == "blind"
    before = audit(batch.collection)

    key(field, "Bergier", archivist)
    assert stands(field) == ("Bergier", "edited")
    assert audit(batch.collection) == before and FieldSample.objects.get(field=field).wrong is False
    assert Value.objects.get(field=field).machine_right


def test_a_heading_is_decided_once_whichever_row_was_questioned(archivist):
    batch = census.batch_for("us-census-1930", archivist)
    Collection.objects.update(audit_share=0)
    page = census.read(unread_page(batch, "p1"), {"county": "Erie"}, {"county": "Erie"})
    first, second = (field_at(page, row, "county") for row in (1, 2))
    key(first, "Erie", archivist)
    suggest(second, "Elk")
    key(first, "Elk", archivist)
    assert stands(second)[0] == "Elk" and not suggestions.waiting(second)
