"""What the engines share: line images, and a version taken from their files."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from recognition.arrays import Grey
from recognition.handwriting.crops import cut_line, line_ends
from recognition.results import Line


@dataclass(frozen=True)
class Strip:
    """A line, straightened, in black on white, and the stretch of the page that it covers."""

    pixels: Grey
    left: float
    right: float


def cut_strip(page: Grey, line: Line, height: int) -> Strip:
    baseline = np.array(line.baseline, dtype=float)
    ink = cut_line(page, baseline, line.size, height=height, squeeze=1)
    return Strip(255 - ink, *line_ends(baseline, line.size))


def version_of(kind: str, files: Iterable[Path]) -> str:
    digest = hashlib.sha256()
    for path in files:
        with path.open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return f"{kind}-{digest.hexdigest()[:12]}"
