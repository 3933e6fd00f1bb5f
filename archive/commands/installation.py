"""What the commands that work on an installation share."""

import os
import sqlite3
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Any

import click
from filelock import FileLock, Timeout
from tqdm import tqdm

from archive import DATABASE, DEFAULT_DATA
from archive.commands.progress import refresh_interval
from archive.data_folder import secret_key

data_option = click.option(
    "--data",
    type=click.Path(file_okay=False, resolve_path=True, path_type=Path),
    default=DEFAULT_DATA,
    envvar="KINSCRIBE_DATA",
    show_default=True,
    help="The folder for the database and the scans.",
)


def load_django(data: Path) -> None:
    """The settings are read from the environment, here and in any worker that is started."""
    os.environ["DJANGO_SETTINGS_MODULE"] = "archive.settings"
    os.environ["KINSCRIBE_DATA"] = str(data)

    import django

    django.setup()


def open_installation(data: Path) -> None:
    """A mistyped folder must not pass for an empty installation."""
    if not os.environ.get("KINSCRIBE_DATABASE_URL") and not (data / DATABASE).is_file():
        raise click.ClickException(f"There is no Kinscribe data in {data}. Name it with --data.")
    load_django(data)


def lock(data: Path) -> AbstractContextManager[object]:
    try:
        secret_key(data)
        return FileLock(data / "serve.lock").acquire(timeout=0)
    except Timeout as error:
        raise click.ClickException(f"Kinscribe is already running on {data}") from error
    except OSError as error:
        raise click.ClickException(f"Cannot keep data in {data}: {error.strerror}") from error


def counting_files() -> "tqdm[Any]":
    return tqdm(unit=" files", mininterval=refresh_interval(), delay=1)


@contextmanager
def explained(outcome: str) -> Iterator[None]:
    """A full disk or a server that is down is no bug, and needs no traceback."""
    try:
        yield
    except _troubles() as error:
        raise click.ClickException(f"{outcome}: {error}") from error


def _troubles() -> tuple[type[Exception], ...]:
    from django.db import OperationalError

    kinds: list[type[Exception]] = [OSError, OperationalError, sqlite3.OperationalError]
    if bucket := sys.modules.get("botocore.exceptions"):  # it is an optional library
        kinds += [bucket.BotoCoreError, bucket.ClientError]
    return tuple(kinds)
