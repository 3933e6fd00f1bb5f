"""Telling a failure of the machinery from a failure of the page or request that met it."""

import errno
import sqlite3
import sys
from collections.abc import Iterator
from enum import Enum

from django.db import InterfaceError, OperationalError
from kombu.exceptions import OperationalError as BrokerError

FULL_DISK = (errno.ENOSPC, errno.EDQUOT)
SQLITE_TROUBLE = (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_CANTOPEN)
POSTGRES_FULL = "53100"
POSTGRES_TROUBLE = ("08", "40", "53", "57", "58")  # link, deadlock, resources, shutdown, system


class Outage(Enum):
    FULL = "a disk is full"
    DOWN = "the database, the broker or the storage is not answering"


def outage_behind(error: BaseException | None) -> Outage | None:
    return next(filter(None, map(_outage, _chain(error))), None)


def _chain(error: BaseException | None) -> Iterator[BaseException]:
    while error:
        yield error
        error = error.__cause__ or error.__context__


def _outage(error: BaseException) -> Outage | None:
    if isinstance(error, OSError) and error.errno in FULL_DISK:
        return Outage.FULL
    if isinstance(error, sqlite3.Error):
        return _of_sqlite(error)
    if isinstance(error, OperationalError) and not isinstance(error.__cause__, sqlite3.Error):
        return _of_postgres(error.__cause__)
    down = isinstance(error, InterfaceError | BrokerError) or _of_bucket(error)
    return Outage.DOWN if down else None


def _of_sqlite(error: sqlite3.Error) -> Outage | None:
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    if code == sqlite3.SQLITE_FULL:
        return Outage.FULL
    return Outage.DOWN if code in SQLITE_TROUBLE else None


def _of_postgres(cause: BaseException | None) -> Outage | None:
    state = getattr(cause, "sqlstate", None)  # none, if the server never answered
    if state == POSTGRES_FULL:
        return Outage.FULL
    return Outage.DOWN if not state or state.startswith(POSTGRES_TROUBLE) else None


def _of_bucket(error: BaseException) -> bool:
    if not (kinds := sys.modules.get("botocore.exceptions")):  # it is an optional library
        return False
    if isinstance(error, kinds.ClientError):
        return bool(error.response["ResponseMetadata"]["HTTPStatusCode"] >= 500)
    return isinstance(error, kinds.ConnectionError | kinds.HTTPClientError)
