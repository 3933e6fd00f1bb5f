"""Growing a collection by copying its first batch inside the database, with other surnames."""

import random
from collections.abc import Iterator
from contextlib import contextmanager

from django.apps import apps
from django.core.management.color import no_style
from django.db import connection, models, transaction

from archive.models import Batch, Page, Task, Term, Value
from archive.search.indexing import _terms
from benchmarks.interfaces.seed import names

POOL = 200_003  # draws of a surname
TEXTS = ("written", "standard")
Table = type[models.Model]


class Copier:
    """Make it while the database holds one batch, and nothing else that belongs to a batch."""

    def __init__(self) -> None:
        self.tables = _belonging_to_a_batch()
        self.strides = {
            table: table._base_manager.aggregate(last=models.Max("pk", default=0))["last"]
            for table in self.tables
        }
        self.copies = 0
        self._draw_surnames()

    def grow_to(self, batches: int) -> None:
        with _unchecked(), transaction.atomic(), connection.cursor() as cursor:
            for table in self.tables:
                if self.strides[table]:
                    with _unindexed(table):
                        for copy in range(self.copies + 1, batches):
                            cursor.execute(self._insert(table, copy))
            for statement in connection.ops.sequence_reset_sql(no_style(), self.tables):
                cursor.execute(statement)
        self.copies = batches - 1

    def _insert(self, table: Table, copy: int) -> str:
        fields = [f for f in table._meta.concrete_fields if not f.generated]
        columns = ", ".join(connection.ops.quote_name(field.column) for field in fields)
        values = ", ".join(self._value(field, copy) for field in fields)
        link = {"written": "s.name = t.written", "term": "s.term = t.term_id"}
        joins = "".join(
            f" LEFT JOIN slots s ON {link[field.name]}"
            f" LEFT JOIN pool p ON p.n = (s.n + {copy * self.slots}) % {POOL}"
            for field in fields
            if field.name in link
        )
        name, key = table._meta.db_table, table._meta.pk.column
        return (
            f"INSERT INTO {name} ({columns}) SELECT {values} FROM {name} t{joins}"
            f" WHERE t.{key} <= {self.strides[table]} ORDER BY t.{key}"
        )

    def _value(self, field: models.Field, copy: int) -> str:
        own = f"t.{connection.ops.quote_name(field.column)}"
        keyed = field
        while keyed.is_relation:
            keyed = keyed.target_field
        if keyed.primary_key and keyed.model in self.strides:
            return f"{own} + {copy * self.strides[keyed.model]}"
        if field.name in TEXTS:
            return f"COALESCE(p.name, {own})"
        if field.related_model is Term:
            return f"COALESCE(p.term, {own})"
        if isinstance(field, models.UUIDField):
            sqlite = connection.vendor == "sqlite"
            return "lower(hex(randomblob(16)))" if sqlite else "gen_random_uuid()"
        if (field.model, field.name) == (Task, "priority"):
            return f"{own} + {copy * self.strides[Page]}"
        return f"{own} || ' {copy}'" if (field.model, field.name) == (Batch, "title") else own

    def _draw_surnames(self) -> None:
        surnames = Value.objects.filter(field__key="surname", content="text")
        own = sorted(set(surnames.values_list("written", flat=True)))
        drawn, self.slots = names("surname", POOL, random.Random(0)), len(own)
        texts = sorted({name.lower() for name in own + drawn})
        terms: dict[str, int] = {}
        for start in range(0, len(texts), 5000):
            terms |= _terms(set(texts[start : start + 5000]))
        with transaction.atomic(), connection.cursor() as cursor:
            for table, rows in {"slots": own, "pool": drawn}.items():
                cursor.execute(
                    f"CREATE TEMP TABLE {table} (n integer PRIMARY KEY, name text, term bigint)"
                )
                cursor.executemany(
                    f"INSERT INTO {table} VALUES (%s, %s, %s)",
                    [(n, name, terms[name.lower()]) for n, name in enumerate(rows)],
                )
            for column in ("name", "term"):
                cursor.execute(f"CREATE INDEX slots_{column} ON slots ({column})")
            for table in ("slots", "pool"):
                cursor.execute(f"ANALYZE {table}")


def _belonging_to_a_batch() -> list[Table]:
    found: list[Table] = [Batch]
    for owner in found:
        found += [
            table
            for table in apps.get_models(include_auto_created=True)
            if table not in found
            and any(f.related_model is owner and not f.null for f in table._meta.concrete_fields)
        ]
    return found


@contextmanager
def _unchecked() -> Iterator[None]:
    """Copies of rows whose links hold need no checking."""
    if connection.vendor == "sqlite":
        connection.cursor().executescript("PRAGMA journal_mode=OFF; PRAGMA cache_size=-500000")
        with connection.constraint_checks_disabled():
            yield
        connection.cursor().executescript("PRAGMA journal_mode=WAL; PRAGMA cache_size=-2000")
    else:
        connection.cursor().execute("SET session_replication_role = replica")
        yield
        connection.cursor().execute("RESET session_replication_role")
        connection.cursor().execute("VACUUM ANALYZE")  # as the server would by itself, in time
        connection.cursor().execute("CHECKPOINT")  # or the copies are still being written out


@contextmanager
def _unindexed(table: Table) -> Iterator[None]:
    """An index is built far faster than it is kept up."""
    listing = {
        "sqlite": "SELECT name, sql FROM sqlite_master WHERE tbl_name = %s AND type = 'index'",
        "postgresql": "SELECT indexname, indexdef FROM pg_indexes WHERE tablename = %s",
    }
    with connection.cursor() as cursor:
        cursor.execute(listing[connection.vendor], [table._meta.db_table])
        indexes = [each for each in cursor.fetchall() if (each[1] or "").startswith("CREATE INDEX")]
        for name, _statement in indexes:
            cursor.execute(f'DROP INDEX "{name}"')
        yield
        for _name, statement in indexes:
            cursor.execute(statement)
