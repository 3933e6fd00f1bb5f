"""The training sets, as folders of PAGE or ALTO files beside their images."""

import tomllib
from dataclasses import dataclass, field
from fnmatch import fnmatch
from pathlib import Path

IMAGE_SUFFIXES = {".jpg", ".jpeg", ".png", ".tif", ".tiff"}


@dataclass(frozen=True)
class Source:
    repository: str
    commit: str = ""
    language: str = ""
    weight: float = 1.0
    held_out: list[str] = field(default_factory=list)
    skip: list[str] = field(default_factory=list)

    @property
    def name(self) -> str:
        return self.repository.rpartition("/")[2]

    def split_of(self, transcript: Path) -> str:
        return "validation" if _matches(transcript, self.held_out) else "train"

    def transcripts(self, sets: Path) -> list[Path]:
        found = sorted((sets / self.name).rglob("*.xml"))
        return [path for path in found if not _matches(path, self.skip)]

    def pages(self, sets: Path) -> list[tuple[Path, Path]]:
        """Each image with one transcript: the one beside it, else any of the same name."""
        images = [p for p in (sets / self.name).rglob("*") if p.suffix.lower() in IMAGE_SUFFIXES]
        beside = {image.with_suffix(""): image for image in images}
        by_name = {image.stem: image for image in images}
        stems = [image.stem for image in images]
        pairs: dict[Path, Path] = {}
        for transcript in self.transcripts(sets):
            if image := beside.get(transcript.with_suffix("")):
                pairs[image] = transcript
            elif stems.count(transcript.stem) == 1:
                pairs.setdefault(by_name[transcript.stem], transcript)
        return sorted(pairs.items())


def listed_sources() -> list[Source]:
    listing = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
    return [Source(**entry) for entry in listing["set"]]


def sources_in(sets: Path) -> list[Source]:
    """Every folder in `sets`. One that is not listed gets the default settings."""
    listed = {source.name: source for source in listed_sources()}
    folders = sorted(path.name for path in sets.iterdir() if path.is_dir())
    return [listed.get(name, Source(name)) for name in folders]


def _matches(path: Path, patterns: list[str]) -> bool:
    return any(fnmatch(path.as_posix(), pattern) for pattern in patterns)
