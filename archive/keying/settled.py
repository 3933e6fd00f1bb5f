"""The text that a volunteer may be shown: what people settled, and nobody is being asked about."""

from django.db.models import Exists, F, OuterRef, QuerySet

from archive.accounts import embargo
from archive.models import BY_PEOPLE, Content, Membership, Task, Value


def being_asked() -> Exists:
    return Exists(Task.objects.filter(field=OuterRef("field"), state=Task.State.OPEN))


def settled_texts(member: Membership) -> QuerySet[Value]:
    values = Value.objects.filter(basis__in=BY_PEOPLE, content=Content.TEXT)
    values = values.filter(embargo.in_sight(member, "field__record__page", "field__record"))
    answered_here = values.filter(answer__field=F("field"))  # not a heading's other copies
    in_use = answered_here.filter(field__record__removed=False, suspect=False)
    return in_use.filter(~being_asked()).exclude(written__contains="?")
