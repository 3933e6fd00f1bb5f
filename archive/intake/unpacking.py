"""Turning an uploaded file into pages, in the worker."""

from typing import BinaryIO, cast

from django.utils.translation import gettext as _
from PIL.Image import Image

from archive.jobs.claims import finishing
from archive.models import Batch, Job, Page, Stage, Upload
from recognition import images
from recognition.errors import InputError
from recognition.scans import natural_key, page_name


def open_scan(upload: Upload, frame: int) -> Image:
    with upload.file.open("rb") as file:
        return images.open_page(cast(BinaryIO, file), frame)


def unpack_upload(job: Job) -> None:
    upload = job.upload
    with upload.file.open("rb") as file:
        frames = images.count_pages(cast(BinaryIO, file))
    if frames == 1:
        open_scan(upload, 0)  # a file cut short must not take the name that its good copy needs
    names = [page_name(upload.name, frame, frames) for frame in range(frames)]
    with finishing(job):
        batch = Batch.objects.select_for_update().get(pk=upload.batch_id)
        _refuse_clash(batch, names)
        for frame, name in enumerate(names):
            page = Page.objects.create(batch=batch, upload=upload, frame=frame, name=name)
            Job.objects.create(upload=upload, page=page, stage=Stage.LAYOUT)
        _put_in_natural_order(batch)


def _refuse_clash(batch: Batch, names: list[str]) -> None:
    taken = {name.casefold() for name in batch.pages.values_list("name", flat=True)}
    for name in names:
        if name.casefold() in taken:
            raise InputError(
                _("another file is already the page “%s”: rename it, or start a new batch") % name
            )


def _put_in_natural_order(batch: Batch) -> None:
    pages = Page.objects.filter(batch=batch).values_list("name", "pk", "position")
    in_order = enumerate(sorted(pages, key=lambda page: natural_key(page[0])), 1)
    moved = [Page(pk=pk, position=new) for new, (_name, pk, old) in in_order if new != old]
    Page.objects.bulk_update(moved, ["position"], batch_size=500)
