from django.db import models

from archive.models.accounts import User
from archive.models.catalogue import Collection
from archive.models.pages import Page
from archive.models.records import Field
from archive.models.review import Basis, Content, Task


class FieldSample(models.Model):
    """A field that the audit drew, as it stood when it was first finished."""

    collection = models.ForeignKey(Collection, models.CASCADE, related_name="field_samples")
    field = models.OneToOneField(Field, models.CASCADE, related_name="sample")
    chance = models.FloatField()  # of being drawn
    basis = models.CharField(max_length=20, choices=Basis.choices)
    content = models.CharField(max_length=10, choices=Content.choices)
    written = models.TextField(blank=True)
    standard = models.TextField(blank=True)
    model_version = models.CharField(max_length=100, blank=True)
    after = models.BigIntegerField()  # only answers with a higher id judge it
    wrong = models.BooleanField(null=True)  # a dissent counts as an error until it is `decided`
    decided = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        indexes = [models.Index(fields=["collection", "model_version", "basis", "id"])]


class PageSample(models.Model):
    """A page that the audit drew, to be searched for rows that the index lacks."""

    page = models.OneToOneField(Page, models.CASCADE, related_name="sample")
    chance = models.FloatField()
    model_version = models.CharField(max_length=100)
    rows = models.PositiveIntegerField(default=0)  # that the index had when they were counted
    missed = models.PositiveIntegerField(null=True)


class RowCount(models.Model):
    """A person's count of the rows that were missed. Only ever added to."""

    sample = models.ForeignKey(PageSample, models.RESTRICT, related_name="counts")
    task = models.ForeignKey(Task, models.RESTRICT, related_name="counts")
    author = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    rows = models.PositiveIntegerField()
    missed = models.PositiveIntegerField()
    late = models.BooleanField(default=False)
    withdrawn = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)
