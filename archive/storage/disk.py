"""Files in the data folder. One that has a name is whole, and survives a power cut."""

import os
import tempfile
import time
from contextlib import suppress
from pathlib import Path

from django.core.files import File
from django.core.files.storage import FileSystemStorage

from archive.storage.names import OwnNames

UNFINISHED = ".unfinished"
ABANDONED_SECONDS = 24 * 3600


class DiskStorage(OwnNames, FileSystemStorage):
    def _save(self, name: str, content: "File[bytes]") -> str:
        root, place = Path(self.location), Path(self.path(name))
        for folder in (root / UNFINISHED, place.parent):
            folder.mkdir(parents=True, exist_ok=True)
        handle, draft = tempfile.mkstemp(dir=root / UNFINISHED)
        try:
            with os.fdopen(handle, "wb") as file:
                for chunk in content.chunks():
                    file.write(chunk.encode() if isinstance(chunk, str) else chunk)
                file.flush()
                os.fsync(handle)
            Path(draft).replace(place)
        finally:
            Path(draft).unlink(missing_ok=True)
        for folder in place.relative_to(root).parents:
            _sync(root / folder)
        return place.relative_to(root).as_posix()

    def clear_unfinished(self) -> None:
        """What killed processes left half written."""
        for draft in Path(self.location, UNFINISHED).glob("*"):
            with suppress(FileNotFoundError):
                if draft.stat().st_mtime < time.time() - ABANDONED_SECONDS:
                    draft.unlink()


def _sync(folder: Path) -> None:
    if os.name == "posix":  # Windows cannot open a folder, and journals a rename anyway
        handle = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(handle)
        finally:
            os.close(handle)
