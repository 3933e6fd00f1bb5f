"""What every part needs: the pages, a place to work, and timed commands."""

import os
import shutil
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from recognition.errors import InputError
from recognition.scans import Scan, find_scans

Figures = dict[str, Any]
SETS = ("lyon", "washington")
LYON_TEMPLATE = "fr-tables-decennales"
RECORD_SETS = {
    "us-census-1930": "us-census-1930",
    "us-marriage-returns": "us-marriage-return",
    "us-draft-cards": "us-draft-card-1917",
}
KINSCRIBE = (sys.executable, "-m", "archive")


@dataclass(frozen=True)
class Bench:
    data: Path
    output: Path
    most_pages: int | None = None  # from each folder, for a rehearsal
    reuse_models: bool = False

    def scans(self, name: str, split: str = "test") -> list[Scan]:
        scans, bad = find_scans([self.data / name / split])
        if bad:
            raise InputError(f"{bad[0].path}: {bad[0].reason}")
        return scans[: self.most_pages]

    def all_scans(self) -> list[Scan]:
        return [
            scan for name in SETS for split in ("learn", "test") for scan in self.scans(name, split)
        ]

    def truth(self, name: str, file: str) -> Path:
        return self.data / name / "truth" / file

    def model(self, name: str) -> Path:
        """Where the model taught on a set is kept. A rehearsal's never passes for the real one."""
        return self.output / "models" / (f"{name}-{self.most_pages}" if self.most_pages else name)

    def scratch(self, name: str) -> Path:
        """An empty folder, so that no earlier run's output can be scored."""
        folder = self.output / "scratch" / name
        if folder.exists():
            shutil.rmtree(folder)
        folder.mkdir(parents=True)
        return folder


def paths(scans: list[Scan]) -> list[Path]:
    return [scan.path for scan in scans]


def timed(*command: str | Path, device: str | None = None) -> float:
    """Seconds on the clock, start-up included."""
    environment = os.environ | ({"KINSCRIBE_DEVICE": device} if device else {})
    start = time.perf_counter()
    subprocess.run(command, check=True, env=environment)
    return time.perf_counter() - start
