"""What a person may see of the index, in a search or on a public page.

A stranger sees nothing that is embargoed or withdrawn. Keying and the audit are blind, so a
volunteer learns nothing of a field that is still open: not its text, and not whether a word matches
it. All this is decided from the rows as they are now, never from the index.
"""

from collections import defaultdict
from functools import cached_property
from typing import NamedTuple

from django.contrib.auth.models import AnonymousUser
from django.db.models import Exists, F, OuterRef, Q, QuerySet, Subquery

from archive.accounts import embargo
from archive.models import (
    CHECKED,
    UNSETTLED,
    Batch,
    Collection,
    Content,
    Page,
    Posting,
    Record,
    Task,
    TemplateVersion,
    User,
    Value,
    Way,
)
from archive.models.pages import SECOND_SCAN


class Word(NamedTuple):
    record: int
    term: int
    kind: int
    alternative: bool
    value: int


class Viewer:
    """Of their own collections and the published ones, or of the one that is named.

    On a `public` page members too see only what is published, so that what they cite is there for
    everyone. Volunteers stay blind.
    """

    def __init__(
        self,
        user: User | AnonymousUser | None,
        collection_id: int | None = None,
        public: bool = False,
    ) -> None:
        members = list(user.memberships.all()) if isinstance(user, User) else []
        own = [] if public else members
        published = set(Collection.objects.filter(published=True).values_list("pk", flat=True))
        self.member_of = {member.collection_id for member in own}
        self.collections = [pk for pk in published | self.member_of if collection_id in (None, pk)]
        trusted = {member.collection_id for member in own if not embargo.is_stranger(member)}
        self.stranger_in = [pk for pk in self.collections if pk not in trusted]
        # The other roles have the editor, which shows every reading.
        keying = {member.collection_id for member in members if not member.may_edit}
        self.blind_in = [pk for pk in self.collections if pk in keying]

    @cached_property
    def batches(self) -> dict[int, int]:
        """Each with its collection."""
        shown = embargo.old_enough() | ~Q(collection__in=self.stranger_in)
        batches = Batch.objects.filter(shown, collection__in=self.collections)
        return dict(batches.values_list("pk", "collection"))

    @property
    def blind_batches(self) -> list[int]:
        return [pk for pk, collection in self.batches.items() if collection in self.blind_in]

    def pages(self) -> QuerySet[Page]:
        pages = Page.objects.filter(batch__among=self.batches)
        kept_back = Q(withdrawn=True) | SECOND_SCAN
        return pages.exclude(kept_back & Q(batch__collection__in=self.stranger_in))

    def records(self, among: list[int]) -> QuerySet[Record]:
        # With the batch as a sum, the database goes by the records and not by all the batches.
        records = Record.objects.filter(pk__among=among, removed=False).order_by()
        records = records.alias(batch=F("page__batch") + 0).filter(batch__among=self.batches)
        withdrawn = Q(withdrawn=True) | Q(page__withdrawn=True)
        return records.exclude(withdrawn & Q(page__batch__collection__in=self.stranger_in))

    def words(self, among: list[int], wanted: Q) -> list[Word]:
        """The postings that hold now and may be searched, of records that the viewer may see.

        People's checks end the alternatives.
        """
        # With the term as a sum, the database goes by the records.
        indexed = Posting.objects.alias(word=F("term") + 0).filter(wanted, record__among=among)
        postings = indexed.filter(
            Q(source=F("value")) | Q(source=F("value__ditto_of")),
            Q(alternative=False) | ~Q(source__basis__in=CHECKED),
        )
        # In steps, since no database plans so many joins well.
        words = list(map(Word._make, postings.values_list(*Word._fields)))
        withheld = self.withheld(Q(pk__among={word.value for word in words}))
        return [word for word in words if word.value not in withheld]

    def withheld(self, among: Q) -> set[int]:
        """Of some values of records that the viewer may see, those that they may not."""
        if not (self.blind_in or self.stranger_in):
            return set()
        contents = dict(self._open_or_dittos.filter(among).values_list("pk", "content"))
        dittos = {pk for pk, content in contents.items() if content == Content.DITTO}
        withheld = contents.keys() - dittos
        if dittos:  # whose rules cost more to put to the database than all the rest
            withheld |= set(
                self._hidden_dittos.filter(pk__among=dittos).values_list("pk", flat=True)
            )
        return withheld

    @cached_property
    def _open_or_dittos(self) -> QuerySet[Value]:
        return Value.objects.filter(
            (self._of(self.blind_in) & self._asked) | Q(content=Content.DITTO)
        )

    @cached_property
    def _hidden_dittos(self) -> QuerySet[Value]:
        hidden = self._of(self.stranger_in) & embargo.REPEATS_WITHDRAWN
        if self.blind_in:
            hidden |= self._of(self.blind_in) & (self._asked | _repeats_an_open_cell())
        return Value.objects.filter(hidden)

    def _of(self, collections: list[int]) -> Q:
        """Of values. Mostly the viewer is the same in all collections, which saves four joins."""
        if collections == self.collections:
            return Q()
        return Q(field__record__page__batch__collection__in=collections)

    @cached_property
    def _asked(self) -> Q:
        """Every row has a copy of a heading's value, but only one copy has the task."""
        versions = defaultdict(list)
        for version in TemplateVersion.objects.filter(template__collection__in=self.blind_in):
            versions[version.definition.heading_ids].append(version.pk)
        if not any(versions):
            return _is_open()
        in_heading = Q(pk__in=[])
        for keys, pks in versions.items():
            in_heading |= Q(field__key__in=keys, field__record__page__version__in=pks)
        asked = _open_tasks().filter(
            page=OuterRef("field__record__page"), field__key=OuterRef("field__key")
        )
        return _is_open() | (in_heading & Q(Exists(asked)))


def _open_tasks() -> QuerySet[Task]:
    """A reader's suggestion is never put to a volunteer."""
    return Task.objects.filter(state=Task.State.OPEN).exclude(way=Way.SUGGESTION)


def _is_open() -> Q:
    # Not by `Exists`, for which PostgreSQL would read every open task.
    asked = _open_tasks().filter(field=OuterRef("pk")).values("field")[:1]
    return Q(basis__in=UNSETTLED) | Q(pk=Subquery(asked))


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
