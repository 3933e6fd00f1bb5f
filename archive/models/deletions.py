"""What is in the bin."""

from datetime import datetime, timedelta

from django.db import models
from django.db.models import Q

from archive.models.accounts import Role, User
from archive.models.catalogue import Batch, Collection

KEPT_FOR = timedelta(days=30)


class Deletion(models.Model):
    """A deleted collection, or a batch deleted from it, that can still be brought back."""

    collection = models.ForeignKey(Collection, models.CASCADE, related_name="deletions")
    batch = models.OneToOneField(Batch, models.SET_NULL, null=True, related_name="+")
    # The hidden collection that holds the batch meanwhile, or the deleted collection itself.
    hidden = models.OneToOneField(Collection, models.CASCADE, related_name="+")
    settings = models.JSONField(default=dict)  # of the collection, which were switched off
    author = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    purging = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [
            models.CheckConstraint(
                name="batches_are_hidden_apart",
                condition=Q(batch=None) | ~Q(hidden=models.F("collection")),
            )
        ]

    def __str__(self) -> str:
        return self.hidden.title

    @property
    def expires_at(self) -> datetime:
        return self.created_at + KEPT_FOR


class FormerMember(models.Model):
    """A membership of a deleted collection, set aside so that it opens no door."""

    deletion = models.ForeignKey(Deletion, models.CASCADE, related_name="members")
    user = models.ForeignKey(User, models.CASCADE, related_name="former_memberships")
    role = models.PositiveSmallIntegerField(choices=Role.choices)
    details = models.JSONField()  # its other columns
