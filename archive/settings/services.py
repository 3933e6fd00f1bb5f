"""The database, the storage, the broker and the log: embedded, unless a variable names a server."""

import os
from typing import Any

import dj_database_url
from django.core.exceptions import ImproperlyConfigured

from archive import DATABASE
from archive.settings.place import DATA, PUBLIC_URL

DATABASES: dict[str, Any] = {
    "default": {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": DATA / DATABASE,
        "OPTIONS": {
            "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA fullfsync=ON",
            "transaction_mode": "IMMEDIATE",
            "timeout": 30,
        },
    }
}
if _url := os.environ.get("KINSCRIBE_DATABASE_URL"):
    DATABASES["default"] = dj_database_url.parse(_url)
    DATABASES["default"]["OPTIONS"] = {
        "connect_timeout": 10,
        # Our queries join many tables and touch few rows: planning them is most of their cost.
        "server_side_binding": True,
        "prepare_threshold": 2,
        "options": "-c jit=off",
    } | DATABASES["default"].get("OPTIONS", {})
DATABASES["default"] |= {"CONN_MAX_AGE": 600, "CONN_HEALTH_CHECKS": True}

MEDIA_ROOT = DATA / "files"  # has no URL: views hand out images after checking the role
STORAGES: dict[str, Any] = {
    "default": {"BACKEND": "archive.storage.disk.DiskStorage"},
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}
if _bucket := os.environ.get("KINSCRIBE_S3_BUCKET"):
    if not os.environ.get("KINSCRIBE_SECRET_KEY"):
        raise ImproperlyConfigured(
            "Machines that share a bucket must share a key: set KINSCRIBE_SECRET_KEY on each."
        )
    STORAGES["default"] = {
        "BACKEND": "archive.storage.bucket.BucketStorage",
        "OPTIONS": {
            "bucket_name": _bucket,
            "location": os.environ.get("KINSCRIBE_S3_PREFIX", ""),
            "endpoint_url": os.environ.get("KINSCRIBE_S3_ENDPOINT") or None,
            "region_name": os.environ.get("KINSCRIBE_S3_REGION") or None,
            "access_key": os.environ.get("KINSCRIBE_S3_ACCESS_KEY") or None,
            "secret_key": os.environ.get("KINSCRIBE_S3_SECRET_KEY") or None,
        },
    }

JOB_LEASE_SECONDS = int(os.environ.get("KINSCRIBE_JOB_LEASE", "60"))
STAGE_LIMIT_SECONDS = int(os.environ.get("KINSCRIBE_STAGE_LIMIT", "1800"))

BROKER_FILE = DATA / "broker.sqlite3"
CELERY_BROKER_TRANSPORT_OPTIONS: dict[str, Any]
if CELERY_BROKER_URL := os.environ.get("KINSCRIBE_BROKER_URL", ""):
    CELERY_BROKER_TRANSPORT_OPTIONS = {
        "global_keyprefix": os.environ.get("KINSCRIBE_BROKER_PREFIX", "kinscribe:"),
        "socket_connect_timeout": 2,
        "socket_timeout": 10,
        "max_retries": 0,
    }
    CACHES = {
        "default": {
            "BACKEND": "django.core.cache.backends.redis.RedisCache",
            "LOCATION": CELERY_BROKER_URL,
            "KEY_PREFIX": CELERY_BROKER_TRANSPORT_OPTIONS["global_keyprefix"],
        }
    }
else:
    CELERY_BROKER_URL = f"sqla+sqlite:///{BROKER_FILE.as_posix()}"
    CELERY_BROKER_TRANSPORT_OPTIONS = {"connect_args": {"timeout": 30}}
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_TASK_IGNORE_RESULT = True
CELERY_TASK_PUBLISH_RETRY = False  # nobody is kept waiting for a nudge: the sweeper repeats it
CELERY_WORKER_CANCEL_LONG_RUNNING_TASKS_ON_CONNECTION_LOSS = True  # moot, but it silences a warning
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_WORKER_HIJACK_ROOT_LOGGER = False
CELERY_WORKER_PREFETCH_MULTIPLIER = 1  # a busy worker leaves the messages to idle ones

# Whose word to take for a visitor's address. An https address means that a proxy is in front.
TRUSTED_PROXY = os.environ.get(
    "KINSCRIBE_TRUSTED_PROXY", "127.0.0.1" if PUBLIC_URL.startswith("https:") else ""
)
METRICS_TOKEN = os.environ.get("KINSCRIBE_METRICS_TOKEN", "")

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "%(asctime)s %(levelname)s %(name)s: %(message)s"}},
    "filters": {"discreet": {"()": "archive.operating.logs.Discreet"}},
    "handlers": {
        "console": {"class": "logging.StreamHandler", "formatter": "plain", "filters": ["discreet"]}
    },
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {
        "archive": {"level": os.environ.get("KINSCRIBE_LOG_LEVEL", "INFO").upper()},
        "django": {"level": "ERROR"},
        "waitress.queue": {"level": "ERROR"},
    },
}
