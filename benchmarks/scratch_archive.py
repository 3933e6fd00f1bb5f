"""Django in this process, on an empty installation that is thrown away."""

import os
from collections.abc import Callable
from pathlib import Path

KEPT = ("KINSCRIBE_DEVICE", "KINSCRIBE_LOG_LEVEL", "KINSCRIBE_TEXT_ENCODER")


def open_scratch(data: Path, adjust: Callable[[], None] = lambda: None) -> None:
    """No variable may point it at a real installation. `adjust` can change the settings."""
    import django
    from django.conf import settings
    from django.core.management import call_command

    for name in [name for name in os.environ if name.startswith("KINSCRIBE_") and name not in KEPT]:
        del os.environ[name]
    os.environ.update(KINSCRIBE_DATA=str(data), DJANGO_SETTINGS_MODULE="archive.settings")
    settings.CELERY_BROKER_URL = "memory://localhost"
    adjust()
    django.setup()
    call_command("migrate", verbosity=0)
