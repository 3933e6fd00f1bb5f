"""Pages find their own templates, with the real stages and the shipped model."""

import json
from datetime import timedelta

import msgspec
import pytest
from django.core.files.base import ContentFile
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from django.utils import timezone

from archive import tasks
from archive.catalogue import designing, progress
from archive.catalogue.record_templates import add_template
from archive.intake.receiving import receive
from archive.jobs import trials
from archive.models import Job, Page, Stage, Task, Template, Trial
from archive.review.answers import edit_field
from recognition.record_templates import Anchor, Column, Field, RecordTemplate, Spot
from recognition.template_files import template_text

from . import burials
from .building import exported, field_at, parse_csv

TYPES = {"surname": "surname", "given_names": "given_names", "age": "age", "abode": "place"}
BURIALS = RecordTemplate(
    format=1,
    title="Burials",
    kind="table",
    language="en",
    fields=tuple(Field(key, key.title(), kind) for key, kind in TYPES.items()),
    columns=tuple(
        Column(width, (key,), heading)
        for width, key, heading in zip((270, 310, 130, 370), TYPES, burials.HEADINGS, strict=True)
    ),
)
CARD = RecordTemplate(
    format=1,
    title="Card",
    kind="form",
    language="en",
    fields=(Field("name", "Name", "full_name"),),
    spots=(Spot("name", (300, 100, 700, 150)),),
    anchors=(Anchor("Registration number", (20, 100, 290, 150)),),
)


def work():
    while job := Job.objects.filter(state="waiting").order_by("-stage", "pk").first():
        getattr(tasks, Stage(job.stage).name.lower())(job.pk)


def batch_of(collection, template, scan):
    batch = collection.batches.create(title="Volume 2", template=template)
    receive(batch, "1.png", ContentFile(scan))
    work()
    return batch


@pytest.fixture
def card(collection, archivist):
    collection.batches.all().delete()
    collection.templates.all().delete()
    return add_template(collection, CARD, archivist)


def test_pages_wait_for_a_template_and_are_read_when_they_get_one(collection, archivist, signed_in):
    batch, client = (
        batch_of(collection, None, burials.register_page("Newton")),
        signed_in(archivist),
    )
    assert "Waiting for a template" in client.get(batch.get_absolute_url()).text
    assert progress.of_batch(batch).read == 0

    template = add_template(collection, BURIALS, archivist)
    client.post(reverse("batch-template", args=[batch.pk]), {"template": template.pk})
    work()

    for row, (surname, *_) in zip(exported(batch), burials.PAGES["Newton"], strict=True):
        assert burials.reads_as(row["surname"], surname)


def test_a_page_keeps_the_template_that_it_fits(collection, card, archivist, signed_in):
    template, client = add_template(collection, BURIALS, archivist), signed_in(archivist)
    batch = batch_of(collection, card, burials.register_page("Newton"))

    assert "Abode, row 4" in client.get(batch.pages.get().get_absolute_url()).text
    assert {task.field.definition.id for task in Task.objects.all()} == set(TYPES)
    assert exported(batch) == []
    url = f"{reverse('batch-csv', args=[batch.pk])}?template={template.pk}"
    assert url in client.get(batch.get_absolute_url()).text
    assert len(parse_csv(client.get(url).getvalue().decode())) == 4


def test_a_page_that_fits_nothing_is_tried_on_a_new_template(collection, card, archivist):
    batch = batch_of(collection, card, burials.register_page("Newton"))
    assert (progress.of_batch(batch).misfits, Task.objects.count()) == (1, 0)

    template = add_template(collection, BURIALS, archivist)
    work()

    assert batch.pages.get().version.template == template
    assert progress.of_batch(batch).misfits == 0


def test_a_person_settles_a_page_that_fits_nothing(collection, card, archivist, signed_in):
    template, client = add_template(collection, BURIALS, archivist), signed_in(archivist)
    batch = batch_of(collection, template, burials.cover())
    shown = client.get(batch.get_absolute_url()).text
    assert "The columns of “Burials” were not found" in shown and "“Card”" in shown
    url = reverse("page-template", args=[batch.pages.get().pk])

    client.post(url, {"template": template.pk})
    work()
    edit_field(field_at(batch.pages.get(), 1, "surname"), "Roux", archivist, None)
    [row] = exported(batch)

    client.post(url, {"no_records": ""})
    assert (exported(batch), Task.objects.filter(state="open").count()) == ([], 0)
    assert progress.of_batch(batch).read == 1

    client.post(url, {"template": template.pk})
    work()
    assert [(r["surname"], r["record_id"]) for r in exported(batch)] == [("Roux", row["record_id"])]


def test_a_preview_goes_ahead_of_bulk_reading_and_stores_no_records(collection, archivist):
    page = batch_of(collection, None, burials.register_page("Newton")).pages.get()
    receive(page.batch, "2.png", ContentFile(burials.cover()))
    designing.preview([page], CARD, archivist)
    [trial] = designing.preview([page], BURIALS, archivist)

    tasks.intake(Job.objects.get(state="waiting").pk)
    tasks.layout(Job.objects.get(state="waiting").pk)

    superseded, latest = Trial.objects.order_by("pk")
    assert superseded.result is None and len(latest.result["records"]) == 4
    assert not page.records.exists()
    renamed = msgspec.structs.replace(BURIALS, title="Deaths")
    assert designing.preview([page], renamed, archivist) == [trial]


def test_a_trial_whose_worker_died_is_reported_and_can_be_asked_again(page, archivist):
    trial = designing.survey(page, archivist)
    Trial.objects.update(started_at=timezone.now() - timedelta(hours=1))
    trials.sweep()
    assert "stopped" in Trial.objects.get().error
    assert designing.survey(page, archivist) != trial


def test_another_collections_template_cannot_be_chosen(page, archivist, signed_in):
    other = Template.objects.create(collection=type(page.collection).objects.create(title="Other"))
    url = reverse("page-template", args=[page.pk])
    assert signed_in(archivist).post(url, {"template": other.pk}).status_code == 404
    assert Page.objects.get().chosen_template is None


@pytest.mark.parametrize("draft", ["", "[]", "{", '{"format": 1}'])
def test_a_bad_draft_is_refused(page, archivist, signed_in, draft):
    response = signed_in(archivist).post(reverse("save-design", args=[page.pk]), {"draft": draft})
    assert response.status_code == 400 and response.json()["error"]
    assert Template.objects.count() == 1


def test_a_file_replaces_a_template_only_once_its_effects_are_seen(page, archivist, signed_in):
    client, before = signed_in(archivist), page.version
    text = client.get(reverse("template-file", args=[before.pk])).text
    assert text == template_text(before.definition)
    file = SimpleUploadedFile("mine.toml", text.replace('"Surname"', '"Family name"').encode())

    shown = client.post(reverse("replace-template", args=[before.template_id]), {"file": file})
    assert "is renamed “Family name”" in shown.text
    assert Template.objects.get().current == before

    client.post(reverse("revise-template", args=[before.pk]), {"draft": shown.context["draft"]})
    assert Template.objects.get().current.data == json.loads(shown.context["draft"])
