"""Taking in the pages of a IIIF manifest."""

import hashlib
import io
import tempfile
import time
from contextlib import suppress
from typing import IO, BinaryIO, cast

from django.utils.translation import gettext as _

from archive.intake import fetching, ordering, receiving, unpacking
from archive.intake.manifests import Canvas, canvases_of
from archive.jobs import claims, dispatch, errands
from archive.models import Batch, Errand, Page, Upload
from recognition.errors import InputError

KIND = "iiif"
MAX_MANIFEST_BYTES = 32 * 1024**2
MAX_IMAGE_BYTES = 256 * 1024**2
PAUSES = (2, 10)  # seconds, before asking a busy server again
MOST_FAILURES_IN_A_ROW = 10


def take_manifest(errand: Errand) -> None:
    batch, content = errand.batch, io.BytesIO()
    assert batch
    _fetch(errand.options["source"], content, MAX_MANIFEST_BYTES)
    canvases, arrived = canvases_of(content.getvalue()), receiving.arrived(batch)
    place, any_pages, failures = _first_place(batch, canvases), False, 0
    for done, canvas in enumerate(canvases):
        errands.report(errand, done, len(canvases))
        name, stamp = f"{canvas.name}.jpg", _stamp(canvas)
        upload = Upload(batch=batch, name=name, stamp=stamp)
        try:
            if (name, stamp) not in arrived:
                _take_picture(upload, canvas, place)
            failures = 0
        except InputError as error:
            receiving.note_missing(batch, name, error)
            if (failures := failures + 1) == MOST_FAILURES_IN_A_ROW:
                raise InputError(_("too many pages failed in a row: %s") % error) from error
        if page := Page.objects.filter(upload__batch=batch, upload__name=name).last():
            place, any_pages = page.position + 1, True
            dispatch.nudge()
    if not any_pages:
        raise InputError(_("none of its pages could be taken in"))
    with claims.finishing(errand):
        Errand.objects.filter(pk=errand.pk).update(done=len(canvases))


def _stamp(canvas: Canvas) -> str:
    return hashlib.sha256(ascii(canvas.addresses).encode()).hexdigest()


def _first_place(batch: Batch, canvases: list[Canvas]) -> int:
    """Where the manifest's pages start, if an earlier try took in some."""
    names = {canvas.name for canvas in canvases}
    placed = batch.pages.filter(placed=True).values_list("name", "position")
    return next((position for name, position in placed if name in names), ordering.end_of(batch))


def _take_picture(upload: Upload, canvas: Canvas, position: int) -> None:
    if not canvas.addresses:
        raise InputError(_("the manifest gives no picture for it"))
    with tempfile.TemporaryFile() as file:
        _fetch_first(canvas.addresses, file)
        unpacking.take(upload, cast(BinaryIO, file), position)


def _fetch_first(addresses: tuple[str, ...], into: IO[bytes]) -> None:
    """A server that is only busy is no reason to take a smaller picture."""
    for address in addresses[:-1]:
        try:
            return _fetch(address, into, MAX_IMAGE_BYTES)
        except fetching.Unanswered:
            raise
        except InputError:
            continue
    return _fetch(addresses[-1], into, MAX_IMAGE_BYTES)


def _fetch(address: str, into: IO[bytes], most_bytes: int) -> None:
    for pause in PAUSES:
        with suppress(fetching.Unanswered):
            return fetching.fetch(address, into, most_bytes)
        time.sleep(pause)
    return fetching.fetch(address, into, most_bytes)
