"""A table's heading is written once on the page, so every row's copy of it holds the same value."""

from collections.abc import Sequence

from archive.models import Answer, Task, Value

SHARED = ("content", "written", "standard", "basis", "answer_id", "error", "drawn")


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
