"""Changing a template, and reading pages again, never loses or misplaces what people did."""

import random
from dataclasses import dataclass, field

import pytest
from django.urls import reverse
from msgspec.structs import replace

from archive.catalogue.record_templates import impact, revise
from archive.jobs import claims
from archive.models import Answer, Field, Job, Page, Reading, Record, Stage, Task, Template, Value
from archive.processing.storing import store_records
from archive.review import answers, rows
from recognition import record_templates, results
from recognition.errors import InputError
from recognition.record_templates import Column
from recognition.results import Box, FieldReading

from .building import exported, field_at, take

PLACES = {"surname": (100, 200), "given_names": (300, 300), "date": (600, 200), "note": (800, 100)}
NOTE = record_templates.Field("note", "Note", "text")


def current():
    return Template.objects.get().current


def with_fields(*fields):
    columns = tuple(Column(PLACES[each.id][1], (each.id,)) for each in fields)
    return replace(current().definition, fields=fields, columns=columns)


def changed(key, **changes):
    before = current().definition
    fields = tuple(replace(f, **changes) if f.id == key else f for f in before.fields)
    return replace(before, fields=fields)


def read_again(lines=(1, 2, 3), jitter=lambda: 0, places=PLACES, transcription=(), page=None):
    """Line n of the register is 50 n pixels down, and every cell of it reads "line n"."""
    records = []
    for line in lines:
        boxes = {
            f.id: Box(places[f.id][0] + jitter(), 50 * line + jitter(), places[f.id][1], 40)
            for f in current().definition.fields
        }
        cells = {key: FieldReading(*[f"line {line}"] * 2, 0.8, box) for key, box in boxes.items()}
        records.append(results.Record(cells, Box.around(boxes.values())))
    layout = results.Layout(1000, 500, lines=tuple(results.Line((), 40, b) for b in transcription))
    words = tuple(results.LineReading((results.Word("new", 1, b),), 1) for b in transcription)
    result = results.PageResult(layout, results.PageReading("test", words), tuple(records))
    store_records(page or Page.objects.get(), current(), result)
    Job.objects.update(state="done")


def key_in(page, row, key, text, user):
    return answers.edit_field(field_at(Page.objects.get(), row, key), text, user, None)


def test_a_rename_reads_nothing_again(page, archivist):
    key_in(page, 1, "surname", "Abell", archivist)
    after = changed("surname", label="Family name")
    assert impact(Template.objects.get(), after).pages == 0

    revise(current(), after, archivist)

    assert Job.objects.get().state == "done"
    assert field_at(Page.objects.get(), 1, "surname").definition.label == "Family name"
    assert exported(page.batch)[0]["surname"] == "Abell"


def test_a_change_first_says_what_it_affects(page, archivist):
    key_in(page, 1, "given_names", "Maria", archivist)
    surname, given_names, date = current().definition.fields

    said = impact(Template.objects.get(), with_fields(surname, replace(date, type="text"), NOTE))

    assert (said.added, said.removed) == ([(NOTE, 0)], [(given_names, 1)])
    assert [after.id for _before, after in said.changes.retyped] == ["date"]
    assert (said.pages, said.answers_kept, Template.objects.get().versions.count()) == (1, 1, 1)


def test_a_page_that_is_still_to_be_read_again_can_be_edited_and_exported(
    page, archivist, signed_in
):
    revise(current(), with_fields(current().definition.fields[0], NOTE), archivist)

    assert signed_in(archivist).get(page.get_absolute_url()).status_code == 200
    row = exported(page.batch)[0]
    assert (row["surname"], row["note"], row["needs_review"]) == ("Abel", "", "surname|note")


def test_a_change_made_on_a_stale_version_is_refused(page, archivist):
    opened = current()
    revise(opened, changed("date", label="Day"), archivist)
    with pytest.raises(InputError, match="Someone changed"):
        revise(opened, changed("date", label="When"), archivist)


def test_a_worker_loses_a_page_whose_template_changes(page, archivist):
    Job.objects.update(state="waiting")
    job = claims.claim(Job.objects.filter(pk=page.job.pk, stage=Stage.ENTITIES))
    revise(current(), changed("date", type="text"), archivist)
    with pytest.raises(claims.LeaseLost), claims.finishing(job):
        pytest.fail("records of the old template were stored")


