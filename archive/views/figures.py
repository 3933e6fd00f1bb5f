"""Template filters for counts and shares: `{% load figures %}`."""

from django import template

from archive.models import Collection
from archive.review import audit, numbers
from archive.review.notes import open_notes

register = template.Library()
register.filter(numbers.figure)
register.filter(numbers.percent)
register.filter(audit.is_enough)


@register.filter
def open_note_count(collection: Collection) -> int:
    return open_notes(collection).count()
