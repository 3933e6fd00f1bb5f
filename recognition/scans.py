"""Find the pages in files and folders, and give them their names and order."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path, PurePath
from typing import Any

from natsort import natsort_keygen, ns

from recognition.errors import InputError
from recognition.images import count_pages

_LITTER = {
    "$recycle.bin",
    "@eadir",
    "__macosx",
    "desktop.ini",
    "ehthumbs.db",
    "icon\r",
    "picasa.ini",
    "system volume information",
    "thumbs.db",
}
_EXTENSION = re.compile(r"(?<=[^/])\.[A-Za-z][A-Za-z0-9]{1,3}\Z")  # `folio.012` has none
_natural = natsort_keygen(alg=ns.IGNORECASE)


@dataclass(frozen=True)
class Scan:
    name: str
    path: Path
    frame: int = 0  # which page of the file, from 0
    unpacked: Path | None = None  # a copy of it, where `path` leads into a ZIP

    @property
    def file(self) -> Path:
        return self.unpacked or self.path


@dataclass(frozen=True)
class BadFile:
    path: Path
    reason: str


def is_litter(name: str) -> bool:
    """Whether a relative path is, or lies in, something hidden or left by an operating system."""
    parts = [part for part in re.split(r"[/\\]", name.casefold()) if part not in (".", "..")]
    return any(part.startswith(".") or part in _LITTER for part in parts)


def page_name(relative_path: str | PurePath, frame: int = 0, frames: int = 1) -> str:
    """The path less its extension, plus `-0001` for frame 0 of a many-page file."""
    path = PurePath(relative_path).as_posix().encode(errors="replace").decode()
    name = unicodedata.normalize("NFC", _EXTENSION.sub("", path))  # macOS decomposes accents
    return f"{name}-{frame + 1:04}" if frames > 1 else name


def natural_key(name: str) -> tuple[Any, ...]:
    """Sorts 1r, 1v, 2r, 10r, and keeps a folder's pages together."""
    return tuple((_natural(part), part) for part in name.split("/"))


def find_scans(paths: Iterable[Path]) -> tuple[list[Scan], list[BadFile]]:
    """The pages in natural order, and the files that hold none. A clash of names is an error."""
    scans: dict[str, Scan] = {}
    bad: list[BadFile] = []
    for path in paths:
        files = list(_files(path, bad))
        if not files and path.is_dir():
            bad.append(BadFile(path, "the folder holds no files"))
        for file in files:
            try:
                pages = _pages(file, file.relative_to(path.parent if file == path else path))
            except InputError as error:
                bad.append(BadFile(file, str(error)))
                continue
            for scan in pages:
                _add(scan, scans)
    return sorted(scans.values(), key=lambda scan: natural_key(scan.name)), bad


def _files(path: Path, bad: list[BadFile], above: tuple[Path, ...] = ()) -> Iterator[Path]:
    try:
        if not path.is_dir():
            if not is_litter(path.name):
                yield path
        elif (real := path.resolve()) not in above:  # a link may lead back up
            for name in sorted((entry.name for entry in path.iterdir()), key=natural_key):
                if not is_litter(name):
                    yield from _files(path / name, bad, (*above, real))
    except OSError as error:
        bad.append(BadFile(path, f"it cannot be opened: {error.strerror}"))


def _pages(file: Path, relative: Path) -> list[Scan]:
    if not file.is_file():
        raise InputError("it is not a plain file" if file.exists() else "it does not exist")
    frames = count_pages(file)
    return [Scan(page_name(relative, frame, frames), file, frame) for frame in range(frames)]


def _add(scan: Scan, scans: dict[str, Scan]) -> None:
    # Names that differ only in case would share one output file on Windows and macOS.
    first = scans.setdefault(scan.name.casefold(), scan)
    if first is not scan and not first.path.samefile(scan.path):
        raise InputError(
            f"{first.path} and {scan.path} would both be the page `{scan.name}`:"
            " rename one, or give a folder that holds both under different paths"
        )
