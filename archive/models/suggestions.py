from django.db import models

from archive.models.records import Field
from archive.models.review import Content


class Suggestion(models.Model):
    """A reader's correction. It has no vote: it only has a person look at the field again."""

    field = models.ForeignKey(Field, models.CASCADE, related_name="suggestions")
    content = models.CharField(max_length=10, choices=Content.choices)
    written = models.TextField(blank=True)
    standard = models.TextField(blank=True)
    comment = models.TextField(blank=True)
    after = models.BigIntegerField()  # only a task with a higher id has shown it to anyone
    created_at = models.DateTimeField(auto_now_add=True)
