from typing import TYPE_CHECKING

from django.db import models
from django.db.models import Q
from django.utils.translation import gettext_lazy as _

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


class Work(models.Model):
    """Something that one worker at a time claims, under a lease."""

    class State(models.TextChoices):
        WAITING = "waiting"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"

    state = models.CharField(max_length=10, choices=State.choices, default=State.WAITING)
    attempt = models.PositiveIntegerField(default=0)  # only grows, so a late worker is known
    failures = models.PositiveIntegerField(default=0)  # in this stage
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

    class Meta:
        indexes = [models.Index(fields=["state", "-stage", "id"])]
        constraints = [
            models.CheckConstraint(
                condition=~Q(state="running") | Q(lease_until__isnull=False),
                name="running_jobs_have_a_lease",
            )
        ]

    @property
    def collection(self) -> "Collection":
        return self.upload.batch.collection
