"""Every URL is tried as every kind of visitor. A new URL fails until it is given a rule."""

import copy
from importlib import import_module
from pkgutil import iter_modules

import pytest
from django.db import transaction
from django.test import Client
from django.urls import URLResolver, reverse

from archive.accounts import tokens
from archive.accounts.invitations import invite
from archive.models import Role, Task, User
from archive.urls import urlpatterns

from . import rules
from .building import field_at, make_batch, member

AREAS = {
    each.name: import_module(f"{rules.__name__}.{each.name}")
    for each in iter_modules(rules.__path__)
}
LET_IN = {200, 201, 202, 204, 302, 303, 400, 409, 422}
SIGN_IN = "sent to sign in"
UNPARSED = 422  # the API reads a request's parameters before it looks at what they name


def patterns_in(patterns, prefix=""):
    for each in patterns:
        if isinstance(each, URLResolver):
            inner = f"{prefix}{each.namespace}:" if each.namespace else prefix
            yield from patterns_in(each.url_patterns, inner)
        else:
            yield f"{prefix}{each.name}", each


PATTERNS = dict(patterns_in(urlpatterns))


def rules_of(area):
    """Each URL's name, the kind of its rule and its least role."""
    for kind in ("NO_ROLE", "OPERATOR"):
        yield from ((name, kind, None) for name in getattr(area, kind, "").split())
    for kind in ("RULES", "TOKEN"):
        for role, names in getattr(area, kind, {}).items():
            yield from ((name, kind, role) for name in names.split())


def test_every_url_has_one_rule():
    ruled = [name for area in AREAS.values() for name, _kind, _role in rules_of(area)]
    assert sorted(ruled) == sorted(PATTERNS)


def expected(kind, least):
    """The answers that each visitor may get."""
    if kind == "NO_ROLE":
        harmless = LET_IN | {SIGN_IN, 401, 403, 404, 503}
        return dict.fromkeys(["stranger", "outsider", Role.VOLUNTEER], harmless)
    if kind == "OPERATOR":
        others = dict.fromkeys(["outsider", *Role], {401, 403, 404})
        return {"stranger": {SIGN_IN, 401, 403}, "operator": LET_IN} | others
    if least is None:
        return {"stranger": {401}, "outsider": LET_IN}
    early = {UNPARSED} if kind == "TOKEN" else set()
    return {
        "stranger": {401 if kind == "TOKEN" else SIGN_IN},
        **dict.fromkeys(["outsider", "operator"], {404} | early),
        **{role: LET_IN if role >= least else {403} | early for role in Role},
    }


@pytest.fixture
def visitors(collection, signed_in):
    """Each one's browser and API token."""
    people = {role: member(collection, role, f"new-{role.name}") for role in Role}
    people["outsider"] = User.objects.create_user("outsider")
    people["operator"] = User.objects.create_user("operator", is_operator=True)
    make_batch(people["outsider"], "Another collection")
    found = {who: (signed_in(user), tokens.issue(user, "test")) for who, user in people.items()}
    return {"stranger": (Client(), "wrong")} | found


def urls_of(area, page, archivist, volunteer):
    collection = page.collection
    subjects = {
        "collections": collection,
        "invitations": invite(collection, Role.VOLUNTEER, archivist),
        "members": volunteer.memberships.get(),
        "templates": page.batch.template,
        "versions": page.version,
        "trials": page.trials.create(author=archivist),
        "batches": page.batch,
        "lists": collection.name_lists.create(
            kind="place", file_name=area.__name__, counts={"Lyon": 1}
        ),
        "notes": collection.notes.create(page=page, kind="note"),
        "jobs": page.job,
        "pages": page,
        "records": page.records.first(),
        "fields": field_at(page, 1, "surname"),
        "lines": page.lines.first(),
        "tasks": Task.objects.first(),
    }
    subjects |= area.subjects(page, archivist) if hasattr(area, "subjects") else {}
    given = area.arguments(page, archivist) if hasattr(area, "arguments") else {}

    def url(name):
        if name in given or not PATTERNS[name].pattern.regex.groups:
            return reverse(name, args=given.get(name))
        first = next(part for part in reverse(name, args=[0]).split("/") if part in subjects)
        return reverse(name, args=[subjects[first].pk])

    return {name: url(name) for name, _kind, _role in rules_of(area)}


def visit(client, method, url, headers):
    """Whatever the request changes is undone."""
    cookies = copy.deepcopy(client.cookies)
    with transaction.atomic():
        response = client.generic(method, url, headers=headers)
        body = b"".join(response) if response.streaming else response.content
        transaction.set_rollback(True)
    client.cookies = cookies
    sent_away = response.get("Location", "").startswith("/sign-in/?next=")
    return SIGN_IN if sent_away else response.status_code, body


@pytest.mark.parametrize("area", AREAS)
def test_each_url_keeps_to_its_rule(area, page, archivist, volunteer, visitors):
    urls, wrong = urls_of(AREAS[area], page, archivist, volunteer), []
    for name, kind, least in rules_of(AREAS[area]):
        methods = ["GET", "POST", *(["PUT", "PATCH", "DELETE"] if kind == "TOKEN" else [])]
        for who, allowed in expected(kind, least).items():
            client, secret = visitors[who]
            headers = {"Authorization": f"Bearer {secret}"} if kind == "TOKEN" else {}
            answers = {method: visit(client, method, urls[name], headers) for method in methods}
            if all(status == 405 for status, _body in answers.values()):
                wrong.append((name, who, "no method was tried"))
            for method, (status, body) in answers.items():
                if status not in allowed | {405}:
                    wrong.append((name, who, method, status))
                if who in ("stranger", "outsider") and page.collection.title.encode() in body:
                    wrong.append((name, who, method, "shows the collection"))
    assert wrong == []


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
