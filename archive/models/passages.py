"""The words of running text, with the tags that the machine and people gave them."""

from django.conf import settings
from django.db import models

from archive.models.pages import Page
from archive.models.records import Record
from archive.models.regions import Region


class Passage(models.Model):
    """A record's words as they were last read."""

    record = models.OneToOneField(Record, models.CASCADE, related_name="passage")
    words = models.JSONField()  # each is a `recognition.results.TaggedWord`


class Retag(Region):
    """A person's tag for the word in this place, whatever reads it later. Only ever added to."""

    page = models.ForeignKey(Page, models.CASCADE, related_name="retags")
    text = models.TextField()
    category = models.CharField(max_length=20, blank=True)
    person = models.CharField(max_length=20, blank=True)
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True)
    created_at = models.DateTimeField(auto_now_add=True)
