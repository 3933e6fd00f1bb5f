"""Keeping an uploaded file. Nothing is decoded here: that is the worker's job."""

import hashlib

from django.conf import settings
from django.core.files import File
from django.db import IntegrityError, transaction
from django.utils.translation import gettext as _

from archive.jobs import dispatch
from archive.models import Batch, Job, Upload
from recognition.errors import InputError
from recognition.scans import is_litter

MAX_NAME = 500


def receive(batch: Batch, name: str, content: "File[bytes]") -> Upload | None:
    """Returns None for litter, and for a file sent again, so a whole folder can be sent twice."""
    if is_litter(name):
        return None
    _check(name, content.size)
    digest = hashlib.sha256()
    for chunk in content.chunks():
        digest.update(chunk)
    upload = Upload(batch=batch, name=name, sha256=digest.hexdigest())
    upload.file.save(upload.sha256, content, save=False)
    try:
        with transaction.atomic():
            upload.save()
            dispatch.start(upload)
    except IntegrityError:
        upload.file.delete(save=False)
        twin = batch.uploads.get(sha256=upload.sha256)
        if twin.name != name:
            raise InputError(_("it is the same file as %s") % twin.name) from None
        return None
    return upload


def _check(name: str, size: int) -> None:
    if not size:
        raise InputError(_("it is empty"))
    if size > settings.MAX_UPLOAD_BYTES:
        raise InputError(too_large())
    if len(name) > MAX_NAME:
        raise InputError(_("its name is longer than %d characters") % MAX_NAME)


def too_large() -> str:
    return _("it is over the limit of %g GB") % (settings.MAX_UPLOAD_BYTES / 1024**3)


def dismiss(upload: Upload) -> None:
    """Forget a file that was refused, so that it can be sent again under another name."""
    refused = Upload.objects.filter(pk=upload.pk, jobs__page=None, jobs__state=Job.State.FAILED)
    if refused.delete()[0]:
        upload.file.delete(save=False)
