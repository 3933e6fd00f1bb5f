"""The index as it stands at one moment, while people go on keying."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO

import msgspec
from django.db import connection, transaction
from msgspec.structs import replace

from archive.exports.export import Export
from archive.exports.index import IndexPage, IndexRecord
from archive.exports.reading import read_pages
from archive.exports.selection import Selection
from archive.exports.summary import summarise
from archive.jobs import watchdog


@contextmanager
def at_one_moment() -> Iterator[None]:
    """A transaction that only reads: it sees no later change, and holds up nobody."""
    if connection.in_atomic_block:
        yield
        return
    with _without_the_write_lock(), transaction.atomic():
        if connection.vendor == "postgresql":
            with connection.cursor() as cursor:
                cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
        yield


@contextmanager
def _without_the_write_lock() -> Iterator[None]:
    """On SQLite, transactions otherwise take it as they begin."""
    connection.ensure_connection()
    usual = getattr(connection, "transaction_mode", None)
    connection.transaction_mode = "DEFERRED"  # type: ignore[attr-defined]
    try:
        yield
    finally:
        connection.transaction_mode = usual  # type: ignore[attr-defined]


class Snapshot(Export):
    """It reads everything as it is made. The records wait in `spool`, an empty temporary file."""

    def __init__(self, selection: Selection, title: str, spool: IO[bytes]) -> None:
        super().__init__(selection)
        self.title, self.summary = title, summarise(selection, title)
        for template in self.templates:
            template.current = template.versions.latest("pk")
        self._spool = spool
        self._pages: list[tuple[IndexPage, int, int]] = []  # with its records' place and size
        for page in read_pages(selection):
            place, size = spool.tell(), spool.write(msgspec.msgpack.encode(page.records))
            self._pages.append((replace(page, records=()), place, size))
            watchdog.rewind()

    def _read(self, detail: bool) -> Iterator[IndexPage]:
        decoder = msgspec.msgpack.Decoder(tuple[IndexRecord, ...])
        for page, place, size in self._pages:
            self._spool.seek(place)
            yield replace(page, records=decoder.decode(self._spool.read(size)))
