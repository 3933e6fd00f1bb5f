"""Queries that are compiled once. Django takes longer to build a small one than to run it."""

import copy
import functools
from collections.abc import Callable
from typing import Any, TypeVar, TypeVarTuple

from django.db import connection, connections
from django.db.models import QuerySet, Value
from django.db.transaction import TransactionManagementError

Row = TypeVar("Row")
Arguments = TypeVarTuple("Arguments")


def prepared(
    build: Callable[[*Arguments], QuerySet[Any, Row]],
) -> Callable[[*Arguments], list[Row]]:
    """`build` is called only once, so all that varies must be an id, a text or a time that it
    takes as an argument and hands straight to a lookup."""
    compiled: dict[str, _Compiled] = {}

    @functools.wraps(build)
    def rows(*arguments: *Arguments) -> list[Row]:
        if connection.vendor not in compiled:
            slots: Any = map(_Slot, arguments, range(len(arguments)))
            compiled[connection.vendor] = _Compiled(build(*slots))
        return list(compiled[connection.vendor].given(arguments))

    return rows


def only(rows: list[Row], model: Any) -> Row:
    """As `get` would."""
    if not rows:
        raise model.DoesNotExist
    return rows[0]


class _Slot(Value):
    def __init__(self, example: object, place: int) -> None:
        super().__init__(example)
        self.place = place

    def as_sql(self, compiler: Any, connection: Any) -> Any:
        return "%s", [self]


class _Compiled:
    def __init__(self, queryset: QuerySet[Any, Any]) -> None:
        self.queryset, self.compiler = queryset, queryset.query.get_compiler(queryset.db)
        self.sql, self.parameters = self.compiler.as_sql()

    def given(self, arguments: tuple[object, ...]) -> QuerySet[Any, Any]:
        """A copy for this thread, whose compiler has nothing left to do but fetch the rows."""
        own = connections[self.queryset.db]
        if self.queryset.query.select_for_update and not own.in_atomic_block:
            raise TransactionManagementError("A lock outside a transaction would hold nothing.")
        parameters = [
            each.output_field.get_db_prep_value(arguments[each.place], own)
            if isinstance(each, _Slot)
            else each
            for each in self.parameters
        ]
        compiler, queryset = copy.copy(self.compiler), self.queryset.all()
        vars(compiler).update(connection=own, as_sql=lambda: (self.sql, parameters))
        vars(queryset.query).update(get_compiler=lambda *_, **__: compiler)
        return queryset
