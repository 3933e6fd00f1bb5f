import errno
import logging
import re
import subprocess
import sys
import time
from datetime import timedelta

import pytest
from django.core.files.base import ContentFile
from django.db import connection
from django.utils import timezone, translation

from archive.celery import app
from archive.intake.receiving import receive
from archive.jobs import claims, dispatch, errands, turns, watchdog
from archive.jobs.running import run
from archive.jobs.sweeper import sweep
from archive.models import Errand, Job, Stage, Worker

from .building import at_once, image_bytes, make_batch
from .running import wait_for

LONG_AGO = timezone.now() - timedelta(hours=1)


@pytest.fixture
def job(batch):
    receive(batch, "1.png", ContentFile(image_bytes()))
    return Job.objects.get()


def abandon(job):
    claimed = claims.claim(Job.objects.filter(pk=job.pk, stage=Stage.INTAKE))
    Job.objects.update(lease_until=LONG_AGO)
    sweep()
    job.refresh_from_db()
    return claimed


def test_the_sweeper_leaves_a_live_job_alone(job):
    claims.claim(Job.objects.filter(pk=job.pk, stage=Stage.INTAKE))
    sweep()
    assert Job.objects.get().state == "running"


def test_a_worker_that_wakes_after_losing_its_lease_stores_nothing(job):
    sleeper = abandon(job)
    claims.claim(Job.objects.filter(pk=job.pk, stage=Stage.INTAKE))

    with pytest.raises(claims.LeaseLost), claims.finishing(sleeper):
        pytest.fail("the late worker got in")
    claims.fail(sleeper, "late")

    assert Job.objects.get().state == "running"


def test_a_long_run_of_deaths_fails_the_job_and_retry_revives_it(job, signed_in, archivist):
    for expected in ["waiting"] * (claims.MAX_DEATHS - 1) + ["failed"]:
        abandon(job)
        assert job.state == expected
    client = signed_in(archivist)
    assert "The worker stopped" in client.get(job.upload.batch.get_absolute_url()).text
    with translation.override("fr"):
        screen = client.get(job.upload.batch.get_absolute_url(), headers={"Accept-Language": "fr"})
        assert translation.gettext(claims.WORKER_DIED) in screen.text
    assert claims.WORKER_DIED not in screen.text

    client.post(f"/jobs/{job.pk}/retry/")

    assert claims.claim(Job.objects.filter(pk=job.pk, stage=Stage.INTAKE)).deaths == 0


def test_a_result_that_cannot_be_stored_leaves_nothing_and_is_tried_again(job):
    def work(job):
        with claims.finishing(job):
            job.upload.batch.pages.create(upload=job.upload, name="1")
            raise ValueError

    run(job.pk, Stage.INTAKE, work)

    job.refresh_from_db()
    assert (job.state, job.failures, job.upload.pages.count()) == ("waiting", 1, 0)


def test_a_message_for_a_stage_that_is_past_does_nothing(job):
    with claims.finishing(
        claims.claim(Job.objects.filter(pk=job.pk, stage=Stage.INTAKE)), then=Stage.LAYOUT
    ):
        pass
    assert claims.claim(Job.objects.filter(pk=job.pk, stage=Stage.INTAKE)) is None


def test_few_messages_are_out_at_once_and_lost_ones_are_sent_again(batch):
    for shade in range(10):
        receive(batch, f"{shade}.png", ContentFile(image_bytes(shade)))
    dispatch.nudge()
    dispatch.nudge()
    assert (
        Job.objects.exclude(nudged_at=None).update(nudged_at=LONG_AGO) == dispatch.NUDGES_A_WORKER
    )

    sweep()

    assert Job.objects.filter(nudged_at__gt=LONG_AGO).count() == dispatch.NUDGES_A_WORKER


@pytest.mark.django_db(transaction=True)
def test_slow_work_keeps_renewing_its_lease(job, settings):
    settings.JOB_LEASE_SECONDS = 1

    def work(claimed):
        for _ in range(1200):
            if Job.objects.get().lease_until > claimed.lease_until:
                with claims.finishing(claimed):
                    return
            time.sleep(0.05)

    run(job.pk, Stage.INTAKE, work)

    assert Job.objects.get().state == "done"


@pytest.fixture
def sent(monkeypatch):
    """The job and the queue of each message."""
    messages = []
    monkeypatch.setattr(app, "send_task", lambda _, args, queue: messages.append((*args, queue)))
    return messages


def waiting(batch, count, stage=Stage.LAYOUT):
    upload = batch.uploads.create(name="scans", sha256=str(Job.objects.count()))
    jobs = Job.objects.bulk_create(Job(upload=upload, stage=stage) for _ in range(count))
    return {job.pk for job in jobs}


def finish(job):
    with claims.finishing(job):
        pass


def test_deaths_in_one_stage_are_forgotten_in_the_next(job):
    for _ in range(claims.MAX_DEATHS - 1):
        abandon(job)
    with claims.finishing(claims.claim(Job.objects.all()), then=Stage.INTAKE):
        pass

    abandon(job)

    assert (job.state, job.deaths) == ("waiting", 1)


