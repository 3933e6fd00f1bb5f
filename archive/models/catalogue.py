from functools import cached_property
from typing import TypeVar

import msgspec
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.db.models import F, Q
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from archive.models.accounts import User
from recognition.confidence import DEFAULT_TARGET
from recognition.record_templates import RecordTemplate
from recognition.template_files import checked_template

YEAR = [MinValueValidator(1000), MaxValueValidator(2999)]
Row = TypeVar("Row", bound=models.Model)


class Mode(models.TextChoices):
    """How people check the machine."""

    BLIND = "blind", _("Blind: the machine is the first keyer")
    CONFIRM = "confirm", _("Confirm or correct")
    SOLO = "solo", _("One person")
    CLASSIC = "classic", _("Classic: two people and an arbitrator")


class NotDeleted(models.Manager[Row]):
    """What is in the bin is reached only through `_base_manager`, or from a row that it owns."""

    def get_queryset(self) -> models.QuerySet[Row]:
        return super().get_queryset().filter(deleted=False)


class Collection(models.Model):
    title = models.CharField(_("title"), max_length=200)
    description = models.TextField(_("description"), blank=True, max_length=2000)
    is_sample = models.BooleanField(default=False)
    mode = models.CharField(max_length=10, choices=Mode.choices, default=Mode.BLIND)
    # Shares: of wrong fields among those accepted unseen, and of those that the audit draws.
    target_error = models.FloatField(default=DEFAULT_TARGET)
    audit_share = models.FloatField(default=0.05)
    learns = models.BooleanField(default=True)
    # With none, it is read with the shipped model.
    model = models.ForeignKey("LearntModel", models.SET_NULL, null=True, related_name="+")
    open_sign_up = models.BooleanField(default=False)
    terms = models.TextField(blank=True, max_length=5000)  # with none, the standard terms hold
    published = models.BooleanField(default=False)
    # A batch is hidden until this many years after its last year, or if that is not given.
    embargo_years = models.PositiveSmallIntegerField(default=100)
    upkeep_at = models.DateTimeField(default=timezone.now, db_index=True)
    # As they were at the last upkeep, to see what has changed.
    team = models.JSONField(default=list)
    pages_surveyed = models.PositiveIntegerField(default=0)
    deleted = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)

    objects = NotDeleted["Collection"]()

    class Meta:
        constraints = [
            models.CheckConstraint(
                name="shares_are_shares",
                condition=Q(target_error__range=(0, 1), audit_share__range=(0, 1)),
            )
        ]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("collection", args=[self.pk])


class Template(models.Model):
    """A collection's record template. Changing it adds a version."""

    collection = models.ForeignKey(Collection, models.CASCADE, related_name="templates")

    def __str__(self) -> str:
        return self.current.definition.shown_title

    @cached_property
    def current(self) -> "TemplateVersion":
        return self.versions.latest("pk")


class TemplateVersion(models.Model):
    template = models.ForeignKey(Template, models.CASCADE, related_name="versions")
    data = models.JSONField()
    # The page in whose pixels its boxes are, if that is known.
    sample = models.ForeignKey("Page", models.SET_NULL, null=True, related_name="+")
    author = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    @cached_property
    def definition(self) -> RecordTemplate:
        try:
            return msgspec.convert(self.data, RecordTemplate)
        except msgspec.ValidationError:
            return checked_template(self.data)  # which says why, such as a later format

    @property
    def collection(self) -> Collection:
        return self.template.collection


class Batch(models.Model):
    collection = models.ForeignKey(Collection, models.CASCADE, related_name="batches")
    # The one that its pages are tried on first. With none, they wait.
    template = models.ForeignKey(
        Template, models.RESTRICT, null=True, blank=True, related_name="batches"
    )
    title = models.CharField(_("title"), max_length=200)
    archive = models.CharField(_("archive"), max_length=200, blank=True)
    call_number = models.CharField(_("call number"), max_length=100, blank=True)
    place = models.CharField(_("place"), max_length=200, blank=True)
    first_year = models.IntegerField(_("first year"), null=True, blank=True, validators=YEAR)
    last_year = models.IntegerField(_("last year"), null=True, blank=True, validators=YEAR)
    deleted = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)

    objects = NotDeleted["Batch"]()

    class Meta:
        constraints = [
            models.CheckConstraint(
                name="years_both_or_neither",
                condition=Q(first_year__isnull=True, last_year__isnull=True)
                | Q(first_year__isnull=False, last_year__isnull=False),
                violation_error_message=_("Give both years, or neither."),
            ),
            models.CheckConstraint(
                name="years_in_order",
                condition=Q(first_year__lte=F("last_year")),
                violation_error_message=_("The last year cannot come before the first."),
            ),
        ]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("batch", args=[self.pk])

    @property
    def years(self) -> str:
        if self.first_year == self.last_year:
            return str(self.first_year or "")
        return f"{self.first_year}–{self.last_year}"

    @property
    def citation(self) -> str:
        return ", ".join(filter(None, [self.archive, self.call_number, self.place, self.years]))

    def in_its_years(self, definition: RecordTemplate) -> RecordTemplate:
        if self.first_year and self.last_year:
            return msgspec.structs.replace(definition, years=(self.first_year, self.last_year))
        return definition
