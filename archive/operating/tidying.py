"""Throwing away what has expired."""

from django.contrib.sessions.backends.db import SessionStore
from django.core.files.storage import storages

from archive.jobs import workers
from archive.storage.disk import DiskStorage


def tidy() -> None:
    SessionStore.clear_expired()
    workers.forget_the_silent()
    if isinstance(storage := storages["default"], DiskStorage):
        storage.clear_unfinished()
