"""How much work each queue has, and what has failed."""

from collections import Counter
from dataclasses import dataclass

from django.db.models import Count, QuerySet

from archive.celery import EXPORTS_QUEUE, QUEUES, TRAINING_QUEUE
from archive.jobs import dispatch, errands, workers
from archive.models import Errand, Job, LearntModel, Stage, Work

STATES = (Work.State.WAITING, Work.State.RUNNING, Work.State.FAILED)


@dataclass(frozen=True)
class Queue:
    name: str
    workers: int
    waiting: int
    running: int
    failed: int

    @property
    def unattended(self) -> bool:
        return self.waiting > 0 and not self.workers


def queues() -> list[Queue]:
    counts = Counter[tuple[str, str]]()
    for state in STATES:
        for stage in Stage:  # one range of an index each, which is quicker than grouping
            counts[stage.queue, state] += Job.objects.filter(state=state, stage=stage).count()
        counts[EXPORTS_QUEUE, state] = Errand.objects.filter(state=state).count()
    for name, count in LearntModel.objects.order_by().values_list("state").annotate(Count("pk")):
        running = name == LearntModel.State.LEARNING
        counts[TRAINING_QUEUE, Work.State.RUNNING if running else name] = count
    staff = workers.count_by_queue()
    return [Queue(name, staff[name], *(counts[name, state] for state in STATES)) for name in QUEUES]


def failed_jobs() -> QuerySet[Job]:
    failed = Job.objects.filter(state=Job.State.FAILED).order_by("-pk")
    return failed.select_related("page", "upload__batch__collection")


def failed_errands() -> QuerySet[Errand]:
    failed = Errand.objects.filter(state=Errand.State.FAILED).order_by("-pk")
    return failed.select_related("collection")


def retry(job: int | None, errand: int | None) -> None:
    """The one that is named, or else every failed file and page."""
    if errand:
        errands.retry(Errand.objects.filter(pk=errand))
    else:
        dispatch.retry(Job.objects.filter(pk=job) if job else Job.objects.all())
