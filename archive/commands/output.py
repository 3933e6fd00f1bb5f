"""Write a file so that it is either complete or not touched."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from recognition.errors import InputError


@contextmanager
def replacing(path: Path) -> Iterator[TextIO]:
    """UTF-8 text that takes the place of `path` only if the block ends well."""
    try:
        if path.exists() and not path.is_file():  # a pipe or a device must not be renamed over
            with path.open("w", encoding="utf-8", newline="") as file:
                yield file
        else:
            with _draft_of(path.resolve()) as file:
                yield file
    except OSError as error:
        raise InputError(f"{path} cannot be written: {error.strerror or error}") from error


@contextmanager
def _draft_of(path: Path) -> Iterator[TextIO]:
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".kinscribe-{secrets.token_hex(4)}{path.suffix}")
    try:
        with draft.open("x", encoding="utf-8", newline="") as file:
            if path.exists():
                draft.chmod(path.stat().st_mode)
            yield file
    except BaseException:
        draft.unlink(missing_ok=True)
        raise
    try:
        draft.replace(path)
    except OSError as error:  # on Windows, a spreadsheet that has the file open causes this
        raise InputError(
            f"{path} cannot be replaced ({error.strerror}); the new file is {draft}"
        ) from error
