from django.db import models
from django.utils.translation import gettext_lazy as _

from archive.models.accounts import User
from archive.models.catalogue import Collection
from archive.models.pages import Page
from archive.models.records import Field


class Note(models.Model):
    """A word to the archivist about a field or a page, and the reply."""

    class Kind(models.TextChoices):
        NOTE = "note", _("Note")
        BOX = "box", _("The box is wrong")
        ROW = "row", _("A row is missing")

    collection = models.ForeignKey(Collection, models.CASCADE, related_name="notes")
    page = models.ForeignKey(Page, models.CASCADE, related_name="notes")
    field = models.ForeignKey(Field, models.CASCADE, null=True, related_name="notes")
    author = models.ForeignKey(User, models.SET_NULL, null=True, related_name="notes")
    kind = models.CharField(max_length=10, choices=Kind.choices)
    text = models.TextField(blank=True)
    created_at = models.DateTimeField(auto_now_add=True)
    reply = models.TextField(blank=True)
    closed_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    closed_at = models.DateTimeField(null=True)
    reply_seen = models.BooleanField(default=False)

    class Meta:
        indexes = [models.Index(fields=["collection", "closed_at", "id"])]
