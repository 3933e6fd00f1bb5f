from functools import cached_property
from typing import Any

from django.db import models
from django.db.models import Q
from django.db.models.functions import Lower
from django.urls import reverse

from archive.models.catalogue import Batch, Collection, Template, TemplateVersion
from archive.models.jobs import Stage
from archive.models.prepared import only, prepared
from archive.models.regions import Region
from recognition.record_templates import RecordTemplate


def second_scan(path: str) -> Q:
    """Of the pages at the path: another picture of one, which a person has set aside."""
    return Q((f"{path}holds_no_records", True), (f"{path}twin__isnull", False))


SECOND_SCAN = second_scan("")


class UploadSet(models.QuerySet["Upload"]):
    def unopened(self) -> "UploadSet":
        """Those that may hold pages which the batch lacks."""
        return self.filter(opened=False, same_as=None, pages=None)


class Upload(models.Model):
    """An original file, never changed. Its own name is kept apart from the stored one."""

    batch = models.ForeignKey(Batch, models.CASCADE, related_name="uploads")
    name = models.CharField(max_length=500)
    # Both are empty for a file that could not be fetched or unpacked.
    file = models.FileField(upload_to="originals/%Y/%m/%d")
    sha256 = models.CharField(max_length=64)
    stamp = models.CharField(max_length=64, blank=True)  # tells its source again, unread
    in_folder = models.BooleanField(default=False)  # a ZIP's own name then goes before its pages'
    opened = models.BooleanField(default=False)
    inside = models.ForeignKey("self", models.SET_NULL, null=True, related_name="members")
    same_as = models.ForeignKey("self", models.SET_NULL, null=True, related_name="+")
    copy_wanted = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)

    objects = UploadSet.as_manager()

    class Meta:
        indexes = [
            models.Index(fields=["batch", "name"]),
            models.Index(fields=["batch"], condition=Q(opened=False), name="unopened_uploads"),
        ]
        constraints = [
            models.UniqueConstraint(fields=["batch", "sha256", "name"], name="uploaded_once")
        ]

    def __str__(self) -> str:
        return self.name


class Page(models.Model):
    batch = models.ForeignKey(Batch, models.CASCADE, related_name="pages")
    upload = models.ForeignKey(Upload, models.RESTRICT, related_name="pages")
    frame = models.PositiveIntegerField(default=0)
    # For part of a split scan: left, top, right and bottom in the frame, before any turning.
    crop = models.JSONField(default=list)
    name = models.CharField(max_length=510)
    folio = models.CharField(max_length=30, blank=True)  # as the register numbers it: 12v
    position = models.PositiveIntegerField(default=0)
    placed = models.BooleanField(default=False)  # by a person or a manifest, and not by its name
    turned = models.BooleanField(default=False)  # a person has said which way up it goes
    width = models.PositiveIntegerField(default=0)
    height = models.PositiveIntegerField(default=0)
    image = models.FileField(upload_to="pages/%Y/%m/%d", blank=True)
    thumbnail = models.FileField(upload_to="pages/%Y/%m/%d", blank=True)
    read_at = models.DateTimeField(null=True)
    # What its records follow. It lags behind the template until the page has been read again.
    version = models.ForeignKey(TemplateVersion, models.RESTRICT, null=True, related_name="pages")
    # A person's choice, which stands whether or not the page seems to fit.
    chosen_template = models.ForeignKey(Template, models.RESTRICT, null=True, related_name="+")
    holds_no_records = models.BooleanField(default=False)
    blank = models.BooleanField(default=False)  # nothing is written on it
    seems_blank = models.BooleanField(default=False)  # to the machine, until a person says
    # The page that it seems to be another picture of. If it holds no records, a person agreed.
    twin = models.ForeignKey("self", models.SET_NULL, null=True, related_name="+")
    withdrawn = models.BooleanField(default=False)  # from the public
    misfit = models.TextField(blank=True)  # why no template was found for it
    hand = models.JSONField(default=list)  # see recognition.handwriting.style
    initials = models.TextField(blank=True)  # the letters that its names seem to start with
    starter = models.BooleanField(default=False)  # it is keyed first and whole, to teach from
    stale = models.BooleanField(default=False)  # its values are due to be settled again

    class Meta:
        ordering = ["position"]
        indexes = [
            models.Index(fields=["batch", "position"]),
            models.Index("batch", Lower("name"), name="page_names_in_any_case"),
            models.Index(fields=["batch"], condition=Q(stale=True), name="stale_pages"),
            models.Index(fields=["batch"], condition=Q(starter=True), name="starter_pages"),
        ]
        constraints = [
            models.UniqueConstraint(fields=["batch", "name"], name="page_names_differ"),
            models.UniqueConstraint(
                fields=["upload", "frame"], condition=Q(crop=[]), name="one_page_a_frame"
            ),
            models.CheckConstraint(
                condition=Q(read_at=None) | Q(width__gt=0), name="read_pages_have_a_size"
            ),
            models.CheckConstraint(
                condition=Q(read_at=None) | Q(version__isnull=False),
                name="read_pages_have_a_template",
            ),
        ]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("page", args=[self.pk])

    @property
    def collection(self) -> Collection:
        return self.batch.collection

    @cached_property
    def definition(self) -> RecordTemplate:
        """The template that a page's records follow, once it has been read."""
        assert self.version
        return self.batch.in_its_years(self.version.definition)

    @property
    def expected_template(self) -> Template | None:
        return self.chosen_template or (self.version or self.batch).template

    def neighbours(self, among: "models.QuerySet[Page]") -> "dict[str, Page | None]":
        return {
            "previous": among.filter(position__lt=self.position).last(),
            "next": among.filter(position__gt=self.position).first(),
        }

    def lock(self) -> None:
        """Make changes to this page's records take turns. On SQLite all transactions do."""
        version, self.starter = only(locking_page(self.pk), Page)
        if version != self.version_id:
            self.version_id = version
            vars(self).pop("definition", None)


@prepared
def locking_page(page: int) -> "models.QuerySet[Page, tuple[Any, ...]]":
    locked = Page.objects.select_for_update(no_key=True).filter(pk=page).order_by()
    return locked.values_list("version", "starter")


class Fingerprint(models.Model):
    """See `recognition.twins`."""

    page = models.OneToOneField(Page, models.CASCADE, primary_key=True, related_name="fingerprint")
    data = models.BinaryField()
    compared = models.BooleanField(default=False)


class StageResult(models.Model):
    """What one stage hands to the next, packed by `recognition.results`."""

    page = models.ForeignKey(Page, models.CASCADE, related_name="results")
    stage = models.PositiveSmallIntegerField(choices=Stage.choices)
    model_version = models.CharField(max_length=100)
    data = models.BinaryField()
    created_at = models.DateTimeField(auto_now_add=True)


class Line(Region):
    """A line of the transcription as the model read it. Corrections are its `answers`."""

    page = models.ForeignKey(Page, models.CASCADE, related_name="lines")
    position = models.PositiveIntegerField()
    text = models.TextField()
    confidence = models.FloatField()

    class Meta:
        ordering = ["position"]
        constraints = [models.UniqueConstraint(fields=["page", "position"], name="line_once")]

    @property
    def collection(self) -> Collection:
        return self.page.collection
