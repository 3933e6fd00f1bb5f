"""Turning and splitting a page. Every box goes with the writing in it, and so does every answer."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import count
from typing import Any

from django.db import transaction
from django.db.models import F, Q, QuerySet
from django.db.models.functions import Greatest, Least
from django.utils.translation import gettext as _
from PIL.Image import Image

from archive.intake import ordering, originals, pictures
from archive.jobs import dispatch
from archive.models import Field, Job, Note, Page, RowChange, Stage, Task, TemplateVersion
from archive.review.missed_rows import draw_page
from archive.review.values import refresh
from recognition import results
from recognition.errors import InputError
from recognition.results import Box, Layout

MOST_OVERHANG = 0.15  # of a row's width, that may lie on the other side of a cut
NARROWEST = 20  # pixels


@transaction.atomic
def rotate(page: Page, turns: int) -> None:
    """By quarter turns anticlockwise."""
    _take_in_hand(page)
    layout, width, height = originals.layout_of(page), page.width, page.height
    for _turn in range(turns % 4):
        for regions in _regions(page):
            regions.update(x=F("y"), y=Greatest(width - F("x") - F("w"), 0), w=F("h"), h=F("w"))
        width, height = height, width
    view = pictures.view_of(page).rotate(90 * turns, expand=True)
    _redraw(page, view, Layout(width, height, (layout.turns + turns) % 4, layout.negative))


@transaction.atomic
def split(page: Page, share: float) -> Page:
    """Cut it this far from the left. The left part keeps its name; returns the right part."""
    ordering.lock(page.batch)
    _take_in_hand(page)
    layout, view = originals.layout_of(page), pictures.view_of(page)
    width, height, cut = page.width, page.height, round(page.width * share)
    _check_cut(page, cut)
    parts = Box(0, 0, cut, height), Box(cut, 0, width - cut, height)
    page.crop, right_crop = (_in_frame(page, part, layout.turns) for part in parts)
    page.save(update_fields=["crop"])
    right = _page_after(page, right_crop)
    _hand_over(page, right, cut)
    for half, part in zip((page, right), parts, strict=True):
        _keep_within(half, part)
        left, end = (round(edge * view.width / width) for edge in (part.x, part.right))
        empty = Layout(part.w, height, layout.turns, layout.negative)
        _redraw(half, view.crop((left, 0, end, view.height)), empty)
    return right


def _take_in_hand(page: Page) -> None:
    """Its job is locked before it, as a worker does."""
    Job.objects.select_for_update().filter(page=page).first()
    page.lock()
    page.refresh_from_db()
    if not page.image:
        raise InputError(_("This page has not been opened yet."))


def _regions(page: Page) -> Iterator[QuerySet[Any]]:
    yield from (page.records.all(), page.lines.all(), page.retags.all())
    yield Field.objects.filter(record__page=page)
    yield RowChange.objects.filter(record__page=page)


def _redraw(page: Page, view: Image, empty: Layout) -> None:
    """The pictures are right at once. The worker makes them again from the original."""
    pictures.write_pictures(page, view)
    page.width, page.height, page.turned = empty.width, empty.height, True
    pictures.save_pictures(page)
    page.save(update_fields=["turned"])
    page.results.create(stage=Stage.LAYOUT, data=results.pack(empty))
    page.results.create(stage=Stage.READING, data=results.pack(results.PageReading("", ())))
    TemplateVersion.objects.filter(sample=page).update(sample=None)
    if page.version_id:
        refresh(page)
    if not page.holds_no_records:
        dispatch.read_again(Page.objects.filter(pk=page.pk))


def _check_cut(page: Page, cut: int) -> None:
    if not NARROWEST <= cut <= page.width - NARROWEST:
        raise InputError(_("The cut is too near the edge."))
    if page.records.filter(withdrawn=True, x__lt=cut, x__gt=cut - F("w")).exists():
        raise InputError(_("The cut would go through a record that is withdrawn."))
    answered = page.records.filter(removed=False, fields__answers__isnull=False)
    overhang = MOST_OVERHANG * F("w")
    if answered.filter(Q(x__lt=cut - overhang) & Q(x__gt=cut + overhang - F("w"))).exists():
        raise InputError(_("The cut would go through rows that people have keyed."))


def _in_frame(page: Page, part: Box, turns: int) -> list[int]:
    width, height = page.width, page.height
    for _turn in range(-turns % 4):
        part, width, height = Box(part.y, width - part.right, part.h, part.w), height, width
    left, top = page.crop[:2] or (0, 0)
    part = replace(part, x=part.x + left, y=part.y + top)
    return [part.x, part.y, part.right, part.bottom]


def _page_after(page: Page, crop: list[int]) -> Page:
    names = (f"{page.name[:500]}-{n}" for n in count(2))
    shared = ("batch", "upload", "frame", "width", "height", "read_at", "version")
    marks = ("chosen_template", "holds_no_records", "blank", "withdrawn")
    ordering.make_room(page.batch, page.position + 1, 1)
    new = Page.objects.create(
        name=next(name for name in names if not page.batch.pages.filter(name__iexact=name)),
        crop=crop,
        position=page.position + 1,
        placed=True,
        twin=page.twin if page.holds_no_records else None,  # half a second scan is one too
        **{key: getattr(page, key) for key in (*shared, *marks)},
    )
    Job.objects.create(upload=page.upload, page=new, stage=Stage.LAYOUT, state=Job.State.DONE)
    if page.read_at:
        versions = page.results.exclude(model_version="")
        draw_page(new, versions.values_list("model_version", flat=True).last() or "")
    return new


def _hand_over(left: Page, right: Page, cut: int) -> None:
    for regions in (left.records, left.lines, left.retags):
        regions.filter(x__gt=cut - F("w") / 2).update(page=right)
    for about_a_field in (Task, Note):
        about_a_field.objects.filter(page=left, field__record__page=right).update(page=right)


def _keep_within(page: Page, part: Box) -> None:
    start = Least(Greatest(F("x") - part.x, 0), part.w - 1)
    end = Least(F("x") + F("w") - part.x, part.w)
    for regions in _regions(page):
        regions.update(x=start, w=Greatest(end - start, 1))
