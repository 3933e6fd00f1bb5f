"""Taking in a folder on the server, from beneath the roots that the operator has named."""

import os
from contextlib import suppress
from pathlib import Path

from django.conf import settings
from django.core.files import File
from django.utils.translation import gettext as _

from archive.intake import receiving
from archive.jobs import claims, errands
from archive.models import Batch, Errand
from recognition.errors import InputError
from recognition.scans import BadFile, files_in, open_plain

KIND = "folder"


def allowed(typed: str) -> tuple[Path, Path]:
    """The folder and its root. One message serves for all refusals, so as to give nothing away."""
    for given in settings.SCAN_FOLDERS:
        # The name is judged before the disk is asked, which on Windows could call another machine.
        named = Path(os.path.normpath(Path(given, typed)))
        if named.is_relative_to(os.path.normpath(given)):
            folder, root = (Path(os.path.realpath(path)) for path in (named, given))
            with suppress(OSError):
                if folder.is_relative_to(root) and folder.is_dir():
                    return folder, root
    raise InputError(_("There is no such folder beneath those that the operator allows."))


def take_folder(errand: Errand) -> None:
    batch, (folder, root) = errand.batch, allowed(errand.options["source"])
    assert batch
    bad: list[BadFile] = []
    files, arrived = list(files_in(folder, bad, fence=root)), receiving.arrived(batch)
    for done, file in enumerate(files):
        errands.report(errand, done, len(files))
        try:
            _take_file(batch, file, folder, root, arrived)
        except InputError as error:
            bad.append(BadFile(file, str(error)))
    for each in bad:
        receiving.note_missing(batch, each.path.relative_to(folder).as_posix(), each.reason)
    if not files:
        raise InputError(_("the folder holds no files"))
    with claims.finishing(errand):
        Errand.objects.filter(pk=errand.pk).update(done=len(files))


def _take_file(
    batch: Batch, file: Path, folder: Path, root: Path, arrived: set[tuple[str, str]]
) -> None:
    name, real = file.relative_to(folder).as_posix(), Path(os.path.realpath(file))
    if not real.is_relative_to(root):  # it has changed since the folder was listed
        raise InputError(_("it is a link that leads out of the folder"))
    with open_plain(real) as content:
        facts = os.fstat(content.fileno())
        stamp = f"{facts.st_size}-{facts.st_mtime_ns}"
        if (receiving.storable(name), stamp) not in arrived:
            receiving.receive(batch, name, File(content), stamp, in_folder=True)
