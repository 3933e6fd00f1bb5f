"""Every URL is tried as every kind of visitor. A new URL fails until it is given a rule."""

from importlib import import_module
from pkgutil import iter_modules

import pytest
from django.test import Client
from django.urls import reverse

from archive.accounts.invitations import invite
from archive.models import Role, Task, User
from archive.urls import urlpatterns

from . import rules
from .building import field_at, make_batch, member

AREAS = [import_module(f"{rules.__name__}.{each.name}") for each in iter_modules(rules.__path__)]
NO_ROLE = {name for area in AREAS for name in area.NO_ROLE.split()}
LEAST_ROLE = {
    name: role for area in AREAS for role, names in area.RULES.items() for name in names.split()
}


def test_every_url_has_a_rule():
    assert {pattern.name for pattern in urlpatterns} == NO_ROLE | set(LEAST_ROLE)


def status(client, url):
    response = client.get(url)
    return (client.post(url) if response.status_code == 405 else response).status_code


@pytest.mark.parametrize("name", LEAST_ROLE)
def test_a_url_needs_its_role(name, page, collection, archivist, volunteer, signed_in):
    subjects = {
        "collections": collection,
        "invitations": invite(collection, Role.VOLUNTEER, archivist),
        "members": volunteer.memberships.get(),
        "templates": page.batch.template,
        "versions": page.version,
        "trials": page.trials.create(author=archivist),
        "batches": page.batch,
        "lists": collection.name_lists.create(kind="place", file_name="a", counts={"Lyon": 1}),
        "notes": collection.notes.create(page=page, kind="note"),
        "jobs": page.job,
        "pages": page,
        "records": page.records.first(),
        "fields": field_at(page, 1, "surname"),
        "lines": page.lines.first(),
        "tasks": Task.objects.first(),
    }
    for area in AREAS:
        if hasattr(area, "subjects") and name in " ".join(area.RULES.values()).split():
            subjects |= area.subjects(page, archivist)
    url = reverse(name, args=[subjects[reverse(name, args=[0]).split("/")[1]].pk])
    outsider = User.objects.create_user("outsider")
    make_batch(outsider, "Another collection")

    assert Client().get(url).url == f"/sign-in/?next={url}"
    assert status(signed_in(outsider), url) == 404
    for role in Role:
        found = status(signed_in(member(collection, role, f"new-{role.name}")), url)
        assert found in ((200, 204, 302, 400) if role >= LEAST_ROLE[name] else (403,))


@pytest.mark.parametrize("name", ["new-collection", "sample"])
def test_volunteers_cannot_start_collections(name, volunteer, signed_in):
    assert signed_in(volunteer).post(reverse(name)).status_code == 403


def test_the_front_page_names_kinscribe_and_no_collection(client, collection):
    text = client.get("/").text
    assert "Kinscribe" in text
    assert collection.title not in text


def test_scripts_learn_that_the_session_has_ended(client, page):
    url = reverse("field", args=[field_at(page, 1, "surname").pk])
    assert client.post(url, headers={"X-Requested-With": "fetch"}).status_code == 401
    htmx = {"HX-Request": "true", "HX-Current-URL": "http://testserver/collections/1/queue/"}
    assert client.post(url, headers=htmx)["HX-Redirect"] == "/sign-in/?next=/collections/1/queue/"


def test_scans_are_kept_from_shared_caches(page, volunteer, signed_in):
    assert "private" in signed_in(volunteer).get(reverse("scan", args=[page.pk]))["Cache-Control"]
