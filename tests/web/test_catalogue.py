import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from archive.models import Answer, Batch, Collection, Task
from archive.review.answers import edit_field
from recognition.template_files import PRESETS

from .building import exported, field_at

PRESET = "fr-tables-decennales"


def create_from_file(client, content):
    values = {"title": "Deaths", "preset": PRESET, "file": SimpleUploadedFile("mine.toml", content)}
    return client.post(reverse("new-collection"), values)


def test_a_collection_can_start_from_a_template_file(archivist, signed_in):
    text = (PRESETS / f"{PRESET}.toml").read_text("utf-8").replace("French ten-year", "My")
    create_from_file(signed_in(archivist), text.encode())
    assert str(Collection.objects.get().templates.get()).startswith("My tables")


def test_a_bad_template_file_is_explained(archivist, signed_in):
    assert "mine.toml: " in create_from_file(signed_in(archivist), b"format = 1").text
    assert not Collection.objects.exists()


@pytest.mark.parametrize(
    ("first", "last", "error"),
    [(1912, 1903, "cannot come before"), (1903, "", "both years"), (3, 12, "1000")],
)
def test_a_batchs_years_are_checked(batch, archivist, signed_in, first, last, error):
    values = {"title": "B", "template": batch.template_id, "first_year": first, "last_year": last}
    response = signed_in(archivist).post(reverse("new-batch", args=[batch.collection_id]), values)
    assert error in response.text
    assert Batch.objects.count() == 1


def save_template(client, batch, off=()):
    values = {}
    for field in batch.template.current.definition.fields:
        values[f"{field.id}-label"] = field.label.upper()
        values[f"{field.id}-enabled"] = "" if field.id in off else "on"
    return client.post(reverse("template", args=[batch.template_id]), values)


def test_a_field_switched_off_keeps_its_answers(batch, page, archivist, signed_in):
    first_version = batch.template.current
    edit_field(field_at(page, 1, "given_names"), "Maria", archivist, None)
    open_tasks = Task.objects.filter(state="open", field__key="given_names")

    save_template(signed_in(archivist), batch, off=["given_names"])
    assert "given_names" not in exported(batch)[0]
    assert open_tasks.count() == 0

    save_template(signed_in(archivist), batch)
    assert exported(batch)[0]["given_names"] == "Maria"
    assert open_tasks.count() == 2
    assert Answer.objects.get().template_version == first_version


def test_one_field_must_stay_on(batch, archivist, signed_in):
    response = save_template(signed_in(archivist), batch, off=["surname", "given_names", "date"])
    assert "at least one" in response.text
    assert batch.template.versions.count() == 1


@pytest.mark.parametrize("name", ["collection", "publish"])
def test_batches_are_listed_fifty_to_a_screen(batch, archivist, signed_in, name):
    Batch.objects.bulk_create(Batch(collection=batch.collection, title="Next") for _ in range(50))
    client, url = signed_in(archivist), reverse(name, args=[batch.collection_id])
    first, second = client.get(url).text, client.get(url, {"screen": 2}).text
    assert "?screen=2#batches" in first
    assert [screen.count('<h3><a href="/batches/') for screen in (first, second)] == [50, 1]
