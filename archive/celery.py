"""The Celery application."""

import os

from celery import Celery

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "archive.settings")

app = Celery("kinscribe", include=["archive.tasks"])
app.config_from_object("django.conf:settings", namespace="CELERY")
