"""A backup's file: a plain tar, written and read as a stream. docs/backups.md lists its parts."""

import hashlib
import io
import re
import shutil
import tarfile
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.metadata import version
from itertools import zip_longest
from pathlib import Path, PureWindowsPath
from typing import IO

import msgspec
from django.utils import timezone

from recognition.errors import InputError

FORMAT = 1
MANIFEST = "kinscribe-backup.json"  # comes first
CHECKSUMS = "SHA256SUMS"  # comes last
DATABASE = "database.sqlite3"
SECRET_KEY = "secret-key"
FILES = "files/"
CHUNK = 1024**2


class Manifest(msgspec.Struct):
    """All that every format will have in common."""

    format: int


class _Hashing:
    """Passes a file's bytes on, and keeps their digest."""

    def __init__(self, file: IO[bytes]) -> None:
        self.file, self.digest = file, hashlib.sha256()

    def read(self, size: int = -1, /) -> bytes:
        data = self.file.read(size)
        self.digest.update(data)
        return data

    def line(self, name: str) -> bytes:
        return f"{self.digest.hexdigest()}  {name}\n".encode(errors="replace")


class Writer:
    def __init__(self, tar: tarfile.TarFile, checksums: IO[bytes]) -> None:
        self.tar, self.checksums = tar, checksums

    def add(self, name: str, file: IO[bytes]) -> None:
        self.checksums.write(self.add_unlisted(name, file))

    def add_unlisted(self, name: str, file: IO[bytes]) -> bytes:
        member = tarfile.TarInfo(name)
        member.size, member.mode, member.mtime = file.seek(0, io.SEEK_END), 0o600, int(time.time())
        file.seek(0)
        self.tar.addfile(member, hashing := _Hashing(file))
        self.tar.members.clear()  # type: ignore[attr-defined]  # or it grows with every file
        return hashing.line(name)


@contextmanager
def writing(path: Path) -> Iterator[Writer]:
    about = {"format": FORMAT, "kinscribe": version("kinscribe"), "made_at": timezone.now()}
    path.touch(mode=0o600)
    with tarfile.open(path, "w") as tar, tempfile.TemporaryFile(dir=path.parent) as checksums:
        writer = Writer(tar, checksums)
        writer.add(MANIFEST, io.BytesIO(msgspec.json.encode(about)))
        yield writer
        writer.add_unlisted(CHECKSUMS, checksums)


def may_replace(path: Path) -> bool:
    """An empty file or an earlier backup. A tar begins with its first member's name."""
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(len(MANIFEST)) in (b"", MANIFEST.encode())


def is_plain(name: str) -> bool:
    """Whether a stored file's name stays inside the storage, on any system."""
    odd = re.search(r"[\\\x00-\x1f]", name) or PureWindowsPath(name).drive
    return not odd and not {"", ".", ".."} & set(name.split("/"))


def members(path: Path) -> Iterator[tuple[str, IO[bytes]]]:
    """Nothing is ever extracted by its own name."""
    try:
        with tarfile.open(path, "r:") as tar:
            while member := tar.next():
                tar.members.clear()  # type: ignore[attr-defined]
                file = tar.extractfile(member) if member.isfile() else None
                if file is None or member.issparse():
                    raise InputError(f"{path} holds {member.name!r}, which is not a plain file")
                yield member.name, file
    except tarfile.TarError as error:
        raise InputError(f"{path} is not a whole Kinscribe backup: {error}") from error


def check(path: Path, folder: Path) -> None:
    """Read all of it, and leave its database and its key in `folder`."""
    with tempfile.TemporaryFile(dir=folder) as found:
        parts = members(path)
        found.write(_check_manifest(path, *next(parts, ("", io.BytesIO()))))
        try:
            for name, file in parts:
                if name == CHECKSUMS:
                    _compare(path, found, file)
                    break
                found.write(_take(path, name, file, folder))
            else:
                raise InputError(f"{path} is not a whole Kinscribe backup: it was cut short")
        except tarfile.TarError as error:
            raise InputError(f"{path} is not a whole Kinscribe backup: {error}") from error
        if next(parts, None) or not all((folder / n).exists() for n in (DATABASE, SECRET_KEY)):
            raise InputError(f"{path} does not have the parts of a Kinscribe backup")


def _check_manifest(path: Path, name: str, file: IO[bytes]) -> bytes:
    hashing = _Hashing(file)
    try:
        found = msgspec.json.decode(hashing.read(CHUNK) if name == MANIFEST else b"", type=Manifest)
    except (msgspec.DecodeError, tarfile.TarError) as error:
        raise InputError(f"{path} is not a Kinscribe backup") from error
    if found.format > FORMAT:
        raise InputError(
            f"{path} was made by a later Kinscribe (backup format {found.format}). "
            "Upgrade to restore it."
        )
    return hashing.line(name)


def _take(path: Path, name: str, file: IO[bytes], folder: Path) -> bytes:
    hashing = _Hashing(file)
    if name in (DATABASE, SECRET_KEY):
        with (folder / name).open("wb") as kept:
            shutil.copyfileobj(hashing, kept, CHUNK)
    elif name.startswith(FILES) and is_plain(name.removeprefix(FILES)):
        while hashing.read(CHUNK):
            pass
    else:
        raise InputError(f"{path} holds {name!r}, which has no place in a Kinscribe backup")
    return hashing.line(name)


def _compare(path: Path, found: IO[bytes], listed: IO[bytes]) -> None:
    found.seek(0)
    for ours, theirs in zip_longest(found, listed, fillvalue=b""):
        if ours != theirs:
            name = (ours or theirs).decode(errors="replace").partition("  ")[2].strip()
            raise InputError(f"{path} is damaged: {name} does not match its checksum")
