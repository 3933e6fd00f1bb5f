"""Every export of the whole collection, in a process that holds nothing else."""

import math
import tempfile
import time
from collections.abc import Iterator
from contextlib import suppress

import psutil

from archive.exports.export import Export
from archive.exports.formats import CSV, FORMATS, SUMMARY
from archive.exports.selection import Selection
from archive.models import Collection
from benchmarks.interfaces.timings import Timing

LEAST_CSV_RATE, MOST_MEGABYTES = 20_000, 500


class OutOfTime(Exception):
    pass


def exports(most_seconds: float) -> Iterator[Timing]:
    """The CSV runs to its end. Each of the others is stopped after `most_seconds`."""
    for name, format in FORMATS.items():
        export, watch = Export(Selection(Collection.objects.get())), _Watch()
        records = export.summary.records
        watch.start(math.inf if format is CSV else most_seconds)
        with tempfile.TemporaryFile() as file, suppress(OutOfTime):
            format.write(export, file, watch)
            watch(1, 1)
        if format is not SUMMARY:
            least = LEAST_CSV_RATE if format is CSV else None
            rate = watch.share * records / watch.seconds
            yield Timing(f"export {name}", rate, "records/s", least, at_least=True)
            yield Timing(f"export {name}, memory", watch.peak / 1e6, "MB", MOST_MEGABYTES)


class _Watch:
    def start(self, most_seconds: float) -> None:
        self.started, self.most_seconds, self.peak = time.perf_counter(), most_seconds, 0
        self.process = psutil.Process()

    def __call__(self, done: int, total: int) -> None:
        self.share, self.seconds = done / max(total, 1), time.perf_counter() - self.started
        self.peak = max(self.peak, self.process.memory_info().rss)
        if self.seconds > self.most_seconds:
            raise OutOfTime
