from typing import TYPE_CHECKING

from django.db import models
from django.db.models import Q
from django.utils.translation import get_language
from django.utils.translation import gettext_lazy as _

from archive.celery import GPU_QUEUE, PAGES_QUEUE

if TYPE_CHECKING:
    from archive.models.catalogue import Collection


class Stage(models.IntegerChoices):
    """Higher numbers go first: files show at once, and a page begun is a page finished."""

    LAYOUT = 10, _("Finding the lines")
    READING = 20, _("Reading the writing")
    ENTITIES = 30, _("Making the records")
    INTAKE = 40, _("Opening the file")

    @property
    def task_name(self) -> str:
        return f"kinscribe.{self.name.lower()}"

    @property
    def queue(self) -> str:
        return GPU_QUEUE if self in (Stage.LAYOUT, Stage.READING) else PAGES_QUEUE


class Work(models.Model):
    """Something that one worker at a time claims, under a lease."""

    class State(models.TextChoices):
        WAITING = "waiting"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"
        SET_ASIDE = "set_aside"  # while its batch is in the bin

    BUSY = (State.WAITING, State.RUNNING)

    state = models.CharField(max_length=10, choices=State.choices, default=State.WAITING)
    attempt = models.PositiveIntegerField(default=0)  # only grows, so a late worker is known
    failures = models.PositiveIntegerField(default=0)  # in this stage
    deaths = models.PositiveIntegerField(default=0, db_default=0)  # of its workers, in this stage
    language = models.CharField(max_length=10, default=get_language, db_default="en")  # the asker's
    reason = models.TextField(blank=True)
    lease_until = models.DateTimeField(null=True)
    nudged_at = models.DateTimeField(null=True)

    class Meta:
        abstract = True


class Job(Work):
    """The background work on one file, or on one page of it, as it goes through the stages."""

    upload = models.ForeignKey("Upload", models.CASCADE, related_name="jobs")
    page = models.OneToOneField("Page", models.CASCADE, null=True, related_name="job")
    stage = models.PositiveSmallIntegerField(choices=Stage.choices)
    # Its batch's id, copied here by dispatch so that one index finds each batch's next job.
    lane = models.PositiveBigIntegerField(default=0, db_default=0)

    class Meta:
        indexes = [
            models.Index(fields=["state", "stage", "lane", "id"]),
            models.Index(fields=["nudged_at"], condition=Q(nudged_at__isnull=False), name="nudged"),
        ]
        constraints = [
            models.CheckConstraint(
                condition=~Q(state="running") | Q(lease_until__isnull=False),
                name="running_jobs_have_a_lease",
            )
        ]

    @property
    def collection(self) -> "Collection":
        return self.upload.batch.collection


class Turn(models.Model):
    """Where a rota stands: the lane that a queue served last, or when a chore was last done."""

    name = models.CharField(max_length=100, primary_key=True)
    lane = models.PositiveBigIntegerField(default=0)
    taken_at = models.DateTimeField(null=True)


class Worker(models.Model):
    """A worker process, as it last described itself."""

    host = models.CharField(max_length=255)
    pid = models.PositiveIntegerField()
    queues = models.JSONField(default=list)
    device = models.CharField(max_length=100)
    memory = models.PositiveBigIntegerField(default=0)  # bytes
    doing = models.CharField(max_length=100, blank=True)
    seen_at = models.DateTimeField()

    class Meta:
        ordering = ["host", "pid"]
        constraints = [models.UniqueConstraint(fields=["host", "pid"], name="one_worker_a_process")]

    def __str__(self) -> str:
        return f"{self.host}:{self.pid}"