def test_a_retyped_answer_is_asked_again_only_if_the_type_cannot_take_it(page, archivist):
    key_in(page, 1, "given_names", "3 mai 1905", archivist)
    key_in(page, 2, "given_names", "Jeanne", archivist)

    revise(current(), changed("given_names", type="date"), archivist)
    read_again()
    first, second, _ = exported(page.batch)
    assert first["given_names"] == "1905-05-03" and "given_names" not in first["needs_review"]
    assert second["given_names_as_written"] == "Jeanne" and "given_names" in second["needs_review"]

    revise(current(), changed("given_names", type="given_names"), archivist)
    read_again()
    second = exported(page.batch)[1]
    assert (second["given_names"], second["given_names_basis"]) == ("Jeanne", "edited")


def test_an_answer_for_a_place_that_the_field_has_left_does_not_stand(page, archivist, volunteer):
    task = take(page.collection, volunteer)
    read_again(places=PLACES | {task.field.key: PLACES["note"]})
    assert answers.answer_task(Task.objects.get(pk=task.pk), "Abel", volunteer).late


def test_an_answer_to_a_field_just_removed_is_kept(page, archivist, volunteer, signed_in):
    task = take(page.collection, volunteer)
    others = [f for f in current().definition.fields if f.id != task.field.key]
    revise(current(), with_fields(*others), archivist)
    read_again()

    answers.answer_task(Task.objects.get(pk=task.pk), "Abell", volunteer)

    assert "Abell" in signed_in(archivist).get(reverse("history", args=[page.pk])).text


def test_a_corrected_line_of_the_transcription_stays(page, archivist):
    corrected = page.lines.all()[1]
    answers.edit_line(corrected, "mine", archivist, None)
    read_again(transcription=[Box(100, 50 * line + 3, 800, 40) for line in (1, 2, 3, 4)])
    assert [line == corrected for line in page.lines.all()] == [False, True, False, False]


@dataclass
class Work:
    """What people have done, noted apart from the database."""

    answers: dict = field(default_factory=dict)  # by field: the text, and the box when it was keyed
    drawn: dict = field(default_factory=dict)  # by record
    removed: dict = field(default_factory=dict)


def do_something(rng, user, work):
    record = rng.choice(Record.objects.filter(removed=False).order_by("pk") or Record.objects.all())
    box = Box(100, rng.randrange(20, 420), 800, 40)
    match rng.choice(["answer", "answer", "add", "remove", "rebox"]):
        case "answer" if not record.removed:
            cell = record.fields.get(key=rng.choice(record.page.definition.fields).id)
            answer = answers.edit_field(cell, f"said {rng.random()}", user, cell.value.answer_id)
            work.answers[cell.pk] = (answer.written, cell.box)
        case "add":
            work.drawn[rows.add_row(record.page, box, user).pk] = box
        case "remove":
            work.removed[record.pk] = not record.removed
            rows.set_removed(record, not record.removed, user)
        case "rebox" if not record.removed:
            rows.rebox_row(record, box, user)
            work.drawn[record.pk] = box
            for cell in record.fields.filter(pk__in=work.answers):
                work.answers[cell.pk] = (work.answers[cell.pk][0], cell.box)


def check(work, lines):
    for pk, (text, box) in work.answers.items():
        cell = Field.objects.get(pk=pk)
        assert (cell.value.written, cell.box) == (text, box)
        assert cell.record.removed == work.removed.get(cell.record_id, False)
    for record in Record.objects.filter(pk__in=[*work.drawn, *work.removed]):
        assert record.box == work.drawn.get(record.pk, record.box)
        assert record.removed == work.removed.get(record.pk, False)
    shown = []
    for record in Record.objects.exclude(pk__in=work.drawn):
        read = Reading.objects.filter(field__record=record, written__startswith="line")
        assert {reading.written for reading in read} == {f"line {round(record.y / 50)}"}
        shown += [] if record.removed else [round(record.y / 50)]
    assert shown == sorted(shown)
    assert work.drawn or len(shown) == len(set(shown))
    latest = Reading.objects.order_by("-pk")[: len(lines) * len(current().definition.fields)]
    assert {reading.written for reading in latest} == {f"line {line}" for line in lines}
    assert all(work.removed.get(r.field.record_id) for r in latest if r.field.record.removed)


