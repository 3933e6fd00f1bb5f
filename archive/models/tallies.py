"""Counts that spare a page of figures from reading every value. `review.tallies` keeps them."""

from django.db import models
from django.db.models import Q

from archive.models.catalogue import Batch, Template
from archive.models.pages import Page


class PageTally(models.Model):
    """What one page adds to its batch's tallies."""

    page = models.OneToOneField(Page, models.CASCADE, primary_key=True, related_name="tally")
    batch = models.ForeignKey(Batch, models.CASCADE, related_name="+")
    template = models.ForeignKey(Template, models.CASCADE, related_name="+")
    records = models.PositiveIntegerField(default=0)
    to_check = models.PositiveIntegerField(default=0)  # open tasks
    disputed = models.PositiveIntegerField(default=0)  # fields
    unkeyed = models.PositiveIntegerField(default=0)  # fields
    lot = models.FloatField()  # its place in a sample of pages
    parts = models.JSONField(default=dict)  # counts by field id, and a few of the whole page

    class Meta:
        indexes = [
            models.Index(fields=["lot", "batch"], condition=Q(unkeyed__gt=0), name="unkeyed_pages"),
            models.Index(fields=["batch", "page"], condition=Q(to_check__gt=0), name="open_pages"),
            models.Index(fields=["batch"], condition=Q(disputed__gt=0), name="disputed_pages"),
        ]


class Tally(models.Model):
    """A batch's count is the sum of these.

    A change adds a row, so that people never wait for each other's. The upkeep folds them.
    """

    batch = models.ForeignKey(Batch, models.CASCADE, related_name="+", db_index=False)
    template = models.ForeignKey(Template, models.CASCADE, related_name="+", db_index=False)
    subject = models.CharField(max_length=20)
    name = models.CharField(max_length=200)
    amount = models.FloatField()
    folded = models.BooleanField(default=False)

    class Meta:
        indexes = [
            models.Index(fields=["subject", "batch", "name", "amount"]),
            models.Index(fields=["id"], condition=Q(folded=False), name="unfolded_tallies"),
        ]
