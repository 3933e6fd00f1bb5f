"""Turning an original file into pages, in the worker."""

from typing import BinaryIO

from django.core.files import File
from django.db.models import Value
from django.db.models.functions import Lower
from django.utils.translation import gettext as _

from archive.intake import ordering, originals, receiving
from archive.jobs import watchdog
from archive.jobs.claims import finishing
from archive.models import Batch, Job, Page, Stage, Upload
from recognition import images, zips
from recognition.errors import InputError
from recognition.file_names import folder_for, page_name
from recognition.language import gettext

NAMES_A_QUERY = 500


class SameFile(InputError):
    def __init__(self, first: Upload) -> None:
        super().__init__(_("it is the same file as %s") % first.name)
        self.first = first


def unpack(job: Job) -> None:
    upload = job.upload
    if not upload.file:
        raise InputError(_("it never arrived: send it again"))
    try:
        _refuse_copy(upload)
        with originals.opened(upload) as file:
            frames = _unzip(upload, file) if zips.is_zip(file) else _count_pages(file)
        with finishing(job):
            _add_pages(upload, frames)
    except InputError as error:
        _note_copy(upload, error)
        ordering.part_at(upload)
        raise


def take(upload: Upload, file: BinaryIO, position: int | None = None) -> None:
    """Keep a file that a worker has in hand, with its pages or the reason why it gives none."""
    try:
        frames = _count_pages(file)
    except InputError as error:
        reason = str(error)
        receiving.keep(upload, File(file), lambda kept: receiving.note_skipped(kept, reason))
    else:
        receiving.keep(upload, File(file), lambda kept: _add_or_skip(kept, frames, position))


def _add_or_skip(upload: Upload, frames: int, position: int | None) -> None:
    try:
        _add_pages(upload, frames, position)
    except InputError as error:
        _note_copy(upload, error)
        receiving.note_skipped(upload, error)


def _count_pages(file: BinaryIO) -> int:
    frames = images.count_pages(file)
    if frames == 1:
        images.open_grey(file)  # a file cut short must not take the name that its good copy needs
    return frames


def _unzip(archive: Upload, file: BinaryIO) -> int:
    """Each member is kept as an original of its own, so the ZIP itself has no pages."""
    batch, folder, any_pages = archive.batch, folder_for(archive.name, archive.in_folder), False
    for member in zips.members(file):
        watchdog.rewind()
        name = folder + member.name
        upload = Upload(batch=batch, name=name, inside=archive, copy_wanted=archive.copy_wanted)
        try:
            take(upload, member.content())
        except InputError as error:
            receiving.note_missing(batch, name, error, archive)
        any_pages = any_pages or batch.uploads.filter(name=upload.name, opened=True).exists()
    if not any_pages:
        raise InputError(gettext(zips.NO_SCANS))
    return 0


def _add_pages(upload: Upload, frames: int, position: int | None = None) -> None:
    """Call this in a transaction. It refuses before it changes anything."""
    batch, placed = upload.batch, position is not None
    ordering.lock(batch)
    _refuse_copy(upload)
    names = [page_name(upload.name, frame, frames) for frame in range(frames)]
    refuse_clash(batch, names)
    position = position or ordering.natural_place(batch, page_name(upload.name, 0, frames))
    ordering.make_room(batch, position, frames)
    pages = Page.objects.bulk_create(
        Page(batch=batch, upload=upload, frame=n, name=name, position=position + n, placed=placed)
        for n, name in enumerate(names)
    )
    Job.objects.bulk_create(Job(upload=upload, page=page, stage=Stage.LAYOUT) for page in pages)
    Upload.objects.filter(pk=upload.pk).update(opened=True)


def _refuse_copy(upload: Upload) -> None:
    same = upload.batch.uploads.filter(sha256=upload.sha256, opened=True).exclude(pk=upload.pk)
    if not upload.copy_wanted and (first := next(iter(same[:1]), None)):
        raise SameFile(first)


def _note_copy(upload: Upload, error: InputError) -> None:
    if isinstance(error, SameFile):
        Upload.objects.filter(pk=upload.pk).update(same_as=error.first)


def refuse_clash(batch: Batch, names: list[str]) -> None:
    pages = batch.pages.alias(lower=Lower("name")).order_by().values_list("name", flat=True)
    for start in range(0, len(names), NAMES_A_QUERY):
        lowered = [Lower(Value(name)) for name in names[start : start + NAMES_A_QUERY]]
        for taken in pages.filter(lower__in=lowered)[:1]:
            raise InputError(
                _("another file is already the page “%s”: rename it, or start a new batch") % taken
            )
