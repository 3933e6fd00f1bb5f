from collections import Counter

from django.db import models
from django.utils.translation import gettext_lazy as _

from archive.models.catalogue import Collection


class NameList(models.Model):
    """Names or places that an archivist expects in a collection."""

    class Kind(models.TextChoices):
        SURNAME = "surname", _("Surnames")
        GIVEN_NAMES = "given_names", _("Given names")
        PLACE = "place", _("Places")

    collection = models.ForeignKey(Collection, models.CASCADE, related_name="name_lists")
    kind = models.CharField(max_length=20, choices=Kind.choices)
    file_name = models.CharField(max_length=255)
    counts = models.JSONField()  # by name
    created_at = models.DateTimeField(auto_now=True)

    class Meta:
        ordering = ["kind", "file_name"]
        constraints = [
            models.UniqueConstraint(fields=["collection", "kind", "file_name"], name="listed_once")
        ]

    @property
    def commonest(self) -> list[str]:
        return [name for name, _count in Counter(self.counts).most_common(12)]
