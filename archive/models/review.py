from django.db import models
from django.db.models import Q
from django.utils.translation import gettext_lazy as _

from archive.models.accounts import User
from archive.models.catalogue import Collection, Mode, TemplateVersion
from archive.models.loading import QuicklyLoaded
from archive.models.pages import Line, Page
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
    DISPUTED = "disputed", _("People differ, and nobody is left to ask")
    ACCEPTED = "accepted", _("Accepted unseen")
    SINGLE_KEYED = "single_keyed", _("Single-keyed")
    IMPORTED = "imported", _("Imported")
    CONFIRMED = "confirmed", _("The machine’s reading, confirmed")
    AGREED = "agreed", _("A person and the machine agree")
    DOUBLE_KEYED = "double_keyed", _("Two people agree")
    ARBITRATED = "arbitrated", _("Arbitrated")
    EDITED = "edited", _("Checked in the editor")


UNSETTLED = (Basis.DOUBTED, Basis.DISPUTED)
UNCHECKED = (Basis.SINGLE_KEYED, Basis.IMPORTED)  # one person's word
CHECKED = (Basis.CONFIRMED, Basis.AGREED, Basis.DOUBLE_KEYED, Basis.ARBITRATED, Basis.EDITED)
BY_PEOPLE = UNCHECKED + CHECKED


class Way(models.TextChoices):
    """How an answer is asked for, and so what its author saw."""

    BLIND = "blind", _("Keyed blind")
    SIGHTED = "sighted", _("Keyed beside the machine’s reading")
    ARBITRATION = "arbitration", _("Arbitration")
    SUGGESTION = "suggestion", _("On a reader’s suggestion")
    KNOWN = "known", _("Known-answer field")
    EDITOR = "editor", _("In the editor")
    IMPORTED = "imported", _("Imported")


class Task(QuicklyLoaded):
    """A request for one answer. Asking a second person is a second task."""

    class State(models.TextChoices):
        OPEN = "open"
        ANSWERED = "answered"
        WITHDRAWN = "withdrawn"

    collection = models.ForeignKey(Collection, models.CASCADE, related_name="tasks")
    page = models.ForeignKey(Page, models.CASCADE, related_name="tasks")
    # With none, it asks how many of the page's rows were missed.
    field = models.ForeignKey(Field, models.CASCADE, null=True, related_name="tasks")
    way = models.CharField(max_length=12, choices=Way.choices, default=Way.BLIND)
    state = models.CharField(max_length=10, choices=State.choices, default=State.OPEN)
    priority = models.FloatField()  # lowest first
    holder = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    turn = models.PositiveIntegerField(default=0)  # in the holder's hand
    lease_until = models.DateTimeField(null=True)
    barred = models.ManyToManyField(User, related_name="+")  # it would check their own answer
    skipped_by = models.ManyToManyField(User, related_name="skipped_tasks")

    class Meta:
        indexes = [
            models.Index(fields=["collection", "state", "priority", "id"]),
            models.Index(fields=["holder", "collection", "state"]),
            models.Index(fields=["page", "state"]),
        ]
        constraints = [
            models.UniqueConstraint(
                fields=["field"],
                condition=Q(state="open") & ~Q(way="known"),
                name="one_open_task_a_field",
            )
        ]


class AnswerSet(models.QuerySet["Answer"]):
    def counted(self) -> "AnswerSet":
        """Those that have a say in a value."""
        return self.filter(late=False, withdrawn=False).exclude(way=Way.KNOWN)

    def start_of_newest(self, count: int) -> int:
        """An id that keeps a search for recent answers from going through them all."""
        newest = self.order_by("-pk").values_list("pk", flat=True)
        return newest[count - 1 : count].first() or 0


class Answer(QuicklyLoaded):
    """What a person keyed. Only ever added to, whether or not it comes to stand."""

    collection = models.ForeignKey(Collection, models.RESTRICT, related_name="answers")
    field = models.ForeignKey(Field, models.RESTRICT, related_name="answers")
    task = models.ForeignKey(Task, models.RESTRICT, null=True, related_name="answers")
    author = models.ForeignKey(User, models.SET_NULL, null=True, related_name="answers")
    template_version = models.ForeignKey(TemplateVersion, models.RESTRICT, related_name="+")
    way = models.CharField(max_length=12, choices=Way.choices)
    mode = models.CharField(max_length=10, choices=Mode.choices)  # the collection's, at the time
    content = models.CharField(max_length=10, choices=Content.choices)
    written = models.TextField(blank=True)
    standard = models.TextField(blank=True)
    trusted = models.BooleanField(default=True)  # its author was not unreliable at the time
    right = models.BooleanField(null=True)  # on a known-answer field
    late = models.BooleanField(default=False)  # someone else had the field by then
    withdrawn = models.BooleanField(default=False)  # by an archivist, who can restore it
    created_at = models.DateTimeField(auto_now_add=True)

    objects = AnswerSet.as_manager()

    class Meta:
        indexes = [
            models.Index(fields=["collection", "author", "way"]),
            models.Index(fields=["collection", "author", "created_at", "way", "field"]),
            models.Index(fields=["collection", "id"]),
        ]


class Value(QuicklyLoaded):
    """What stands now. It can be worked out again from the readings and answers."""

    field = models.OneToOneField(Field, models.CASCADE, primary_key=True, related_name="value")
    content = models.CharField(max_length=10, choices=Content.choices, default=Content.BLANK)
    written = models.TextField(blank=True)
    standard = models.TextField(blank=True)
    basis = models.CharField(max_length=20, choices=Basis.choices, default=Basis.DOUBTED)
    reading = models.ForeignKey(Reading, models.RESTRICT, null=True, related_name="+")
    answer = models.ForeignKey(Answer, models.RESTRICT, null=True, related_name="+", db_index=False)
    ditto_of = models.ForeignKey("self", models.SET_NULL, null=True, related_name="dittos")
    error = models.FloatField(null=True)  # the calibrated chance that the reading is wrong
    machine_right = models.BooleanField(null=True)  # by people who did not see the reading
    suspect = models.BooleanField(default=False)  # a person has faulted the box that was read
    drawn = models.BooleanField(default=False)  # it has had its one chance of being audited

    class Meta:
        # With the nulls in it, SQLite would look for one page's unkeyed values among everyone's.
        indexes = [
            models.Index(fields=["answer"], condition=Q(answer__isnull=False), name="keyed_values")
        ]
        constraints = [
            models.CheckConstraint(
                condition=Q(basis__in=["doubted", "accepted"]) | Q(answer__isnull=False),
                name="checked_values_have_an_answer",
            )
        ]

    @property
    def confidence(self) -> float:
        if self.error is not None:
            return 1 - self.error
        return self.reading.confidence if self.reading else 0.0


class LineAnswer(models.Model):
    """A person's text for a line of the transcription. The last one in time stands."""

    line = models.ForeignKey(Line, models.RESTRICT, related_name="answers")
    author = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    text = models.TextField(blank=True)
    imported = models.BooleanField(default=False)  # from an uploaded transcription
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
