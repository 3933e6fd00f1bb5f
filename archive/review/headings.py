"""A table's heading is written once on the page, so every row's copy of it holds the same value."""

from django.db.models import F

from archive.models import Basis, Page, Value

SHARED = ("content", "written", "standard", "basis", "reading_id", "answer_id")


def share_heading(page: Page) -> None:
    """The newest answer that stands in any row, or else the newest reading, goes to all."""
    values = Value.objects.filter(field__record__page=page)
    keys = page.definition.heading_ids
    for key in keys:
        copies = values.filter(field__key=key)
        source = copies.order_by(
            F("answer").desc(nulls_last=True),
            "field__record__removed",
            "field__record__unexplained",
            F("reading").desc(nulls_last=True),
        ).first()
        if source:
            shared = {name: getattr(source, name) for name in SHARED}
            copies.exclude(**shared).update(**shared, ditto_of=None)
    # A field that has left the heading for a column: only the row that was keyed is checked.
    borrowed = values.filter(answer__isnull=False).exclude(answer__field=F("field"))
    borrowed.exclude(field__key__in=keys).update(answer=None, basis=Basis.DOUBTED)
