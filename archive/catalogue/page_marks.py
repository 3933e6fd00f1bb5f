"""What a person says of a page: that it is blank, or a second picture of another, or its folio."""

import re
from collections.abc import Container, Iterator

from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from archive.catalogue.page_templates import mark_as_holding_no_records
from archive.models import Batch, Page, User
from archive.models.pages import SECOND_SCAN
from recognition.errors import InputError

_FOLIO = re.compile(r"(\D*)(\d+)(\s*)([rv]?)")


def proposed_blank(batch: Batch) -> QuerySet[Page]:
    """A person who has added a row has said otherwise."""
    proposed = batch.pages.filter(seems_blank=True, holds_no_records=False)
    return proposed.exclude(tally__records__gt=0)


@transaction.atomic
def mark_blank(page: Page, author: User) -> None:
    mark_as_holding_no_records(page, author)
    Page.objects.filter(pk=page.pk).update(blank=True, seems_blank=False)


def decide_blanks(batch: Batch, shown: Container[str], blank: Container[str], author: User) -> None:
    """By their ids, since more may have been proposed than the person has seen."""
    for page in proposed_blank(batch):
        if str(page.pk) in blank:
            mark_blank(page, author)
        elif str(page.pk) in shown:
            Page.objects.filter(pk=page.pk).update(seems_blank=False)


def undecided_twins(batch: Batch) -> QuerySet[Page]:
    pairs = batch.pages.filter(holds_no_records=False, twin__holds_no_records=False)
    return pairs.select_related("twin")


@transaction.atomic
def decide_twins(page: Page, set_aside: Page | None, author: User) -> None:
    """Of a page and its twin, set one aside or keep both."""
    kept = page.twin if set_aside == page else page
    Page.objects.filter(pk=page.pk).update(twin=None)
    if set_aside:
        Page.objects.filter(pk=set_aside.pk).update(twin=kept)
        mark_as_holding_no_records(set_aside, author)


@transaction.atomic
def give_folio(page: Page, folio: str, onwards: bool) -> None:
    """`onwards` numbers the later pages too, less second pictures of a page."""
    pages, folios = [page], iter([folio])
    if onwards:
        later = Page.objects.filter(batch=page.batch_id, position__gt=page.position).only("pk")
        pages += later.exclude(SECOND_SCAN)
        folios = _folios_from(folio)
    for each, number in zip(pages, folios, strict=False):
        each.folio = number
    Page.objects.bulk_update(pages, ["folio"], batch_size=500)


def _folios_from(first: str) -> Iterator[str]:
    if not (parts := _FOLIO.fullmatch(first)):
        raise InputError(_("To number on from it, give a folio such as 12, 12r or 12v."))
    before, digits, space, side = parts.groups()
    number = int(digits)
    while True:
        yield f"{before}{number:0{len(digits)}}{space}{side}"
        number, side = (number, "v") if side == "r" else (number + 1, side and "r")
