"""What files are called, and the pages in them."""

import re
import unicodedata
from pathlib import PurePath
from typing import Any

from natsort import natsort_keygen, ns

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


def is_litter(name: str) -> bool:
    """Whether a relative path is, or lies in, something hidden or left by an operating system."""
    parts = [part for part in re.split(r"[/\\]", name.casefold()) if part not in (".", "..")]
    return any(part.startswith(".") or part in _LITTER for part in parts)


def page_name(relative_path: str | PurePath, frame: int = 0, frames: int = 1) -> str:
    """The path less its extension, plus `-0001` for frame 0 of a many-page file."""
    path = PurePath(relative_path).as_posix().encode(errors="replace").decode()
    name = unicodedata.normalize("NFC", _EXTENSION.sub("", path))  # macOS decomposes accents
    return f"{name}-{frame + 1:04}" if frames > 1 else name


def folder_for(zip_name: str, in_folder: bool) -> str:
    """What goes before the names of a ZIP's members. Among other files, it stands for a folder."""
    return f"{page_name(zip_name)}/" if in_folder else ""


def natural_key(name: str) -> tuple[Any, ...]:
    """Sorts 1r, 1v, 2r, 10r, and keeps a folder's pages together."""
    return tuple((_natural(part), part) for part in name.split("/"))
