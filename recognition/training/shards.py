"""Training lines, packed as JPEG in files small enough to carry to another machine."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from recognition.arrays import Floats, Grey, Ink
from recognition.handwriting.crops import cut_line

# Lines are kept a little larger than the reader takes them, with room above and below.
STORED_HEIGHT = 48
STORED_MARGIN = 8
SHARD_BYTES = 29 * 2**20


@dataclass(frozen=True)
class Sample:
    text: str
    width: int
    jpeg: bytes

    @classmethod
    def of(cls, text: str, ink: Ink, quality: int = 85) -> "Sample":
        jpeg = cv2.imencode(".jpg", ink, [cv2.IMWRITE_JPEG_QUALITY, quality])[1]
        return cls(text, ink.shape[1], jpeg.tobytes())

    def ink(self) -> Ink:
        return np.asarray(cv2.imdecode(np.frombuffer(self.jpeg, np.uint8), cv2.IMREAD_GRAYSCALE))


def cut_stored(page: Grey, baseline: Floats, size: float) -> Ink:
    return cut_line(page, baseline, size, STORED_HEIGHT, STORED_MARGIN, squeeze=1)


def write_shards(samples: Iterable[Sample], folder: Path, name: str) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for stale in _paths(folder, name):
        stale.unlink()
    for number, shard in enumerate(_by_size(samples)):
        np.savez_compressed(
            folder / f"{name}.{number:03}.npz",
            texts=[sample.text for sample in shard],
            widths=[sample.width for sample in shard],
            ends=np.cumsum([len(sample.jpeg) for sample in shard]),
            jpegs=np.frombuffer(b"".join(sample.jpeg for sample in shard), np.uint8),
        )


def read_shards(folder: Path, name: str | None = None) -> list[Sample]:
    samples = []
    for path in _paths(folder, name):
        with np.load(path) as shard:
            jpegs = np.split(shard["jpegs"], shard["ends"][:-1])
            for text, width, jpeg in zip(shard["texts"], shard["widths"], jpegs, strict=True):
                samples.append(Sample(str(text), int(width), jpeg.tobytes()))
    return samples


def by_set(folder: Path) -> dict[str, list[Sample]]:
    return {name: read_shards(folder, name) for name in sorted(set(map(_set_of, _paths(folder))))}


def _paths(folder: Path, name: str | None = None) -> list[Path]:
    """A set may be named after a scan, so its name is no pattern."""
    return sorted(path for path in folder.glob("*.*.npz") if name in (None, _set_of(path)))


def _set_of(shard: Path) -> str:
    return shard.name.rsplit(".", 2)[0]


def _by_size(samples: Iterable[Sample]) -> Iterator[list[Sample]]:
    shard: list[Sample] = []
    size = 0
    for sample in samples:
        shard.append(sample)
        size += len(sample.jpeg)
        if size > SHARD_BYTES:
            yield shard
            shard, size = [], 0
    if shard:
        yield shard