@pytest.mark.parametrize("seed", range(8))
def test_whatever_changes_peoples_work_stays_where_they_did_it(seed, page, archivist):
    rng, work, fields = random.Random(seed), Work(), (*current().definition.fields, NOTE)
    read_again(range(1, 9))
    for _round in range(5):
        for _step in range(3):
            do_something(rng, archivist, work)
        kept = [list(model.objects.order_by("pk").values()) for model in (Answer, Reading)]
        ids = set(Record.objects.values_list("pk", "uuid"))
        chosen = [rng.choice([f, replace(f, type="text")]) for f in rng.sample(fields, 3)]
        lines = sorted(rng.sample(range(1, 9), 6))

        revise(current(), with_fields(*chosen), archivist)
        read_again(lines, lambda: rng.randint(-7, 7))

        check(work, lines)
        assert kept[0] == list(Answer.objects.order_by("pk").values())
        assert kept[1] == list(Reading.objects.order_by("pk").values()[: len(kept[1])])
        assert ids <= set(Record.objects.values_list("pk", "uuid"))
        live = Record.objects.filter(removed=False)
        assert [row["record_id"] for row in exported(page.batch)] == [str(r.uuid) for r in live]
        in_use = Value.objects.filter(field__record__in=live, field__key__in=[f.id for f in chosen])
        assert in_use.count() == 3 * live.count()
        assert Task.objects.filter(state="open").count() == in_use.filter(basis="doubted").count()


def test_a_correction_made_while_the_page_is_being_read_stays_too(page, archivist):
    key_in(page, 1, "surname", "Abell", archivist)
    in_the_workers_hands = Page.objects.get()
    key_in(page, 3, "surname", "Bergier", archivist)

    read_again(page=in_the_workers_hands)

    first, _second, third = exported(page.batch)
    assert (first["surname"], third["surname"], third["given_names"]) == (
        "Abell",
        "Bergier",
        "line 3",
    )


def test_values_follow_their_fields_when_the_columns_are_reordered(page, archivist):
    key_in(page, 1, "given_names", "Maria", archivist)
    surname, given_names, date = current().definition.fields
    revise(current(), with_fields(date, replace(given_names, label="Names"), surname), archivist)
    read_again()
    row = exported(page.batch)[0]
    assert (row["given_names"], row["surname"]) == ("Maria", "line 1")


def test_an_answer_keeps_its_meaning_when_the_choices_are_swapped(page, archivist):
    revise(current(), changed("given_names", type="choice", choices=("son", "wife")), archivist)
    read_again()
    before = key_in(page, 1, "given_names", "s", archivist)

    revise(current(), changed("given_names", choices=("wife", "son")), archivist)
    read_again()
    after = key_in(page, 2, "given_names", "w", archivist)

    assert before.template_version != after.template_version
    assert [row["given_names"] for row in exported(page.batch)[:2]] == ["son", "wife"]


def test_a_short_answer_keeps_its_meaning_when_a_new_choice_would_take_it(page, archivist):
    revise(current(), changed("given_names", type="choice", choices=("son", "wife")), archivist)
    read_again()
    key_in(page, 1, "given_names", "s", archivist)

    revise(current(), changed("given_names", choices=("servant", "wife")), archivist)
    read_again()
    assert "given_names" in exported(page.batch)[0]["needs_review"]

    revise(current(), changed("given_names", choices=("servant", "son", "wife")), archivist)
    read_again()
    row = exported(page.batch)[0]
    assert row["given_names"] == "son" and "given_names" not in row["needs_review"]


def test_a_withdrawn_row_that_is_read_as_three_leaves_all_withdrawn(page):
    page.records.filter(position=2).update(withdrawn=True, y=100, h=140)
    page.records.filter(position=3).update(y=250)
    read_again(lines=(1, 2, 3, 4, 5))
    rows = Record.objects.filter(removed=False).order_by("y")
    assert [row.withdrawn for row in rows] == [False, True, True, True, False]
