"""Tokens with which a program acts as the person who made them."""

import secrets
from hashlib import sha256

from django.utils import timezone

from archive.models import ApiToken, User

PREFIX = "kinscribe_"  # so that a leaked one is recognised


def digest(secret: str) -> str:
    """The secrets are long and random, so a slow hash would add nothing."""
    return sha256(secret.encode(errors="replace")).hexdigest()


def issue(user: User, name: str) -> str:
    """The secret, which cannot be had again."""
    secret = PREFIX + secrets.token_urlsafe()
    user.api_tokens.create(name=name, digest=digest(secret))
    return secret


def user_for(secret: str) -> User | None:
    found = ApiToken.objects.filter(digest=digest(secret))
    token = found.filter(user__is_active=True).select_related("user").first()
    if token is None:
        return None
    if token.used_on != (today := timezone.now().date()):
        found.update(used_on=today)
    return token.user
