"""What a person may learn from a search.

Keying and the audit are blind, so a volunteer learns nothing of a field that is still open: not
its text, and not whether a word matches it. That is decided from the values and tasks as they are
now, never from the index.
"""

from collections import defaultdict
from functools import cached_property

from django.db.models import Exists, F, OuterRef, Q, QuerySet

from archive.models import (
    CHECKED,
    UNSETTLED,
    Content,
    Posting,
    Role,
    Task,
    TemplateVersion,
    User,
    Value,
)


class Viewer:
    def __init__(self, user: User, collection_id: int | None = None) -> None:
        roles = dict(user.memberships.values_list("collection", "role"))
        self.collections = [pk for pk in roles if collection_id in (None, pk)]
        # The other roles have the editor, which shows every reading.
        self.blind_in = [pk for pk in self.collections if roles[pk] < Role.ARBITRATOR]

    def rough_postings(self) -> QuerySet[Posting]:
        """Quick to scan, but too many. Nothing may be shown on their word alone."""
        postings = Posting.objects.filter(collection__in=self.collections)
        if not self.blind_in:
            return postings
        return postings.exclude(collection__in=self.blind_in, value__basis__in=UNSETTLED)

    def postings(self) -> QuerySet[Posting]:
        """Those that hold now, and that may be searched. People's checks end the alternatives."""
        postings = Posting.objects.filter(
            Q(source=F("value")) | Q(source=F("value__ditto_of")),
            Q(alternative=False) | ~Q(source__basis__in=CHECKED),
            collection__in=self.collections,
        )
        if not self.blind_in:
            return postings
        withheld = Exists(self.withheld().filter(pk=OuterRef("value")))
        return postings.filter(~Q(collection__in=self.blind_in) | ~withheld)

    def withheld(self) -> QuerySet[Value]:
        if not self.blind_in:
            return Value.objects.none()
        return Value.objects.filter(
            _is_open() | self._heading_is_asked | _repeats_an_open_cell(),
            field__record__page__batch__collection__in=self.blind_in,
        )

    @cached_property
    def _heading_is_asked(self) -> Q:
        """Every row has a copy of a heading's value, but only one copy has the task."""
        versions = defaultdict(list)
        for version in TemplateVersion.objects.filter(template__collection__in=self.blind_in):
            versions[version.definition.heading_ids].append(version.pk)
        in_heading = Q(pk__in=[])
        for keys, pks in versions.items():
            in_heading |= Q(field__key__in=keys, field__record__page__version__in=pks)
        asked = _open_tasks().filter(
            page=OuterRef("field__record__page"), field__key=OuterRef("field__key")
        )
        return in_heading & Q(Exists(asked))


def _open_tasks() -> QuerySet[Task]:
    return Task.objects.filter(state=Task.State.OPEN)


def _is_open() -> Q:
    return Q(basis__in=UNSETTLED) | Q(Exists(_open_tasks().filter(field=OuterRef("pk"))))


def _repeats_an_open_cell() -> Q:
    """Or passes over one: that would tell that the machine took it for a ditto or a blank."""
    page, row = "field__record__page__position", "field__record__position"
    source_page, source_row = OuterRef(f"ditto_of__{page}"), OuterRef(f"ditto_of__{row}")
    between = Value.objects.filter(
        _is_open(),
        Q(**{f"{page}__gt": source_page}) | Q(**{f"{row}__gte": source_row}),
        Q(**{f"{page}__lt": OuterRef(page)}) | Q(**{f"{row}__lt": OuterRef(row)}),
        Q(**{f"{page}__gte": source_page, f"{page}__lte": OuterRef(page)}),
        field__record__page__batch=OuterRef("field__record__page__batch"),
        field__record__removed=False,
        field__key=OuterRef("field__key"),
    )
    return Q(content=Content.DITTO) & (Q(ditto_of=None) | Q(Exists(between)))
