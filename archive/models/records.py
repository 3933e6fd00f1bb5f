import uuid

from django.db import models

from archive.models.catalogue import Collection, TemplateVersion
from archive.models.loading import QuicklyLoaded
from archive.models.pages import Page
from archive.models.regions import Region
from recognition import record_templates


class Record(Region):
    uuid = models.UUIDField(default=uuid.uuid4, unique=True)
    page = models.ForeignKey(Page, models.CASCADE, related_name="records")
    position = models.PositiveIntegerField()
    unexplained = models.BooleanField(default=False)
    unopened = models.BooleanField(default=False)  # a page's first, which may end an earlier act
    unclosed = models.BooleanField(default=False)  # its last, which may go on over the page
    withdrawn = models.BooleanField(default=False)  # from the public
    removed = models.BooleanField(default=False)  # it keeps its answers, and can come back

    class Meta:
        ordering = ["position"]
        indexes = [
            models.Index(
                fields=["page"], condition=models.Q(withdrawn=True), name="withdrawn_records"
            )
        ]

    @property
    def collection(self) -> Collection:
        return self.page.collection


class Field(Region):
    record = models.ForeignKey(Record, models.CASCADE, related_name="fields")
    key = models.CharField(max_length=60)  # the field's id in the record template

    class Meta:
        constraints = [models.UniqueConstraint(fields=["record", "key"], name="field_once")]

    @property
    def collection(self) -> Collection:
        return self.record.collection

    @property
    def definition(self) -> record_templates.Field:
        """Someone may still be keying a field that has since left the template."""
        page = self.record.page
        if own := next((f for f in page.definition.fields if f.id == self.key), None):
            return own
        versions = TemplateVersion.objects.filter(template__collection=page.batch.collection_id)
        earlier = (f for v in versions.order_by("-pk").iterator() for f in v.definition.fields)
        return next(f for f in earlier if f.id == self.key)


class Reading(QuicklyLoaded):
    """What a model read. Only ever added to."""

    field = models.ForeignKey(Field, models.CASCADE, related_name="readings")
    written = models.TextField()
    standard = models.TextField()
    ditto = models.BooleanField()
    alternatives = models.JSONField(default=list)
    confidence = models.FloatField()
    signals = models.JSONField(default=list)  # with none, it is never accepted unseen
    model_version = models.CharField(max_length=100)
    created_at = models.DateTimeField(auto_now_add=True)
