"""One command's pass over its scans: progress, bad files and the exit status."""

import sys
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import TypeVar

import click
from tqdm import tqdm

from archive.commands.progress import refresh_interval
from recognition.errors import InputError
from recognition.scans import Scan, copies, find_scans

Result = TypeVar("Result")


class ScanRun:
    def __init__(
        self, paths: Iterable[Path], output_for: Callable[[Scan], Path] | None = None
    ) -> None:
        """An earlier run's output may lie among the scans, and is no bad file."""
        self.scans, self.bad = find_scans(paths)
        self.done = self.failed = 0
        outputs = {output_for(scan).resolve() for scan in self.scans} if output_for else set()
        for scan in self.scans:
            if scan.path.resolve() in outputs:
                raise InputError(f"{scan.path} is a scan, and the output would overwrite it")
        for file in self.bad:
            if file.path.resolve() not in outputs:
                self.report(str(file.path), file.reason)
        if not self.scans:
            raise InputError("there are no scans to read")
        for first, copy in copies(self.scans):
            click.echo(f"{copy} is the same file as {first}; both are read.", err=True)

    def report(self, name: str, reason: object) -> None:
        self.failed += 1
        tqdm.write(f"Skipped {name}: {reason}", file=sys.stderr)

    def good(
        self, results: Iterable[tuple[Scan, Result | InputError]]
    ) -> Iterator[tuple[Scan, Result]]:
        """Shows progress and reports the pages that failed. It is an error if they all did."""
        pause = refresh_interval()
        for scan, result in tqdm(results, total=len(self.scans), unit="page", mininterval=pause):
            if isinstance(result, InputError):
                self.report(f"{scan.path} (page {scan.name})", result)
            else:
                self.done += 1
                yield scan, result
        if not self.done:
            raise InputError("no page could be read, so nothing was written")

    def finish(self, summary: str) -> None:
        click.echo(f"{summary}; {self.failed} skipped." if self.failed else f"{summary}.", err=True)
        if self.failed:
            raise click.exceptions.Exit(1)
