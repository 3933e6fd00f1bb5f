"""Which fields are put to people, and in what order."""

from archive.models import Basis, Page, Task, Value
from recognition.record_templates import NAME_TYPES

ASKED_FIRST = (*NAME_TYPES, "place")


def route(page: Page) -> None:
    """Leave exactly one open task on each doubted field that is in use, and one on a heading."""
    types = {field.id: field.type for field in page.definition.enabled_fields}
    doubted = Value.objects.filter(
        field__record__page=page,
        field__record__removed=False,
        field__key__in=types,
        basis=Basis.DOUBTED,
    )
    open_tasks = Task.objects.filter(field__record__page=page, state=Task.State.OPEN)
    open_tasks.exclude(field__in=doubted.values("field")).update(state=Task.State.WITHDRAWN)
    # A heading is asked in one row only: the one that has its task, or else the first.
    asked = open_tasks.values_list("field__key", flat=True)
    heading = page.definition.heading_ids
    unasked = doubted.exclude(field__in=open_tasks.values("field")).exclude(
        field__key__in=heading.intersection(asked.filter(field__key__in=heading))
    )
    wanted: dict[str | int, Value] = {}
    for value in unasked.select_related("field", "reading").order_by("pk"):
        wanted.setdefault(value.field.key if value.field.key in heading else value.pk, value)
    Task.objects.bulk_create(
        Task(
            collection_id=page.batch.collection_id,
            field=value.field,
            priority=value.confidence + (0 if types[value.field.key] in ASKED_FIRST else 2),
        )
        for value in wanted.values()
    )
