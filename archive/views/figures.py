"""Template filters for counts and shares: `{% load figures %}`."""

from django import template

from archive.dashboard import audited, numbers
from archive.models import Collection
from archive.review.notes import open_notes

register = template.Library()
register.filter(numbers.figure)
register.filter(numbers.percent)
register.filter(audited.is_enough)


@register.filter
def open_note_count(collection: Collection) -> int:
    return open_notes(collection).count()
