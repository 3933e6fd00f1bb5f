"""Keeping an original file. Nothing is decoded here: that is the worker's job."""

import re
from collections.abc import Callable

from django.conf import settings
from django.core.files import File
from django.db import IntegrityError, transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from archive.intake import ordering
from archive.jobs import dispatch
from archive.models import Batch, Job, Stage, Upload
from archive.storage.checksums import digest_of
from recognition.errors import InputError
from recognition.file_names import is_litter

MAX_NAME = 500


def receive(
    batch: Batch, name: str, content: "File[bytes]", stamp: str = "", in_folder: bool = False
) -> Upload | None:
    """Returns None for litter, and for a file sent again, so a whole folder can be sent twice.

    A file that is refused is also listed among the batch's skipped ones.
    """
    if is_litter(name):
        return None
    upload = Upload(batch=batch, name=name, stamp=stamp, in_folder=in_folder)
    try:
        if content.size > settings.MAX_UPLOAD_BYTES:
            raise InputError(too_large())
        return upload if keep(upload, content, dispatch.start) else None
    except InputError as error:
        note_missing(batch, name, error)
        raise


def keep(upload: Upload, content: "File[bytes]", then: Callable[[Upload], None]) -> bool:
    """Store it and call `then`, as one step. False if the batch has it already by this name."""
    if not content.size:
        raise InputError(_("it is empty"))
    if len(upload.name) > MAX_NAME:
        raise InputError(_("its name is longer than %d characters") % MAX_NAME)
    upload.name, upload.sha256 = storable(upload.name), digest_of(content)
    content.seek(0)
    namesakes = upload.batch.uploads.filter(name=upload.name)
    again = namesakes.filter(sha256=upload.sha256)
    if again.update(stamp=upload.stamp):
        return False
    upload.file.save(upload.sha256, content, save=False)
    try:
        with transaction.atomic():
            upload.save()
            namesakes.filter(sha256="").delete()
            then(upload)
    except IntegrityError:
        upload.file.delete(save=False)
        if again.exists():  # it was sent twice at once
            return False
        raise
    return True


def storable(name: str) -> str:
    return re.sub("[\0-\x1f\ud800-\udfff]", "\ufffd", name)[:MAX_NAME]


def too_large() -> str:
    return _("it is over the limit of %g GB") % (settings.MAX_UPLOAD_BYTES / 1024**3)


def arrived(batch: Batch) -> set[tuple[str, str]]:
    """The names and stamps of the files that need not be sent again."""
    return set(batch.uploads.exclude(stamp="").values_list("name", "stamp"))


@transaction.atomic
def note_missing(batch: Batch, name: str, reason: object, inside: Upload | None = None) -> None:
    """List a file that could not be had at all among those that were skipped."""
    upload, _new = batch.uploads.get_or_create(
        name=storable(name), sha256="", defaults={"inside": inside}
    )
    note_skipped(upload, reason)


def note_skipped(upload: Upload, reason: object) -> None:
    failed = {"stage": Stage.INTAKE, "state": Job.State.FAILED, "reason": storable(str(reason))}
    Job.objects.update_or_create(upload=upload, page=None, defaults=failed)
    ordering.part_at(upload)


@transaction.atomic
def retry(jobs: QuerySet[Job]) -> None:
    """With no file there is nothing to try, and a copy is added only when it is asked for."""
    worth_it = jobs.exclude(upload__sha256="").filter(upload__same_as=None)
    dispatch.retry(Job.objects.filter(pk__in=worth_it.values("pk")))


@transaction.atomic
def retry_one(job: Job) -> None:
    """To ask this for a copy is to want it."""
    copy = Upload.objects.filter(pk=job.upload_id, same_as__isnull=False)
    copy.update(same_as=None, copy_wanted=True)
    retry(Job.objects.filter(pk=job.pk))


def dismiss(jobs: QuerySet[Job]) -> None:
    """Forget the files that were skipped."""
    for job in jobs.filter(page=None, state=Job.State.FAILED).select_related("upload__batch"):
        with transaction.atomic():
            gone, _kinds = Upload.objects.filter(pk=job.upload_id, pages=None).delete()
            ordering.part_at(job.upload)
        if gone:
            job.upload.file.delete(save=False)
