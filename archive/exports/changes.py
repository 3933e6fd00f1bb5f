"""Telling whether a batch has changed since a release, without reading its values."""

import hashlib

from django.db.models import Max

from archive.exports.selection import Selection
from archive.models import Batch, Record, RowChange
from archive.review import tallies
from archive.review.tallies import Of

_BATCH = ("title", "archive", "call_number", "place", "first_year", "last_year")
_PAGE = ("pk", "name", "folio", "read_at", "version", "holds_no_records", "withdrawn")


def mark_of(batch: Batch) -> str:
    """A value changes only by a new answer or reading, or by how it is settled."""
    selection = Selection.of_batch(batch)
    counts = tallies.by_batch(selection.batches, [Of.ROWS, Of.BASIS, Of.ANSWERS, Of.AUTHORS])
    withdrawn = Record.objects.filter(page__batch=batch, withdrawn=True).order_by("pk")
    facts = [
        list(selection.batches.values_list(*_BATCH)),
        list(batch.pages.order_by("position", "pk").values_list(*_PAGE)),
        [template.current.pk for template in selection.templates],
        sorted((subject, sorted(own.items())) for (_batch, subject), own in counts.items()),
        RowChange.objects.filter(record__page__batch=batch).aggregate(Max("pk")),
        list(withdrawn.values_list("pk")),
    ]
    return hashlib.sha256(repr(facts).encode()).hexdigest()
