"""The files in a ZIP, one at a time. A member's name is never used as a path on disk."""

import errno
import lzma
import re
import shutil
import struct
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import BinaryIO, cast

from recognition.errors import InputError
from recognition.file_names import folder_for, is_litter, natural_key
from recognition.language import gettext, gettext_noop

MAX_MEMBERS = 20_000  # these two count the ZIPs inside too
MAX_UNPACKED_BYTES = 50 * 1024**3
MAX_MEMBER_BYTES = 4 * 1024**3
MAX_GROWTH = 200  # times the ZIP's own size, once past the allowance
GROWTH_ALLOWANCE = 1024**3
MAX_DEPTH = 3
NO_SCANS = gettext_noop("it is a ZIP that holds no scans")

_DAMAGE = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, ValueError, struct.error)
_ENCRYPTED, _UTF8 = 0x1, 0x800  # flag bits
_UNICODE_PATH = 0x7075  # an extra field
_BYTES_AN_ENTRY = 1000  # with its name and its litter
_LONGEST_ENDING = 66_000
_OFFICE_PARTS = {"[Content_Types].xml", "META-INF/manifest.xml"}


@dataclass(frozen=True)
class Member:
    name: str
    file: BinaryIO | None = None  # open until the next member is asked for
    fault: str = ""

    def content(self) -> BinaryIO:
        if not self.file:
            raise InputError(self.fault)
        self.file.seek(0)
        return self.file


@dataclass
class _Allowance:
    members: int
    size: int

    def spend(self, entries: list[zipfile.ZipInfo]) -> None:
        """Sizes can be trusted: `zipfile` unpacks no more than a member declares."""
        size = sum(entry.file_size for entry in entries if entry.file_size <= MAX_MEMBER_BYTES)
        if len(entries) > self.members:
            raise _too_many()
        if size > self.size:
            raise InputError(
                gettext(
                    "it unpacks to {size:.1f} GB, over the limit of {limit:g} GB or "
                    "{growth} times its own size"
                ).format(size=size / 1024**3, limit=MAX_UNPACKED_BYTES / 1024**3, growth=MAX_GROWTH)
            )
        self.members -= len(entries)
        self.size -= size


def is_zip(file: BinaryIO) -> bool:
    file.seek(0)
    start = file.read(4)
    file.seek(0)
    return start in (b"PK\x03\x04", b"PK\x05\x06", b"PK\x07\x08")


def members(file: BinaryIO) -> Iterator[Member]:
    """In natural order, less the litter. A ZIP inside stands for a folder."""
    size = min(MAX_UNPACKED_BYTES, GROWTH_ALLOWANCE + MAX_GROWTH * file.seek(0, 2))
    return _walk(file, "", 1, _Allowance(MAX_MEMBERS, size))


def _walk(file: BinaryIO, folder: str, depth: int, allowance: _Allowance) -> Iterator[Member]:
    with _opened(file, depth) as archive:
        entries = _entries(archive)
        allowance.spend([entry for _name, entry in entries])
        for name, entry in entries:
            with tempfile.TemporaryFile() as scratch:
                copy = cast(BinaryIO, scratch)
                try:
                    _unpack(archive, entry, copy)
                    if is_zip(copy):
                        yield from _walk(
                            copy, folder_for(folder + name, True), depth + 1, allowance
                        )
                    else:
                        yield Member(folder + name, copy)
                except InputError as error:
                    yield Member(folder + name, fault=str(error))


def _opened(file: BinaryIO, depth: int) -> zipfile.ZipFile:
    if depth > MAX_DEPTH:
        raise InputError(
            gettext("it is a ZIP that lies deeper than the limit of {limit}").format(
                limit=MAX_DEPTH
            )
        )
    if _directory_bytes(file) > MAX_MEMBERS * _BYTES_AN_ENTRY:
        raise _too_many()
    try:
        return zipfile.ZipFile(file)
    except (*_DAMAGE, OSError, NotImplementedError) as error:
        raise InputError(gettext("it is a ZIP that is damaged or cut short")) from error


def _directory_bytes(file: BinaryIO) -> int:
    """`zipfile` would load a list of any length before its entries could be counted."""
    file.seek(max(0, file.seek(0, 2) - _LONGEST_ENDING))
    ending = file.read()
    end = ending.rfind(b"PK\x05\x06")
    large = ending[end - 20 : end - 16] == b"PK\x06\x07"  # a ZIP64 record comes before it
    size = ending[end - 36 : end - 28] if large else ending[end + 12 : end + 16]
    return int.from_bytes(size, "little") if end >= 0 else 0


def _too_many() -> InputError:
    return InputError(
        gettext("it holds more files than the limit of {limit:,}").format(limit=MAX_MEMBERS)
    )


def _entries(archive: zipfile.ZipFile) -> list[tuple[str, zipfile.ZipInfo]]:
    if _OFFICE_PARTS.intersection(archive.namelist()):
        raise InputError(gettext("it is an office document: save it as a PDF first"))
    files = (entry for entry in archive.infolist() if not entry.filename.endswith(("/", "\\")))
    named = [(name, entry) for entry in files if not is_litter(name := _name(entry))]
    if not named:
        raise InputError(gettext(NO_SCANS))
    return sorted(named, key=lambda pair: natural_key(pair[0]))


def _name(entry: zipfile.ZipInfo) -> str:
    """Unmarked names are UTF-8 from macOS and Linux, and in a code page from Windows."""
    name = entry.filename
    if not entry.flag_bits & _UTF8:
        with suppress(UnicodeError):  # newer Pythons have read the Unicode path already
            name = _unicode_path(entry.extra) or _decoded(name.encode("cp437"))
    parts = re.split(r"[/\\]", re.sub(r"\A[A-Za-z]:", "", name))
    return "/".join(part for part in parts if part not in ("", ".", "..")) or "unnamed"


def _unicode_path(extra: bytes) -> str:
    while len(extra) >= 4:
        kind, length = struct.unpack_from("<HH", extra)
        if kind == _UNICODE_PATH:
            return extra[9 : 4 + length].decode()
        extra = extra[4 + length :]
    return ""


def _decoded(name: bytes) -> str:
    with suppress(UnicodeDecodeError):
        return name.decode()
    readings = [name.decode(page, "replace") for page in ("cp850", "cp1252")]
    return max(readings, key=lambda text: sum(c.isalpha() + c.islower() for c in text))


def _unpack(archive: zipfile.ZipFile, entry: zipfile.ZipInfo, copy: BinaryIO) -> None:
    if entry.flag_bits & _ENCRYPTED:
        raise InputError(gettext("it is password-protected: zip it again without a password"))
    if entry.file_size > MAX_MEMBER_BYTES:
        raise InputError(
            gettext("it unpacks to more than the limit of {limit:g} GB").format(
                limit=MAX_MEMBER_BYTES / 1024**3
            )
        )
    try:
        with archive.open(entry) as packed:
            shutil.copyfileobj(packed, copy)
    except NotImplementedError as error:
        raise InputError(
            gettext("it is compressed in an unusual way: unpack it yourself")
        ) from error
    except (*_DAMAGE, OSError) as error:
        if getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT):
            raise
        raise InputError(gettext("it cannot be unpacked: {error}").format(error=error)) from error
