from typing import Any

from django.db import connection
from django.db.models import QuerySet


def tuples(rows: QuerySet[Any], *columns: Any) -> list[tuple[Any, ...]]:
    """As the database gives them: Django's conversions would take longer than the query."""
    with connection.cursor() as cursor:
        cursor.execute(*rows.values_list(*columns).query.sql_with_params())
        return list(cursor.fetchall())
