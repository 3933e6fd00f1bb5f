"""Running one simulation in a fresh process, on a data folder that is thrown away."""

import os
import random

from benchmarks.bench import Bench, Figures


def simulate(part: str, bench: Bench) -> Figures:
    import django
    from django.conf import settings
    from django.core.management import call_command

    os.environ.pop("KINSCRIBE_DATABASE_URL", None)
    os.environ["KINSCRIBE_DATA"] = str(bench.scratch(f"review-{part}"))
    os.environ["DJANGO_SETTINGS_MODULE"] = "archive.settings"
    settings.SECRET_KEY = "simulation"  # which seeds the audit's draws
    settings.DATABASES["default"]["OPTIONS"]["init_command"] += "; PRAGMA synchronous=OFF"
    settings.CELERY_BROKER_URL = "memory://localhost"
    random.seed(0)
    django.setup()
    call_command("migrate", verbosity=0)
    from benchmarks.review import parts

    return getattr(parts, part)(bench)
