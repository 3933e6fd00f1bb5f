"""Lyon's surnames, looked up through the search service with nothing taught or keyed."""

import os
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

from benchmarks.bench import Bench
from benchmarks.checks import Check

MUST, TARGET = 90, 95


def measure(bench: Bench, split: str = "test") -> list[Check]:
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        found, exact = pool.submit(_in_a_fresh_archive, bench, split).result()
    return [
        Check("Lyon surnames in the top 10, exact search", exact, None),
        Check("Lyon surnames in the top 10", found, min(2 * exact, MUST), TARGET, at_least=True),
    ]


def _in_a_fresh_archive(bench: Bench, split: str) -> tuple[float, float]:
    import django
    from django.conf import settings
    from django.core.management import call_command

    os.environ.pop("KINSCRIBE_DATABASE_URL", None)
    os.environ["KINSCRIBE_DATA"] = str(bench.scratch("search"))
    os.environ["DJANGO_SETTINGS_MODULE"] = "archive.settings"
    settings.CELERY_BROKER_URL = "memory://localhost"
    django.setup()
    call_command("migrate", verbosity=0)
    from benchmarks.entities.search_lookups import shares_found

    return shares_found(bench, split)
