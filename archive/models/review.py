from django.db import models
from django.db.models import Q
from django.utils.translation import gettext_lazy as _

from archive.models.accounts import User
from archive.models.catalogue import Collection, TemplateVersion
from archive.models.pages import Line
from archive.models.records import Field, Reading, Record
from archive.models.regions import Region


class Content(models.TextChoices):
    TEXT = "text", _("Text")
    DITTO = "ditto", _("Same as above")
    BLANK = "blank", _("Blank")
    UNREADABLE = "unreadable", _("Unreadable")


class Basis(models.TextChoices):
    """How a value came to stand."""

    DOUBTED = "doubted", _("Not checked")
    ACCEPTED = "accepted", _("Accepted unseen")
    SINGLE_KEYED = "single_keyed", _("Single-keyed")
    EDITED = "edited", _("Checked in the editor")


class Task(models.Model):
    """A request for one blind answer. Asking a second person is a second task."""

    class State(models.TextChoices):
        OPEN = "open"
        ANSWERED = "answered"
        WITHDRAWN = "withdrawn"

    collection = models.ForeignKey(Collection, models.CASCADE, related_name="tasks")
    field = models.ForeignKey(Field, models.CASCADE, related_name="tasks")
    state = models.CharField(max_length=10, choices=State.choices, default=State.OPEN)
    priority = models.FloatField()  # lowest first
    holder = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    lease_until = models.DateTimeField(null=True)
    skipped_by = models.ManyToManyField(User, related_name="skipped_tasks")

    class Meta:
        indexes = [models.Index(fields=["collection", "state", "priority", "id"])]
        constraints = [
            models.UniqueConstraint(
                fields=["field"], condition=Q(state="open"), name="one_open_task_a_field"
            ),
            models.UniqueConstraint(
                fields=["collection", "holder"], condition=Q(state="open"), name="one_task_in_hand"
            ),
        ]


class Answer(models.Model):
    """What a person keyed. Only ever added to, whether or not it comes to stand."""

    field = models.ForeignKey(Field, models.RESTRICT, related_name="answers")
    # With a task the answer was keyed blind; without, in the editor, beside the machine's text.
    task = models.ForeignKey(Task, models.RESTRICT, null=True, related_name="answers")
    author = models.ForeignKey(User, models.SET_NULL, null=True, related_name="answers")
    template_version = models.ForeignKey(TemplateVersion, models.RESTRICT, related_name="+")
    content = models.CharField(max_length=10, choices=Content.choices)
    written = models.TextField(blank=True)
    standard = models.TextField(blank=True)
    late = models.BooleanField(default=False)  # someone else had the field by then
    created_at = models.DateTimeField(auto_now_add=True)


class Value(models.Model):
    """What stands now. It can be worked out again from the readings and answers."""

    field = models.OneToOneField(Field, models.CASCADE, primary_key=True, related_name="value")
    content = models.CharField(max_length=10, choices=Content.choices, default=Content.BLANK)
    written = models.TextField(blank=True)
    standard = models.TextField(blank=True)
    basis = models.CharField(max_length=20, choices=Basis.choices, default=Basis.DOUBTED)
    reading = models.ForeignKey(Reading, models.RESTRICT, null=True, related_name="+")
    answer = models.ForeignKey(Answer, models.RESTRICT, null=True, related_name="+")
    ditto_of = models.ForeignKey("self", models.SET_NULL, null=True, related_name="+")

    class Meta:
        constraints = [
            models.CheckConstraint(
                condition=Q(basis__in=["doubted", "accepted"]) | Q(answer__isnull=False),
                name="checked_values_have_an_answer",
            )
        ]

    @property
    def confidence(self) -> float:
        return self.reading.confidence if self.reading else 0.0

    @property
    def needs_review(self) -> bool:
        """A ditto is no surer than what it repeats."""
        if self.basis == Basis.DOUBTED:
            return True
        return self.content == Content.DITTO and (not self.ditto_of or self.ditto_of.needs_review)


class LineAnswer(models.Model):
    """A person's text for a line of the transcription. The last one in time stands."""

    line = models.ForeignKey(Line, models.RESTRICT, related_name="answers")
    author = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    text = models.TextField(blank=True)
    late = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)


class RowChange(Region):
    """A change to a row other than its text. The region is the box before the change."""

    class Kind(models.TextChoices):
        ADDED = "added", _("Row added")
        REMOVED = "removed", _("Row removed")
        RESTORED = "restored", _("Row restored")
        DROPPED = "dropped", _("Row no longer read as a record")
        REBOXED = "reboxed", _("Box redrawn")

    record = models.ForeignKey(Record, models.RESTRICT, related_name="changes")
    field = models.ForeignKey(Field, models.RESTRICT, null=True, related_name="+")
    kind = models.CharField(max_length=10, choices=Kind.choices)
    author = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)
