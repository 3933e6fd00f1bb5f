from django.db import models
from django.utils.translation import get_language

from archive.models.accounts import User
from archive.models.catalogue import Collection
from archive.models.pages import Page


class Trial(models.Model):
    """A look at a page for the designer, which changes nothing on the page.

    With a draft of a template it gives records. Without one it is a survey: it proposes a template,
    and keeps the page's text for choosing anchors.
    """

    page = models.ForeignKey(Page, models.CASCADE, related_name="trials")
    author = models.ForeignKey(User, models.CASCADE, related_name="+")
    draft = models.TextField(blank=True)  # as JSON
    result = models.JSONField(null=True)
    language = models.CharField(max_length=10, default=get_language, db_default="en")  # the asker's
    error = models.TextField(blank=True)
    layout = models.BinaryField(default=b"")
    reading = models.BinaryField(default=b"")
    created_at = models.DateTimeField(auto_now_add=True)
    started_at = models.DateTimeField(null=True, db_index=True)

    @property
    def collection(self) -> Collection:
        return self.page.collection
