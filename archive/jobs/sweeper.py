"""Taking back the work that a dead worker or a lost message left behind."""

from datetime import datetime

from django.utils import timezone

from archive.jobs import claims, dispatch
from archive.models import Job


def sweep() -> None:
    claims.take_back(Job.objects.all())
    nudge_again(sent_before=timezone.now() - claims.lease())


def nudge_again(sent_before: datetime) -> None:
    Job.objects.filter(nudged_at__lt=sent_before).update(nudged_at=None)
    dispatch.nudge()
