"""The search index. All of it can be worked out again from the values and the scans."""

from django.db import models

from archive.models.catalogue import Batch
from archive.models.pages import Page
from archive.models.records import Record
from archive.models.review import Value

LONGEST_TERM = 40


class Term(models.Model):
    """A distinct folded word. Only ever added to."""

    text = models.CharField(max_length=LONGEST_TERM, unique=True)
    sound = models.CharField(max_length=LONGEST_TERM, db_index=True)


class Posting(models.Model):
    """A word of one field. It goes with its record, so its other links need no index."""

    class Kind(models.IntegerChoices):
        NAME = 1
        PLACE = 2
        TEXT = 3
        YEAR = 4

    term = models.ForeignKey(Term, models.PROTECT, related_name="+", db_index=False)
    record = models.ForeignKey(Record, models.CASCADE, related_name="+", db_index=False)
    batch = models.ForeignKey(
        Batch, models.DO_NOTHING, null=True, related_name="+", db_index=False, db_constraint=False
    )
    value = models.ForeignKey(
        Value, models.DO_NOTHING, related_name="+", db_index=False, db_constraint=False
    )
    # The value itself, or the one that its ditto repeats.
    source = models.ForeignKey(
        Value, models.DO_NOTHING, related_name="+", db_index=False, db_constraint=False
    )
    kind = models.PositiveSmallIntegerField(choices=Kind.choices)
    alternative = models.BooleanField()  # the machine thought it possible, and it does not stand
    # The span of the record's years, if one stands, so that the index alone can sift by them.
    first_year = models.SmallIntegerField(null=True)
    last_year = models.SmallIntegerField(null=True)

    class Meta:
        indexes = [
            models.Index(
                fields=["term", "alternative", "record", "kind", "batch", "first_year", "last_year"]
            ),
            models.Index(fields=["record", "kind", "term"]),
        ]


class UnindexedPage(models.Model):
    """A page whose values have changed since its postings were written."""

    page = models.OneToOneField(Page, models.CASCADE, primary_key=True, related_name="unindexed")

    @staticmethod
    def note(page: Page) -> None:
        UnindexedPage.objects.bulk_create([UnindexedPage(page_id=page.pk)], ignore_conflicts=True)


class WordVectors(models.Model):
    """How each word of a page looks, packed by `archive.search.vectors`."""

    page = models.OneToOneField(Page, models.CASCADE, primary_key=True, related_name="vectors")
    weights = models.CharField(max_length=100)  # the hash of those that made them
    boxes = models.BinaryField()
    data = models.BinaryField()
