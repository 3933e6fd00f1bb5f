import shutil
import tempfile
import zipfile
from functools import cached_property
from pathlib import Path

import msgspec
from django.conf import settings
from django.core.files import File
from django.db import models
from django.db.models import Q
from django.utils.translation import gettext_lazy as _
from filelock import FileLock

from archive.models.catalogue import Collection
from archive.models.pages import Page
from recognition.confidence.calibration import Calibration


class LearntModel(models.Model):
    """One round of teaching from a collection's answers, and what came of it."""

    class State(models.TextChoices):
        WAITING = "waiting", _("Waiting to learn")
        LEARNING = "learning", _("Learning")
        PROMOTED = "promoted", _("Better, so put to use")
        REJECTED = "rejected", _("No better, so not used")
        ROLLED_BACK = "rolled_back", _("Rolled back")
        FAILED = "failed", _("Failed")

    collection = models.ForeignKey(Collection, models.CASCADE, related_name="learnt_models")
    parent = models.ForeignKey("self", models.RESTRICT, null=True, related_name="+")
    state = models.CharField(max_length=12, choices=State.choices, default=State.WAITING)
    version = models.CharField(max_length=100, blank=True)
    file = models.FileField(upload_to="models", blank=True)  # its folder, zipped
    pages = models.ManyToManyField(Page, related_name="+")  # that it, or its forebears, learnt from
    answers = models.PositiveIntegerField()  # fields that people had settled when it was begun
    # Of the held-back answers, those that its parent and it got wrong.
    held_back = models.PositiveIntegerField(default=0)
    wrong_before = models.PositiveIntegerField(default=0)
    wrong_after = models.PositiveIntegerField(default=0)
    reason = models.TextField(blank=True)
    attempt = models.PositiveIntegerField(default=0)
    lease_until = models.DateTimeField(null=True)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.UniqueConstraint(
                fields=["collection"],
                condition=Q(state__in=["waiting", "learning"]),
                name="one_lesson_at_a_time",
            )
        ]

    @property
    def folder(self) -> Path:
        """Where this machine keeps its copy, if it has one."""
        return Path(settings.DATA, "models", f"{self.pk}-{self.attempt}")

    def store(self) -> None:
        """Put the folder where every machine finds it. Saving `file` is left to the caller."""
        with tempfile.TemporaryDirectory() as scratch:
            packed = Path(shutil.make_archive(str(Path(scratch, "model")), "zip", self.folder))
            with packed.open("rb") as content:
                self.file.save(f"{self.pk}.zip", File(content), save=False)

    def fetch(self) -> Path:
        """The folder, brought from storage the first time that this machine needs it."""
        cache = self.folder.parent
        cache.mkdir(exist_ok=True)
        with FileLock(cache / "fetching.lock"):
            if not self.folder.exists():
                with tempfile.TemporaryDirectory(dir=cache) as scratch, self.file.open() as packed:
                    zipfile.ZipFile(packed).extractall(Path(scratch, "model"))
                    Path(scratch, "model").rename(self.folder)
        return self.folder


class Calibrator(models.Model):
    """How far one model's readings can be believed in one collection."""

    collection = models.ForeignKey(Collection, models.CASCADE, related_name="calibrators")
    model_version = models.CharField(max_length=100)
    prior = models.JSONField()  # what the model came with
    fitted = models.JSONField()
    evidence = models.PositiveIntegerField(default=0)  # answers, when it was last fitted
    # By field id: how many times more errors the audit found than were expected.
    caution = models.JSONField(default=dict)
    retired = models.BooleanField(default=False)  # its model was rolled back

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["collection", "model_version"], name="calibrated_once")
        ]

    @cached_property
    def calibration(self) -> Calibration:
        return msgspec.convert(self.fitted, Calibration)
