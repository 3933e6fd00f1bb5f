"""One database, timed as its collection grows. Each step runs in a fresh process."""

import os
import shutil
from collections.abc import Iterator, Mapping
from concurrent.futures import ProcessPoolExecutor
from contextlib import nullcontext
from multiprocessing import get_context
from pathlib import Path
from threading import Barrier, Lock
from typing import Any

from benchmarks.interfaces import commands
from benchmarks.interfaces.timings import Timing, seconds
from benchmarks.rig.services import new_database

TINY, LARGEST_FROM_A_SERVER = 120, 100_000  # records; the second is for backups
SECONDS_AN_EXPORT = 3
PATIENCE_SECONDS = 1800  # for the other database to be filled


def measure(
    variables: Mapping[str, str], sizes: list[int], whole: bool, filled: Barrier, turn: Lock
) -> dict[int, list[Timing]]:
    """The budgets are for the largest size, which is timed at length and on a quiet machine."""
    os.environ.update(variables, DJANGO_SETTINGS_MODULE="archive.settings", KINSCRIBE_COPIES="0")
    _set_up()
    from django.core.management import call_command

    from benchmarks.interfaces import seed
    from benchmarks.interfaces.copying import Copier

    call_command("migrate", verbosity=0)
    batch, copier, found = seed.make_collection().batches.get(), None, {}
    for size in sizes:
        seed.add_pages(batch, min(seed.PAGES, size // seed.ROWS) - batch.pages.count())
        if (batches := size // (seed.PAGES * seed.ROWS)) > 1:
            copier = copier or Copier()
            copier.grow_to(batches)
        largest = size == sizes[-1]
        export_seconds = float("inf") if whole else SECONDS_AN_EXPORT if largest else 1
        if largest:
            filled.wait(PATIENCE_SECONDS)
        with turn if largest else nullcontext():
            os.sync()
            found[size] = _apart(_exporting, export_seconds) + _apart(_browsing, largest)
            found[size] += _keeping(Path(variables["KINSCRIBE_DATA"]), size, whole)
    return found


def _set_up() -> None:
    import django

    django.setup()


def _apart(work: Any, *arguments: object) -> list[Timing]:
    with ProcessPoolExecutor(1, get_context("spawn"), _set_up) as pool:
        return list(pool.submit(work, *arguments).result())


def _exporting(most_seconds: float) -> list[Timing]:
    from benchmarks.interfaces.exporting import exports

    return list(exports(most_seconds))


def _browsing(at_length: bool) -> list[Timing]:
    """At the smaller sizes it is all undone, since the first batch is still to be copied."""
    from django.db import transaction

    from archive.models import Collection
    from archive.serving.web import warm_up
    from benchmarks.interfaces import browsing

    warm_up()
    collection, rounds = Collection.objects.get(), 20 if at_length else 4
    if at_length:
        found = [*browsing.pages(collection, rounds), *browsing.searches(rounds)]
        return [*found, *browsing.keying(collection, 500)]
    with transaction.atomic():
        found = [*browsing.pages(collection, rounds), *browsing.searches(rounds)]
        found += browsing.keying(collection, 20)
        transaction.set_rollback(True)
    return found


def _keeping(data: Path, size: int, whole: bool) -> Iterator[Timing]:
    server = os.environ.get("KINSCRIBE_DATABASE_URL")
    if server and size > LARGEST_FROM_A_SERVER and not whole:
        return
    file, empty = data.with_suffix(f".{size}.backup"), data.with_suffix(f".{size}.restored")
    yield Timing("kinscribe verify", seconds(commands.run, "verify"), "s")
    yield Timing("kinscribe backup", seconds(commands.run, "backup", file), "s")
    into = {"KINSCRIBE_DATABASE_URL": new_database(server)} if server else {}
    yield Timing(
        "kinscribe restore", seconds(commands.run, "restore", file, "--data", empty, **into), "s"
    )
    file.unlink()
    shutil.rmtree(empty)
