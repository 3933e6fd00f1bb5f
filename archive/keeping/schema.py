"""How far the database has been migrated, which may be less far than this code, or further."""

from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.db.models import FileField

from recognition.errors import InputError

Step = tuple[str, str]  # an app and one of its migrations


def latest_steps() -> list[Step]:
    """The applied migrations that no other applied one follows."""
    loader = MigrationLoader(connection)
    applied = set(loader.applied_migrations)
    known = set(loader.disk_migrations)
    known |= {step for each in loader.disk_migrations.values() for step in each.replaces}
    if later := sorted(name for app, name in applied - known if app == "archive"):
        raise InputError(
            f"This data was made by a later Kinscribe (migration {later[-1]}). Upgrade to use it."
        )
    nodes = loader.graph.node_map
    return sorted(
        step
        for step in applied & set(nodes)
        if not any(child.key in applied for child in nodes[step].children)
    )


def file_columns(steps: list[Step]) -> list[tuple[str, str]]:
    """The tables and columns that named stored files when the schema stood there."""
    models = MigrationLoader(None).project_state(steps).apps.get_models()
    return [
        (model._meta.db_table, str(field.column))
        for model in models
        for field in model._meta.local_fields
        if isinstance(field, FileField)
    ]
