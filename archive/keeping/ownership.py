"""Which rows belong to a batch or a collection, by the models' keys: a new table needs no code."""

from collections.abc import Iterator
from typing import Any

from django.apps import apps
from django.db.models import SET_NULL, ForeignKey, Model, QuerySet

from archive.models import Batch, Collection, Deletion


def owning_keys(model: type[Model]) -> list["ForeignKey[Any]"]:
    """A row cannot outlive what these keys name."""
    keys = [field for field in model._meta.concrete_fields if isinstance(field, ForeignKey)]
    return [key for key in keys if key.remote_field.on_delete is not SET_NULL]


def _paths(
    model: type[Model], owner: type[Model], passed: tuple[type[Model], ...] = ()
) -> Iterator[list["ForeignKey[Any]"]]:
    for key in owning_keys(model):
        parent = key.remote_field.model
        if parent is owner:
            yield [key]
        elif parent not in (model, *passed):
            yield from ([key, *rest] for rest in _paths(parent, owner, (model, *passed)))


def owned_by(owner: Batch | Collection) -> Iterator[QuerySet[Any]]:
    """Its rows in each table, by the shortest path of keys that every row has."""
    for model in apps.get_models():
        if model is not Deletion and (paths := list(_paths(model, type(owner)))):
            path = min(paths, key=lambda keys: (any(key.null for key in keys), len(keys)))
            yield model._base_manager.filter(**{"__".join(key.name for key in path): owner})
