"""Secrets that stand in for a password, kept only as digests, and counts of tries."""

from django.db import models
from django.utils.translation import gettext_lazy as _

from archive.models.accounts import User


class ApiToken(models.Model):
    user = models.ForeignKey(User, models.CASCADE, related_name="api_tokens")
    name = models.CharField(_("name"), max_length=100)
    digest = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(auto_now_add=True)
    used_on = models.DateField(null=True)


class ResetLink(models.Model):
    """Lets whoever holds it set the user's password, once."""

    user = models.ForeignKey(User, models.CASCADE, related_name="reset_links")
    # With none, it was sent by mail or made on the command line.
    issuer = models.ForeignKey(User, models.CASCADE, null=True, related_name="+")
    digest = models.CharField(max_length=64, unique=True)
    expires_at = models.DateTimeField()


class Allowance(models.Model):
    """How often someone has done something that is limited, in the period that ends `until`."""

    key = models.CharField(max_length=64, primary_key=True)
    used = models.PositiveIntegerField(default=0)
    until = models.DateTimeField(db_index=True)
