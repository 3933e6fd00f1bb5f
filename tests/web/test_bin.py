"""What is deleted is gone from everything, comes back whole, and is erased after 30 days."""

from datetime import timedelta

import msgspec
import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db.models import FileField
from django.urls import reverse
from django.utils import timezone

from archive.accounts.invitations import invite
from archive.catalogue.record_templates import revise
from archive.jobs import claims
from archive.keeping import bin, purging
from archive.keeping.ownership import owned_by, owning_keys
from archive.learning import upkeep
from archive.models import Collection, Deletion, Job, Page, Role, Stage, Term, Turn, User, Value
from archive.review.audit import audit
from archive.review.values import refresh_stale

from .building import exported, make_batch, read_page, take
from .keeping import all_files, all_rows, our_models, work_on


@pytest.fixture
def batch(archivist):
    return make_batch(archivist, audit_share=1, published=True, open_sign_up=True)


@pytest.fixture
def page(batch, archivist):
    return work_on(batch, archivist)


@pytest.fixture(params=["batch", "collection"])
def delete(request, archivist, signed_in):
    def press():
        url = reverse(f"delete-{request.param}", args=[request.getfixturevalue(request.param).pk])
        assert signed_in(archivist).post(url).url == reverse("bin")
        return Deletion.objects.latest("pk")

    return press


def age(days):
    Deletion.objects.update(created_at=timezone.now() - timedelta(days=days))


def test_what_is_in_the_bin_is_gone_from_everything(page, delete, archivist, signed_in, client):
    collection, own = page.collection, signed_in(archivist)
    public = [
        reverse("record", args=[page.records.first().uuid]),
        reverse("public-scan", args=[page.pk]),
    ]
    private = [
        page.get_absolute_url(),
        page.batch.get_absolute_url(),
        reverse("scan", args=[page.pk]),
        reverse("batch-csv", args=[page.batch_id]),
        reverse("release-file", args=[page.batch.releases.get().files.first().pk]),
    ]

    def seen():
        found = [each.get(reverse("search"), {"name": "Dupre"}).text for each in (client, own)]
        return {
            *(client.get(url).status_code == 200 for url in public),
            *(own.get(url).status_code == 200 for url in private),
            *("Léon" in text for text in found),
        }

    assert seen() == {True}
    delete()
    assert seen() == {False}
    assert not collection.memberships.exists() or take(collection, archivist) is None


def test_a_deleted_batch_leaves_no_row_in_its_collection(page, batch, collection, archivist):
    bin.delete_batch(batch, archivist)
    left = {rows.model.__name__ for rows in owned_by(collection) if rows.exists()}
    # Tallies also name the template, and are summed by batch.
    assert left <= {"Membership", "Template", "TemplateVersion", "Calibrator", "Tally", "PageTally"}
    assert audit(collection) == audit(make_batch(archivist, "Empty").collection)


def test_a_deleted_collection_lets_nobody_in(collection, archivist, client):
    link = invite(collection, Role.VOLUNTEER, archivist)
    bin.delete_collection(collection, archivist)
    assert client.get(link.url).status_code == 404
    assert client.get(reverse("sign-up", args=[collection.pk])).status_code == 404
    assert collection.title not in client.get("/").text
    assert not upkeep.due().exists()


def test_undoing_brings_back_every_row(page, delete, archivist, signed_in):
    before = all_rows(less=[Collection, Page, User]), exported(page.batch), all_files()
    deletion = delete()
    age(29)
    purging.sweep()
    assert str(deletion) in signed_in(archivist).get(reverse("bin")).text
    signed_in(archivist).post(reverse("undo-deletion", args=[deletion.pk]))
    assert (all_rows(less=[Collection, Page, User]), exported(page.batch), all_files()) == before
    assert Collection._base_manager.values_list("published", "open_sign_up").get() == (True, True)


def test_only_its_archivists_can_undo_and_only_in_time(delete, volunteer, archivist, signed_in):
    outsider = User.objects.create_user("outsider")
    make_batch(outsider, "Another")
    url = reverse("undo-deletion", args=[delete().pk])
    assert archivist.is_archivist and not volunteer.is_archivist
    assert {signed_in(user).post(url).status_code for user in (volunteer, outsider)} == {404}
    age(30)
    assert signed_in(archivist).post(url).status_code == 404


def test_work_in_hand_stops_and_goes_on_after_undoing(page, delete):
    job = Job.objects.filter(page=page)
    job.update(state=Job.State.WAITING)
    held = claims.claim(job)
    deletion = delete()
    with pytest.raises(claims.LeaseLost), claims.finishing(held):
        pass
    assert claims.claim(job) is None
    bin.undo(deletion)
    assert claims.claim(job)


def test_a_batch_catches_up_with_a_template_changed_meanwhile(page, batch, archivist):
    deletion, values = bin.delete_batch(batch, archivist), list(Value.objects.values())
    version = batch.template.current
    revise(version, msgspec.structs.replace(version.definition, language="es"), archivist)
    assert list(Value.objects.values()) == values
    assert not Job.objects.filter(state=Job.State.WAITING).exists()
    bin.undo(deletion)
    assert Job.objects.filter(state=Job.State.WAITING, stage=Stage.LAYOUT).count() == 2


def test_purging_a_batch_erases_it_and_nothing_else(batch, collection, archivist, monkeypatch):
    monkeypatch.setattr(purging, "AT_ONCE", 7)
    read_page(collection.batches.create(template=batch.template, title="Kept"))
    rows, kept = all_rows(), all_files()
    work_on(batch, archivist)
    files, mine = all_files(), [each.model.__name__ for each in owned_by(batch)]
    bin.delete_batch(batch, archivist)
    age(30)
    purging.sweep()
    assert {name for name in files if default_storage.exists(name)} == set(kept)
    changed = {name for name in mine if all_rows()[name] != rows[name]}
    assert changed <= {"Posting", "UnindexedPage"}  # the kept page was indexed meanwhile
    assert not Deletion.objects.exists() and Collection._base_manager.get() == collection
    assert refresh_stale(Page.objects.all()) and len(exported(collection.batches.get())) == 3


def test_a_purge_that_is_cut_short_goes_on_to_the_end(page, collection, archivist, monkeypatch):
    first = collection.learnt_models.create(
        answers=1, state="promoted", file=ContentFile(b"a", "a")
    )
    collection.learnt_models.create(answers=2, parent=first).pages.add(page)
    Collection.objects.update(model=first)
    files = all_files()
    bin.delete_batch(page.batch, archivist)
    bin.delete_collection(collection, archivist)
    age(30)
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(default_storage, "delete", lambda name: 1 / 0)
        purging.sweep()
    purging.sweep()
    assert not any(all_rows(less=[User, Term, Turn]).values())
    assert not any(default_storage.exists(name) for name in files)


def test_every_stored_file_has_an_owner_that_can_be_purged(collection):
    owned = {rows.model for rows in owned_by(collection)}
    for model in our_models():
        if any(isinstance(field, FileField) for field in model._meta.fields):
            assert model in owned and owning_keys(model)
