"""The index as it stands at one moment, while people go on keying."""

import pickle
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO

from django.db import connection, transaction

from archive.exports.export import Export
from archive.exports.index import IndexPage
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
    """It reads everything as it is made, into `spool`, which is a temporary file of our own."""

    def __init__(self, selection: Selection, title: str, spool: IO[bytes]) -> None:
        super().__init__(selection)
        self.title, self.summary = title, summarise(selection, title)
        for template in self.templates:
            template.current = template.versions.latest("pk")
        self._spool, self._places = spool, []
        for page in read_pages(selection):
            self._places.append(spool.tell())
            pickle.dump(page, spool)
            watchdog.rewind()

    def _read(self, detail: bool) -> Iterator[IndexPage]:
        for place in self._places:
            self._spool.seek(place)
            yield pickle.load(self._spool)
