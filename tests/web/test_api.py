import csv
import io

import pytest
import schemathesis
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.signals import request_finished, request_started
from django.core.wsgi import get_wsgi_application
from django.db import close_old_connections
from django.test import Client
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import response_schema_conformance, status_code_conformance

from archive.accounts import tokens
from archive.api import records
from archive.exports.errands import EXPORTS, start_export
from archive.exports.export import Export
from archive.exports.formats import XLSX
from archive.exports.releases import start_release
from archive.exports.selection import Selection
from archive.jobs import errands
from archive.models import User
from archive.search.indexing import catch_up

from .building import image_bytes, open_uploads, read_page

JSON = "application/json"


def program_of(user):
    return Client(enforce_csrf_checks=True, HTTP_AUTHORIZATION=f"Bearer {tokens.issue(user, 'a')}")


@pytest.fixture
def program(archivist):
    return program_of(archivist)


def test_a_program_starts_a_collection_uploads_and_learns_what_was_skipped(program):
    sent = {"title": "Births", "preset": "fr-tables-decennales"}
    collection = program.post("/api/v1/collections", sent, JSON).json()
    batches = f"/api/v1/collections/{collection['id']}/batches"
    batch = program.post(batches, {"title": "1903"}, JSON).json()

    def send(name, content, **more):
        file = SimpleUploadedFile(name, content)
        return program.post(f"/api/v1/batches/{batch['id']}/files", {"file": file, **more}).json()

    assert send("1.png", image_bytes(), path="vol 1/1.png") == {"new": True}
    assert send("1.png", image_bytes(), path="vol 1/1.png") == {"new": False}
    send("2.jpg", b"not a scan")
    assert send("3.jpg", b"") == {"error": "it is empty"}
    open_uploads()

    status = program.get(f"/api/v1/batches/{batch['id']}").json()
    assert status["batch"]["template_id"] == collection["templates"][0]["id"]
    assert (status["progress"]["pages"], status["progress"]["busy"]) == (1, 1)
    assert [each["name"] for each in status["skipped"]] == ["2.jpg", "3.jpg"]
    assert program.get(batches).json() == [batch]


def test_following_next_gives_every_record_once(program, batch, monkeypatch):
    monkeypatch.setattr(records, "ENOUGH_RECORDS", 4)
    pages = [read_page(batch, name=f"p{n}") for n in range(5)]
    found, asked = [], {}
    while asked is not None:
        answer = program.get(f"/api/v1/collections/{batch.collection_id}/records", asked).json()
        found.append(answer["records"])
        asked = answer["next"] and {"start": answer["next"]}

    assert list(map(len, found)) == [6, 6, 3]
    ids = [str(record.uuid) for page in pages for record in page.records.all()]
    assert [record["record_id"] for record in sum(found, [])] == ids
    ditto = program.get(f"/api/v1/records/{ids[1]}").json()
    assert ditto == found[0][1]
    assert (ditto["fields"]["surname"]["value"], ditto["row"]) == ("Abel", 2)


def test_search_finds_a_misspelt_name_and_keeps_a_volunteer_blind(program, page, volunteer):
    catch_up()
    (hit,) = program.get("/api/v1/search", {"name": "Bergier"}).json()["hits"]
    assert (hit["title"], hit["record_id"]) == ("Berger, Anne", str(page.records.last().uuid))
    assert program_of(volunteer).get("/api/v1/search", {"name": "Berger"}).json()["hits"] == []


def test_an_export_is_started_polled_and_fetched(program, page):
    started = program.post(f"/api/v1/collections/{page.collection.pk}/exports", {}, JSON).json()
    assert (started["state"], started["url"]) == ("waiting", None)
    errands.run_waiting(EXPORTS)

    file = program.get(program.get(f"/api/v1/exports/{started['id']}").json()["url"])
    rows = csv.DictReader(io.StringIO(file.getvalue().decode()))
    assert [row["surname"] for row in rows] == ["Abel", "Abel", "Berger"]


@pytest.mark.parametrize(
    ("sent", "cause"),
    [
        ({}, "title: Field required"),
        ({"title": "a", "first_year": 1900}, "Give both years"),
        ({"title": "a", "template": 0}, "valid choice"),
    ],
)
def test_a_mistake_is_named(program, collection, sent, cause):
    answer = program.post(f"/api/v1/collections/{collection.pk}/batches", sent, JSON)
    assert answer.status_code in (400, 422) and cause in answer.json()["error"]


def test_well_formed_changes_need_their_role(batch, arbitrator):
    outsider = User.objects.create_user("outsider")
    for user, status in ((arbitrator, 403), (outsider, 404)):
        post, here = program_of(user).post, f"/api/v1/collections/{batch.collection_id}"
        file = SimpleUploadedFile("1.png", image_bytes())
        assert post(f"{here}/batches", {"title": "a"}, JSON).status_code == status
        assert post(f"{here}/exports", {}, JSON).status_code == status
        assert post(f"/api/v1/batches/{batch.pk}/files", {"file": file}).status_code == status
        assert (
            post("/api/v1/collections", {"title": "a", "preset": "fr-act"}, JSON).status_code == 403
        )


def test_a_session_is_no_token(archivist, signed_in):
    assert signed_in(archivist).get("/api/v1/collections").status_code == 401


def test_the_openapi_page_lists_every_operation(client, db):
    text, paths = (
        client.get("/api/v1/docs").text,
        client.get("/api/v1/openapi.json").json()["paths"],
    )
    assert len(paths) > 10 and all(f"<code>{path}</code>" in text for path in paths)


@pytest.fixture
def real_things(page, archivist):
    """By the first part of a path. Generated ids alone would reach little but 404s."""
    export = start_export(Export(Selection(page.collection)), XLSX, archivist)
    start_release(page.batch, archivist)
    errands.run_waiting(EXPORTS)
    catch_up()
    for signal in (request_started, request_finished):  # or they would end the test's transaction
        signal.disconnect(close_old_connections)
    yield {
        "collections": page.collection.pk,
        "batches": page.batch.pk,
        "records": str(page.records.first().uuid),
        "exports": export.pk,
        "release-files": page.batch.releases.get().files.first().pk,
    }
    for signal in (request_started, request_finished):
        signal.connect(close_old_connections)


def test_generated_requests_meet_no_server_error(real_things, archivist):

    schema = schemathesis.openapi.from_wsgi("/api/v1/openapi.json", get_wsgi_application())
    headers = {"Authorization": f"Bearer {tokens.issue(archivist, 'a')}", "Host": "localhost"}
    checks = [not_a_server_error, status_code_conformance, response_schema_conformance]
    operations, answered = [each.ok() for each in schema.get_all_operations()], set()
    for operation in operations:
        cases = [
            operation.as_strategy(generation_mode=mode) for mode in schemathesis.GenerationMode
        ]

        @settings(
            max_examples=12,
            deadline=None,
            derandomize=True,
            suppress_health_check=list(HealthCheck),
        )
        @given(cases[0] | cases[1], st.booleans())
        def ask(case, made_up):
            if not made_up:
                real = real_things.get(case.path.split("/")[3])
                case.path_parameters = dict.fromkeys(case.path_parameters or {}, real)
            if case.call_and_validate(headers=headers, checks=checks).status_code < 300:
                answered.add(case.operation.label)

        ask()
    assert len(answered) >= len(operations) - 3 > 10
