"""A table's heading is written once on the page, so every row's copy of it holds the same value."""

from collections.abc import Sequence

from django.db.models import QuerySet

from archive.models import Answer, Field, Task, Value

SHARED = ("content", "written", "standard", "basis", "answer_id", "error", "drawn")


def copies_of(field: Field) -> QuerySet[Field]:
    """What was said of a heading may be on any row's copy. Any other field has only itself."""
    page = field.record.page
    if field.key in page.definition.heading_ids:
        return Field.objects.filter(record__page=page, key=field.key)
    return Field.objects.filter(pk=field.pk)


def representative(copies: Sequence[Value], answers: Sequence[Answer]) -> Value:
    """The one copy that is asked about. It keeps that part even if its row is removed."""
    asked = Task.objects.filter(field__in=[copy.pk for copy in copies], state=Task.State.OPEN)
    waiting, answered = set(asked.values_list("field", flat=True)), {a.field_id for a in answers}
    return min(
        copies,
        key=lambda copy: (
            not hasattr(copy.field, "sample"),
            copy.pk not in waiting,
            copy.pk not in answered,
            copy.field.record.removed,
            copy.field.record.unexplained,
            not copy.reading,
        ),
    )


def share_heading(source: Value, copies: Sequence[Value]) -> None:
    for copy in copies:
        if copy is not source:
            copy.ditto_of_id = copy.machine_right = None
            for name in SHARED:
                setattr(copy, name, getattr(source, name))
