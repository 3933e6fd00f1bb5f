"""The Celery application."""

import os

from celery import Celery

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "archive.settings")

TRAINING_QUEUE = "training"  # it has a worker of its own, so that no page waits for a lesson
EXPORTS_QUEUE = "exports"  # and so has this, for errands

app = Celery("kinscribe", include=["archive.tasks"])
app.config_from_object("django.conf:settings", namespace="CELERY")
