"""Whether the services answer."""

import shutil
from collections.abc import Callable

from django.conf import settings
from django.core.files.storage import default_storage
from django.utils.translation import gettext_lazy as _

from archive.jobs import broker
from archive.models import Turn

NAMES = {"database": _("Database"), "broker": _("Broker"), "storage": _("Storage")}


def database_answers() -> bool:
    return _answers(Turn.objects.exists)


def services() -> dict[str, bool]:
    return {
        "database": database_answers(),
        "broker": _answers(broker.check),
        "storage": _answers(lambda: default_storage.exists("health")),
    }


def free_bytes() -> int:
    return shutil.disk_usage(settings.DATA).free


def _answers(probe: Callable[[], object]) -> bool:
    try:
        probe()
    except Exception:  # each library has its own ways to fail, and all mean the same here
        return False
    return True
