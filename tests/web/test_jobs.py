import time
from datetime import timedelta

import pytest
from django.core.files.base import ContentFile
from django.utils import timezone

from archive.intake.receiving import receive
from archive.jobs import claims, dispatch
from archive.jobs.running import run
from archive.jobs.sweeper import sweep
from archive.models import Job, Stage

from .building import image_bytes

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


def test_three_deaths_fail_the_job_and_retry_revives_it(job, signed_in, archivist):
    for expected in ["waiting", "waiting", "failed"]:
        abandon(job)
        assert job.state == expected
    client = signed_in(archivist)
    assert "The worker stopped" in client.get(job.upload.batch.get_absolute_url()).text

    client.post(f"/jobs/{job.pk}/retry/")

    assert claims.claim(Job.objects.filter(pk=job.pk, stage=Stage.INTAKE)).failures == 0


def test_a_result_that_cannot_be_stored_leaves_nothing_and_is_tried_again(job):
    def work(job):
        with claims.finishing(job):
            job.upload.batch.pages.create(upload=job.upload, name="1")
            raise OSError("disk full")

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
    assert Job.objects.exclude(nudged_at=None).update(nudged_at=LONG_AGO) == dispatch.MAX_NUDGES

    sweep()

    assert Job.objects.filter(nudged_at__gt=LONG_AGO).count() == dispatch.MAX_NUDGES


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
