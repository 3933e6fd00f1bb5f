"""Taking back the work that a dead worker or a lost message left behind."""

from datetime import datetime

from django.db import transaction
from django.utils import timezone

from archive.jobs import claims, dispatch
from archive.jobs.running import worker_died
from archive.models import Job


def sweep() -> None:
    now = timezone.now()
    with transaction.atomic():
        for job in Job.objects.select_for_update().filter(
            state=Job.State.RUNNING, lease_until__lt=now
        ):
            claims.fail(job, worker_died())
    nudge_again(sent_before=now - claims.lease())


def nudge_again(sent_before: datetime) -> None:
    Job.objects.filter(state=Job.State.WAITING, nudged_at__lt=sent_before).update(nudged_at=None)
    dispatch.nudge()
