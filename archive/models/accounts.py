import secrets

from django.conf import settings
from django.contrib.auth.models import AbstractUser
from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _


class User(AbstractUser):
    may_create_collections = models.BooleanField(default=False)
    is_operator = models.BooleanField(default=False)

    @property
    def is_archivist(self) -> bool:
        """Of any collection, even one that is in the bin."""
        now, before = self.memberships.values("role"), self.former_memberships.values("role")
        return now.filter(role=Role.ARCHIVIST).union(before.filter(role=Role.ARCHIVIST)).exists()


class Role(models.IntegerChoices):
    """Each role may do all that the ones before it may."""

    VOLUNTEER = 1, _("Volunteer")
    ARBITRATOR = 2, _("Arbitrator")
    ARCHIVIST = 3, _("Archivist")


class Membership(models.Model):
    user = models.ForeignKey(User, models.CASCADE, related_name="memberships")
    collection = models.ForeignKey("Collection", models.CASCADE, related_name="memberships")
    role = models.PositiveSmallIntegerField(choices=Role.choices)
    terms = models.TextField(blank=True)  # of contribution, as they were accepted on joining
    credited = models.BooleanField(default=False)
    self_registered = models.BooleanField(default=False)
    practised = models.BooleanField(default=False)
    active_at = models.DateTimeField(default=timezone.now)
    unreliable = models.BooleanField(default=False)  # by their known-answer fields
    until_known = models.IntegerField(default=5)  # answers before the next of those
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "collection"], name="one_role")]

    @property
    def may_edit(self) -> bool:
        return self.role >= Role.ARBITRATOR

    @property
    def may_manage(self) -> bool:
        return self.role >= Role.ARCHIVIST


class Invitation(models.Model):
    """A link that gives a role. With no collection, it creates the first archivist."""

    token = models.CharField(max_length=64, unique=True, default=secrets.token_urlsafe)
    collection = models.ForeignKey(
        "Collection", models.CASCADE, null=True, related_name="invitations"
    )
    role = models.PositiveSmallIntegerField(choices=Role.choices)
    author = models.ForeignKey(User, models.CASCADE, null=True, related_name="invitations")
    expires_at = models.DateTimeField()

    @property
    def single_use(self) -> bool:
        return self.role != Role.VOLUNTEER

    @property
    def url(self) -> str:
        return settings.PUBLIC_URL + reverse("join", args=[self.token])
