"""Links with which someone who has forgotten their password sets a new one."""

import logging
import secrets
from datetime import timedelta

from axes.utils import reset as unlock
from django.conf import settings
from django.core.mail import send_mail
from django.db import transaction
from django.db.models import QuerySet
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from archive.accounts.limits import Limit
from archive.accounts.tokens import digest
from archive.models import ResetLink, Role, User
from recognition.errors import InputError

BY_HAND = timedelta(days=2)
BY_MAIL = timedelta(hours=1)
MAILS = Limit("reset mail", 3, BY_MAIL)

logger = logging.getLogger(__name__)


def may_reset(issuer: User, user: User) -> bool:
    """Whoever makes the link can take the account, so it must give them no right that they lack."""
    if user == issuer or user.is_operator:
        return False
    if issuer.is_operator:
        return True
    managed = issuer.memberships.filter(role=Role.ARCHIVIST).values("collection")
    return not (
        user.may_create_collections
        or user.former_memberships.exists()
        or user.memberships.exclude(collection__in=managed, role__lt=Role.ARCHIVIST).exists()
        or not user.memberships.exists()
    )


def issue(user: User, issuer: User | None = None, lifetime: timedelta = BY_HAND) -> str:
    """The link's address. It takes the place of the same issuer's last one."""
    if issuer and not may_reset(issuer, user):
        raise InputError(
            _("%s has rights beyond those that you manage. Ask whoever runs this server.") % user
        )
    secret = secrets.token_urlsafe()
    user.reset_links.filter(issuer=issuer).delete()
    user.reset_links.create(
        issuer=issuer, digest=digest(secret), expires_at=timezone.now() + lifetime
    )
    return settings.PUBLIC_URL + reverse("reset", args=[secret])


def send_links(address: str) -> None:
    """To each account with that address. Nobody is told whether there was one."""
    users = User.objects.filter(email__iexact=address, is_active=True)
    if not MAILS.allows(address.lower()):
        return
    for user in users:
        context = {"name": user.username, "url": issue(user, lifetime=BY_MAIL)}
        text = render_to_string("accounts/reset_mail.txt", context)
        try:
            send_mail(_("Your Kinscribe password"), text, None, [user.email])
        except OSError as error:
            logger.error("No mail could be sent through %s: %s", settings.EMAIL_HOST, error)
            return


def _unexpired() -> QuerySet[ResetLink]:
    return ResetLink.objects.filter(expires_at__gt=timezone.now(), user__is_active=True)


def find(secret: str) -> ResetLink | None:
    """Rights may have changed since the link was made."""
    link = _unexpired().filter(digest=digest(secret)).first()
    return link if link and (not link.issuer or may_reset(link.issuer, link.user)) else None


@transaction.atomic
def use(link: ResetLink, password: str) -> None:
    """Whoever knew the old password loses their sessions and their tokens."""
    if not _unexpired().filter(pk=link.pk).delete()[0]:
        raise InputError(_("This link has been used, or has expired."))
    link.user.set_password(password)
    save_credential(link.user, "password")
    link.user.api_tokens.all().delete()
    unlock(username=link.user.username)


@transaction.atomic
def save_credential(user: User, field: str) -> None:
    """The links that were made under the old password or address die with it."""
    user.save(update_fields=[field])
    user.reset_links.all().delete()
