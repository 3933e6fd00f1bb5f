"""`id__among=ids`: as `in`, but with one parameter. Hundreds would cost more than the query."""

import json
from collections.abc import Iterable
from typing import Any

from django.core.exceptions import EmptyResultSet
from django.db.models import ForeignObject, IntegerField, Lookup


@IntegerField.register_lookup
@ForeignObject.register_lookup
class Among(Lookup):
    lookup_name, prepare_rhs = "among", False

    def __init__(self, column: Any, ids: Iterable[int]) -> None:
        super().__init__(column, json.dumps(sorted(ids)))

    def as_sqlite(self, compiler: Any, connection: Any) -> Any:
        return self._with("IN (SELECT value FROM json_each(%s))", self.rhs, compiler, connection)

    def as_postgresql(self, compiler: Any, connection: Any) -> Any:
        return self._with("= ANY(%s::bigint[])", f"{{{self.rhs[1:-1]}}}", compiler, connection)

    def _with(self, test: str, ids: str, compiler: Any, connection: Any) -> Any:
        if self.rhs == "[]":
            raise EmptyResultSet
        column, parameters = self.process_lhs(compiler, connection)
        return f"{column} {test}", [*parameters, ids]
