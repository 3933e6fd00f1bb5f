"""Find the pages in files and folders, and give them their names and order."""

import filecmp
import functools
import hashlib
import os
import shutil
import tempfile
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from recognition import zips
from recognition.errors import InputError
from recognition.file_names import folder_for, is_litter, natural_key, page_name
from recognition.images import count_pages
from recognition.language import gettext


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


def find_scans(paths: Iterable[Path]) -> tuple[list[Scan], list[BadFile]]:
    """The pages in natural order, and the files that hold none. A clash of names is an error."""
    scans: dict[str, Scan] = {}
    bad: list[BadFile] = []
    for path in paths:
        files = list(files_in(path, bad))
        if not files and path.is_dir():
            bad.append(BadFile(path, "the folder holds no files"))
        for file in files:
            for scan in _pages(file, None if file == path else path, bad):
                _add(scan, scans)
    return sorted(scans.values(), key=lambda scan: natural_key(scan.name)), bad


def copies(scans: Iterable[Scan]) -> Iterator[tuple[Path, Path]]:
    """Pairs of a file and a later one that repeats it. Most differ in their size or middle."""
    alike: dict[tuple[int, bytes], list[Scan]] = defaultdict(list)
    for scan in (scan for scan in scans if not scan.frame):
        with scan.file.open("rb") as file:
            size = file.seek(0, os.SEEK_END)
            file.seek(size // 2)
            earlier = alike[size, hashlib.sha256(file.read(1 << 16)).digest()]
        if first := next((e for e in earlier if filecmp.cmp(e.file, scan.file, False)), None):
            yield first.path, scan.path
        else:
            earlier.append(scan)


def files_in(
    path: Path, bad: list[BadFile], fence: Path | None = None, above: tuple[Path, ...] = ()
) -> Iterator[Path]:
    """In natural order, less the litter. Links are followed, but not out of the `fence`."""
    try:
        real = Path(os.path.realpath(path))
        if fence and not real.is_relative_to(fence):
            bad.append(BadFile(path, "it is a link that leads out of the folder"))
        elif path.is_dir():
            if real not in above:  # a link may lead back up
                for name in sorted((entry.name for entry in path.iterdir()), key=natural_key):
                    if not is_litter(name):
                        yield from files_in(path / name, bad, fence, (*above, real))
        elif not is_litter(path.name):
            yield path
    except OSError as error:
        bad.append(BadFile(path, f"it cannot be opened: {error.strerror}"))


def open_plain(file: Path) -> BinaryIO:
    try:
        if not file.is_file():
            raise InputError(
                gettext("it is not a plain file") if file.exists() else gettext("it does not exist")
            )
        return file.open("rb")
    except OSError as error:
        raise InputError(
            gettext("it cannot be opened: {why}").format(why=error.strerror)
        ) from error


def _pages(file: Path, folder: Path | None, bad: list[BadFile]) -> list[Scan]:
    name = file.relative_to(folder or file.parent).as_posix()
    try:
        with open_plain(file) as stream:
            if not zips.is_zip(stream):
                return _frames(name, file, count_pages(stream))
            scans = list(_zipped(stream, file, folder_for(name, bool(folder)), bad))
        if not scans:
            raise InputError(gettext(zips.NO_SCANS))
    except InputError as error:
        bad.append(BadFile(file, str(error)))
        return []
    return scans


def _frames(name: str, path: Path, frames: int, unpacked: Path | None = None) -> list[Scan]:
    return [Scan(page_name(name, n, frames), path, n, unpacked) for n in range(frames)]


def _zipped(stream: BinaryIO, path: Path, folder: str, bad: list[BadFile]) -> Iterator[Scan]:
    for member in zips.members(stream):
        try:
            frames = count_pages(member.content())
        except InputError as error:
            bad.append(BadFile(path / member.name, str(error)))
            continue
        with tempfile.NamedTemporaryFile(dir=_scratch().name, delete=False) as copy:
            shutil.copyfileobj(member.content(), copy)
        yield from _frames(folder + member.name, path / member.name, frames, Path(copy.name))


@functools.cache
def _scratch() -> "tempfile.TemporaryDirectory[str]":
    """Holds what was unpacked until the program ends."""
    return tempfile.TemporaryDirectory(prefix="kinscribe-", ignore_cleanup_errors=True)


def _add(scan: Scan, scans: dict[str, Scan]) -> None:
    # Names that differ only in case would share one output file on Windows and macOS.
    first = scans.setdefault(scan.name.casefold(), scan)
    if first is not scan and not _one_file(first, scan):
        raise InputError(
            gettext(
                "{path} and {other} would both be the page `{name}`: rename one, or "
                "give a folder that holds both under different paths"
            ).format(path=first.path, other=scan.path, name=scan.name)
        )


def _one_file(one: Scan, other: Scan) -> bool:
    """A ZIP may hold two members of one name."""
    if one.unpacked or other.unpacked:
        return one.path == other.path and filecmp.cmp(one.file, other.file, shallow=False)
    return one.path.samefile(other.path)
