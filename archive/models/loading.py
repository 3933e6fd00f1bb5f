from collections.abc import Collection
from typing import Any, Self

from django.db import models


class QuicklyLoaded(models.Model):
    """For rows that come by the hundred. Loading one skips `__init__`, and so its signals."""

    class Meta:
        abstract = True

    @classmethod
    def from_db(
        cls, db: str | None, field_names: Collection[str], values: Collection[Any], **_: Any
    ) -> Self:
        row, state = cls.__new__(cls), models.base.ModelState()
        state.db, state.adding = db, False
        vars(row).update(zip(field_names, values, strict=True), _state=state)
        return row
