import errno
import logging
import os
import sqlite3
from datetime import timedelta

import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import storages
from django.db import OperationalError, connection
from django.test import Client
from django.utils import timezone
from prometheus_client.parser import text_string_to_metric_families

from archive.intake.receiving import receive
from archive.jobs import errands, workers
from archive.jobs.outages import Outage, outage_behind
from archive.models import Errand, Job, Upload, User, Worker
from archive.operating.logs import Discreet

from .building import image_bytes


@pytest.fixture
def operator(db, signed_in):
    return signed_in(User.objects.create_user("operator", is_operator=True))


@pytest.fixture
def failures(batch):
    for shade in (1, 2):
        receive(batch, f"scan{shade}.png", ContentFile(image_bytes(shade)))
    errands.start(kind="export", collection=batch.collection)
    for works in (Job.objects, Errand.objects):
        works.update(state="failed", reason="It broke.")


def refuse(*_):
    raise OperationalError


def test_health_follows_the_database(db, client):
    assert client.get("/health/").json() == {"status": "ok"}
    with connection.execute_wrapper(refuse):
        assert client.get("/health/").status_code == 503


@pytest.mark.parametrize(("token", "given"), [("", ""), ("", "Bearer "), ("right", "Bearer é")])
def test_metrics_are_closed_without_the_token(db, client, settings, token, given):
    settings.METRICS_TOKEN = token
    assert client.get("/metrics/", headers={"Authorization": given}).status_code == 403


def test_metrics_count_work_and_workers(failures, client, settings):
    settings.METRICS_TOKEN = "right"
    workers.beat(["gpu"], "cuda")

    text = client.get("/metrics/", headers={"Authorization": "Bearer right"}).text

    found = {
        (sample.name.removeprefix("kinscribe_"), *sample.labels.values()): sample.value
        for family in text_string_to_metric_families(text)
        for sample in family.samples
    }
    assert (found["work", "pages", "failed"], found["work", "exports", "failed"]) == (2, 1)
    assert (found["workers", "gpu"], found["workers", "pages"]) == (1, 0)
    assert all(found["service_up", name] for name in ("database", "broker", "storage"))


def test_the_operator_sees_workers_failures_and_work_that_nobody_takes(failures, operator):
    workers.beat(["gpu"], "cuda")
    Worker.objects.create(host="far", pid=1, seen_at=timezone.now() - timedelta(minutes=5))
    Job.objects.filter(upload__name="scan1.png").update(state="waiting")

    text = operator.get("/operator/").text

    for shown in ("cuda", "far:1", "scan2.png", "It broke.", "waiting in the “pages” queue"):
        assert shown in text
    assert text.count("Silent") == 1


def test_the_operator_retries_one_failure_or_every_page(failures, operator):
    def failed():
        return [works.filter(state="failed").count() for works in (Job.objects, Errand.objects)]

    operator.post("/operator/retry/", {"job": Job.objects.first().pk})
    assert failed() == [1, 1]
    operator.post("/operator/retry/")
    assert failed() == [0, 1]
    operator.post("/operator/retry/", {"errand": Errand.objects.get().pk})
    assert failed() == [0, 0]


@pytest.mark.parametrize("headers", [{}, {"X-Requested-With": "fetch"}])
def test_an_upload_to_a_full_disk_is_refused_in_plain_words(batch, archivist, monkeypatch, headers):
    def full(*_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(storages["default"], "_save", full)
    client = Client(raise_request_exception=False, headers=headers)
    client.force_login(archivist)

    response = client.post(f"/batches/{batch.pk}/upload/", {"file": ContentFile(b"scan", "1.png")})

    assert response.status_code == 507 and "disk is full" in response.text
    assert not Upload.objects.exists()


def test_a_full_database_is_an_outage_and_a_bad_query_is_not(tmp_path):
    def outage(sql):
        with pytest.raises(OperationalError) as raised, connection.wrap_database_errors:
            file.executescript(sql)
        return outage_behind(raised.value)

    if connection.vendor != "sqlite":
        pytest.skip("fills a SQLite file")
    file = sqlite3.connect(tmp_path / "small")
    assert outage("PRAGMA max_page_count=1; CREATE TABLE t (a)") is Outage.FULL
    assert outage("SELECT * FROM nowhere") is None


def test_a_failed_request_is_logged_without_the_token_in_its_path(db, caplog):
    caplog.handler.addFilter(discreet := Discreet())
    with connection.execute_wrapper(refuse), caplog.at_level(logging.ERROR):
        response = Client(raise_request_exception=False).get("/join/a-secret-token/")
    caplog.handler.removeFilter(discreet)

    assert response.status_code == 503
    assert "route=/join/<slug:token>/ status=503" in caplog.text and "a-secret" not in caplog.text
