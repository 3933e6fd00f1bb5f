"""A batch with something in most tables, and ways to tell whether any of it has changed."""

from contextlib import contextmanager

from django.apps import apps
from django.core.files.base import ContentFile
from django.db.models import FileField
from django.test import override_settings

from archive import DATABASE
from archive.exports.errands import EXPORTS
from archive.exports.releases import start_release
from archive.jobs import errands
from archive.keeping import originals, sqlite_files
from archive.models import Backup, Role, Stage, User
from archive.review import answers
from archive.review.suggestions import suggest
from archive.search import indexing

from .building import field_at, key, member, read_page


def work_on(batch, archivist):
    """Its pages are read, partly keyed, corrected, indexed and released."""
    one, two = (member(batch.collection, Role.VOLUNTEER, f"{name}{batch.pk}") for name in "ab")
    page = read_page(batch, name="p1")
    read_page(batch, [("Cœur", "Zoé", "1906-01-02"), ("Dupré", "Léon", "1907-03-04")], "p2")
    key(field_at(page, 1, "surname"), "Abel", one)
    key(field_at(page, 1, "given_names"), "Maria", one)
    key(field_at(page, 1, "given_names"), "Maria", two)
    answers.edit_field(field_at(page, 3, "surname"), "Bergère", archivist, None)
    answers.edit_line(page.lines.first(), "Abel Maria", archivist, None)
    suggest(field_at(page, 3, "surname"), "Bergier")
    page.notes.create(collection=batch.collection, author=one, kind="note", text="a\tb\\N\n“c”")
    page.results.create(stage=Stage.LAYOUT, model_version="test", data=bytes(range(256)))
    for upload in batch.uploads.all():
        upload.file.delete(save=False)
        upload.file.save("scan", ContentFile(f"Scan {upload.pk}".encode()), save=False)
        upload.sha256 = originals.checksum(upload.file.name)
        upload.save()
    indexing.catch_up()
    start_release(batch, archivist)
    errands.run_waiting(EXPORTS)
    assert batch.releases.get().files.exists()
    return page


def our_models():
    found = apps.get_app_config("archive").get_models(include_auto_created=True)
    return [model for model in found if model is not Backup]


def all_rows(less=()):
    def plain(row):
        return {k: bytes(v) if isinstance(v, memoryview) else v for k, v in row.items()}

    rows = {model: model._base_manager.order_by("pk").values() for model in our_models()}
    return {m.__name__: [plain(row) for row in rows[m]] for m in rows if m not in less}


def all_files():
    """The checksum of each file that a row names."""
    return {
        name: originals.checksum(name)
        for model in our_models()
        for field in model._meta.fields
        if isinstance(field, FileField)
        for name in model._base_manager.values_list(field.name, flat=True)
        if name
    }


@contextmanager
def embedded(folder):
    """For a while, this thread works on the installation in `folder`."""
    folder.mkdir(exist_ok=True)
    with (
        override_settings(DATA=folder, MEDIA_ROOT=folder / "files"),
        sqlite_files.as_default(folder / DATABASE),
    ):
        yield folder


def usernames():
    return set(User.objects.values_list("username", flat=True))
