"""Running one simulation in a fresh process, on a data folder that is thrown away."""

import random

from benchmarks.bench import Bench, Figures
from benchmarks.scratch_archive import open_scratch


def simulate(part: str, bench: Bench) -> Figures:
    open_scratch(bench.scratch(f"review-{part}"), _repeatable_and_quick)
    from benchmarks.review import parts

    return getattr(parts, part)(bench)


def _repeatable_and_quick() -> None:
    from django.conf import settings

    settings.SECRET_KEY = "simulation"  # which seeds the audit's draws
    settings.DATABASES["default"]["OPTIONS"]["init_command"] += "; PRAGMA synchronous=OFF"
    random.seed(0)
