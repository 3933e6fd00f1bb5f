"""Emptying the bin: children before parents, a few rows at a time, so it can stop at any point."""

import logging
import shutil
from collections.abc import Iterator
from typing import Any

from django.apps import apps
from django.core.files.storage import default_storage
from django.db.models import DO_NOTHING, FileField, Model, QuerySet
from django.utils import timezone

from archive.keeping.ownership import owning_keys
from archive.models import Collection, Deletion, LearntModel
from archive.models.deletions import KEPT_FOR

AT_ONCE = 500

logger = logging.getLogger(__name__)


def sweep() -> None:
    """Oldest first: a batch goes before the collection whose templates it still uses."""
    due = Deletion.objects.filter(created_at__lte=timezone.now() - KEPT_FOR)
    for pk, hidden in due.order_by("pk").values_list("pk", "hidden"):
        if due.filter(pk=pk).update(purging=True):
            for learnt in LearntModel.objects.filter(collection=hidden):
                shutil.rmtree(learnt.folder, ignore_errors=True)
            _purge(Collection._base_manager.filter(pk=hidden))
            logger.info("Deletion %s is purged", pk)


def _purge(rows: QuerySet[Any]) -> None:
    model = rows.model
    files = [field.name for field in model._meta.concrete_fields if isinstance(field, FileField)]
    while some := list(rows.order_by().values_list("pk", *files)[:AT_ONCE]):
        pks = [row[0] for row in some]
        for children in _children(model, pks):
            _purge(children)
        for name in (name for row in some for name in row[1:] if name):
            default_storage.delete(name)
        model._base_manager.filter(pk__in=pks).only("pk").delete()


def _children(model: type[Model], pks: list[Any]) -> Iterator[QuerySet[Any]]:
    """The deletion itself goes with the last row, so that a purge that was cut short goes on."""
    for child in apps.get_models(include_auto_created=True):
        for key in owning_keys(child) if child is not Deletion else []:
            if key.remote_field.model is model and key.remote_field.on_delete is not DO_NOTHING:
                yield child._base_manager.filter(**{f"{key.name}__in": pks})