@pytest.mark.django_db(transaction=True)
def test_many_sweepers_count_one_death(job):
    claims.claim(Job.objects.all())
    Job.objects.update(lease_until=LONG_AGO)
    at_once(lambda _: sweep(), range(6))
    assert Job.objects.get().deaths == 1


@pytest.mark.django_db(transaction=True)
def test_one_of_many_workers_does_a_chore():
    assert sum(at_once(lambda _: turns.take("chore", timedelta(hours=1)), range(6))) == 1


def test_a_full_disk_is_not_held_against_the_job(job, settings):
    settings.JOB_LEASE_SECONDS = 0.04

    def work(job):
        raise OSError(errno.ENOSPC, "No space left on device")

    for _ in range(claims.MAX_FAILURES):
        run(job.pk, Stage.INTAKE, work)

    assert Job.objects.values_list("state", "failures", "deaths").get() == ("waiting", 0, 0)


@pytest.mark.parametrize("stage", [Stage.LAYOUT, Stage.READING])
def test_a_small_batch_takes_turns_with_a_huge_one_that_came_first(batch, archivist, sent, stage):
    waiting(batch, 2 * dispatch.LANES_AT_ONCE, stage)
    dispatch.nudge()
    small = waiting(make_batch(archivist, "Deaths"), 3)

    for number in range(8):
        job = Job.objects.get(pk=sent[number][0])
        run(job.pk, Stage(job.stage), finish)

    assert not Job.objects.filter(pk__in=small, state="waiting")
    assert Job.objects.filter(state="done", upload__batch=batch).count() == 5


def test_each_queue_gets_messages_in_step_with_its_live_workers(batch, sent):
    waiting(batch, 20, Stage.READING)
    waiting(batch, 20, Stage.ENTITIES)
    for pid, seen_at in enumerate([timezone.now()] * 3 + [LONG_AGO]):
        Worker.objects.create(host="far", pid=pid, queues=["gpu"], seen_at=seen_at)

    dispatch.nudge()

    queues = [queue for _job, queue in sent]
    assert (queues.count("gpu"), queues.count("pages")) == (6, 2)


def test_a_lone_worker_opens_every_file_before_it_reads(batch, sent):
    waiting(batch, 5)
    files = waiting(batch, 5, Stage.INTAKE)
    dispatch.nudge()
    assert sent and {job for job, _queue in sent} <= files


def test_dispatch_never_reads_through_the_waiting_jobs(batch, sent):
    if connection.vendor != "sqlite":
        pytest.skip("counts SQLite's steps")

    def steps():
        counted = []
        Job.objects.update(nudged_at=None, lane=batch.pk)
        connection.connection.set_progress_handler(lambda: counted.append(1), 10)
        dispatch.nudge()
        connection.connection.set_progress_handler(None, 0)
        return len(counted)

    waiting(batch, 10)
    among_few = steps()
    waiting(batch, 2000)
    assert steps() < 1.5 * among_few


def test_collections_take_turns_at_errands(collection, archivist):
    other, order = make_batch(archivist, "Deaths").collection, []
    for each in [collection] * 3 + [other]:
        errands.start(kind="note", collection=each)

    errands.run_waiting({"note": lambda errand: (order.append(errand.collection), finish(errand))})

    assert order == [collection, other, collection, collection]


def test_an_errand_behind_a_long_one_calls_for_another_worker(collection):
    first, _second = (errands.start(kind="note", collection=collection) for _ in range(2))
    Errand.objects.update(created_at=LONG_AGO)
    assert not errands.any_held_up()
    claims.claim(Errand.objects.filter(pk=first.pk))
    assert errands.any_held_up()


@pytest.mark.django_db(transaction=True)
def test_a_stage_that_hangs_loses_its_job_with_the_reason(job, settings, monkeypatch):
    settings.JOB_LEASE_SECONDS = 0.2
    monkeypatch.setattr(watchdog, "overdue", lambda: True)

    run(job.pk, Stage.INTAKE, lambda _: wait_for(lambda: Job.objects.get().state != "running"))

    job.refresh_from_db()
    assert (job.state, job.failures) == ("waiting", 1) and "was stopped after" in job.reason


def test_the_watchdog_ends_a_process_that_hangs_inside_a_library():
    hanging = """
from django.conf import settings
from archive.jobs import watchdog
settings.configure(STAGE_LIMIT_SECONDS=0.1, JOB_LEASE_SECONDS=0.1)
watchdog.wind()
sum(range(10**14))
"""
    done = subprocess.run([sys.executable, "-c", hanging], capture_output=True, timeout=120)
    assert done.returncode == 1 and b"Timeout" in done.stderr and b"line 6" in done.stderr


def test_a_stage_is_logged_in_one_line_without_the_file_s_name(job, caplog):
    with caplog.at_level(logging.INFO, "archive"):
        run(job.pk, Stage.INTAKE, finish)
    [line] = caplog.messages
    assert re.fullmatch(
        rf"stage=intake upload={job.upload_id} attempt=1 seconds=\S+ outcome=done", line
    )
