"""A batch's index as it stood when it was closed. Neither the rows nor the files ever change."""

from django.db import models

from archive.models.accounts import User
from archive.models.catalogue import Batch, Collection


class Release(models.Model):
    batch = models.ForeignKey(Batch, models.CASCADE, related_name="releases")
    number = models.PositiveIntegerField()  # from 1 in each batch
    author = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    notes = models.JSONField(default=list)  # sentences: how much was checked, and what was amiss
    mark = models.CharField(max_length=64)  # see `exports.changes`
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["batch", "number"], name="released_once")]

    @property
    def collection(self) -> Collection:
        return self.batch.collection


class ReleaseFile(models.Model):
    release = models.ForeignKey(Release, models.CASCADE, related_name="files")
    name = models.CharField(max_length=200)
    content_type = models.CharField(max_length=100)
    file = models.FileField(upload_to="releases/%Y/%m/%d")
    size = models.PositiveBigIntegerField()
    sha256 = models.CharField(max_length=64)

    class Meta:
        ordering = ["pk"]

    @property
    def collection(self) -> Collection:
        return self.release.collection
