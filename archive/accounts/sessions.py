"""Who is asking. Every request wants to know, so Django's two queries are compiled once."""

from datetime import datetime

from django.contrib.auth.backends import ModelBackend
from django.contrib.sessions.backends import db
from django.contrib.sessions.models import Session
from django.db.models import QuerySet
from django.utils import timezone

from archive.models import User
from archive.models.prepared import first, prepared


class SessionStore(db.SessionStore):
    def _get_session_from_db(self) -> Session | None:
        if not (session := first(_live(self.session_key or "", timezone.now()))):
            self._session_key = None
        return session


class Backend(ModelBackend):
    def get_user(self, user_id: int) -> User | None:
        return first(_active(user_id))


@prepared
def _live(key: str, now: datetime) -> QuerySet[Session]:
    return Session.objects.filter(pk=key, expire_date__gt=now)


@prepared
def _active(user: int) -> QuerySet[User]:
    return User.objects.filter(pk=user, is_active=True)
