"""Queries that are compiled once. Django takes longer to build a small one than to run it.

The function that builds one is called once for each connection and set of keyword arguments. All
else that varies must be an id, a number, a text or a time, which it takes as a positional argument
and hands straight to Django.
"""

import functools
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from typing import Any, ParamSpec, TypeVar

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import BigIntegerField, QuerySet, Value
from django.db.models.sql import UpdateQuery
from django.db.transaction import TransactionManagementError

Row = TypeVar("Row")
Arguments = ParamSpec("Arguments")
Change = tuple[QuerySet[Any], Mapping[str, object]]  # the rows, and what `update` would be given


def prepared(build: Callable[Arguments, QuerySet[Any, Row]]) -> Callable[Arguments, list[Row]]:
    return _once(build, _Reading)


def prepared_update(build: Callable[Arguments, Change]) -> Callable[Arguments, int]:
    return _once(build, _Updating)


@contextmanager
def together() -> Iterator[None]:
    """The block's prepared reads run in order, with one wait for the server between them all.

    Their lists are empty until it ends. It must make no other kind of query.
    """
    own: Any = connections[DEFAULT_DB_ALIAS]
    own.ensure_connection()
    pipeline = own.connection.pipeline() if own.vendor == "postgresql" else nullcontext()
    unfetched: list[Callable[[], None]] = []
    own.unfetched = unfetched
    try:
        with own.wrap_database_errors, pipeline:
            yield
    finally:
        del own.unfetched
    for fetch in unfetched:
        fetch()


def first(rows: list[Row]) -> Row | None:
    return rows[0] if rows else None


def only(rows: list[Row], model: Any) -> Row:
    """As `get` would."""
    if not rows:
        raise model.DoesNotExist
    return rows[0]


def _once(build: Callable[..., Any], kind: type["_Reading | _Updating"]) -> Callable[..., Any]:
    @functools.wraps(build)
    def run(*arguments: object, **shape: object) -> Any:
        own = connections[DEFAULT_DB_ALIAS]  # each thread has one
        compiled, key = vars(own).setdefault("prepared", {}), (build, *shape.items())
        if key not in compiled:
            slots = map(_Slot, arguments, range(len(arguments)))
            compiled[key] = kind(build(*slots, **shape), own)
        return compiled[key].run(arguments)

    return run


class _Slot(Value):
    def __init__(self, example: object, place: int) -> None:
        super().__init__(example, BigIntegerField() if type(example) is int else None)
        self.place = place

    def as_sql(self, compiler: Any, connection: Any) -> Any:
        return "%s", [self]


class _Statement:
    def __init__(self, compiler: Any) -> None:
        self.connection = compiler.connection
        self.sql, self.parameters = compiler.as_sql()

    def filled(self, arguments: Sequence[object]) -> list[object]:
        return [
            each.output_field.get_db_prep_value(arguments[each.place], self.connection)
            if isinstance(each, _Slot)
            else each
            for each in self.parameters
        ]


class _Reading(_Statement):
    """Its compiler has nothing left to do but convert the rows."""

    def __init__(self, queryset: Any, connection: Any) -> None:
        self.queryset, self.compiler = queryset, queryset.query.get_compiler(connection=connection)
        super().__init__(self.compiler)
        converters = self.compiler.get_converters([each[0] for each in self.compiler.select])
        self.compiler.get_converters = lambda _columns: converters
        queryset.query.get_compiler = lambda *_, **__: self.compiler

    def run(self, arguments: Sequence[object]) -> list[Any]:
        if self.queryset.query.select_for_update and not self.connection.in_atomic_block:
            raise TransactionManagementError("A lock outside a transaction would hold nothing.")
        if any(type(each) is int and each > BigIntegerField.MAX_BIGINT for each in arguments):
            return []  # no row has such an id, which an address may still hold
        rows: list[Any] = []
        cursor = self.connection.cursor()
        cursor.execute(self.sql, self.filled(arguments))

        def fetch() -> None:
            with cursor:
                self.compiler.execute_sql = lambda *_, **__: [cursor.fetchall()]
                rows.extend(self.queryset._iterable_class(self.queryset))

        if (unfetched := vars(self.connection).get("unfetched")) is None:
            fetch()
        else:
            unfetched.append(fetch)
        return rows


class _Updating(_Statement):
    def __init__(self, change: Change, connection: Any) -> None:
        query: Any = change[0].query.chain(UpdateQuery)
        query.add_update_values(change[1])
        super().__init__(query.get_compiler(connection=connection))

    def run(self, arguments: Sequence[object]) -> int:
        with self.connection.cursor() as cursor:
            cursor.execute(self.sql, self.filled(arguments))
            return int(cursor.rowcount)
