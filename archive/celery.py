"""The Celery application, and its queues."""

import os

from celery import Celery

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "archive.settings")

PAGES_QUEUE = "pages"  # opening files, making records and upkeep
GPU_QUEUE = "gpu"  # the stages that run the networks, on whatever device the worker has
TRAINING_QUEUE = "training"  # apart, so that no page waits for a lesson
EXPORTS_QUEUE = "exports"  # and all other errands
QUEUES = (PAGES_QUEUE, GPU_QUEUE, TRAINING_QUEUE, EXPORTS_QUEUE)

app = Celery("kinscribe", include=["archive.tasks"])
app.config_from_object("django.conf:settings", namespace="CELERY")
app.conf.task_default_queue = PAGES_QUEUE
