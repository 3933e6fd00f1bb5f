from django.db import models

from archive.models.accounts import User
from archive.models.catalogue import Batch, Collection
from archive.models.jobs import Work


class Errand(Work):
    """Background work that needs no model and that someone waits for, such as an export."""

    kind = models.CharField(max_length=30)
    collection = models.ForeignKey(Collection, models.CASCADE, related_name="errands")
    batch = models.ForeignKey(Batch, models.CASCADE, null=True, related_name="errands")
    author = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    options = models.JSONField(default=dict)
    source = models.FileField(upload_to="errands/%Y/%m/%d", blank=True)
    output = models.FileField(upload_to="errands/%Y/%m/%d", blank=True)
    result = models.JSONField(default=dict)
    done = models.PositiveBigIntegerField(default=0)
    total = models.PositiveBigIntegerField(default=0)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        indexes = [models.Index(fields=["state", "id"])]

    @property
    def busy(self) -> bool:
        return self.state in self.BUSY
