"""Handing uploads to a worker. Nothing here looks inside them."""

import shutil
import tempfile
import zipfile
from collections.abc import Sequence
from typing import Any

from django.core.files import File
from django.utils.translation import gettext as _

from archive.imports.errands import NAME_LIST, PREVIEW, TRANSCRIPTS
from archive.jobs import errands
from archive.models import Batch, Collection, Errand, Template, User


def start_list(collection: Collection, author: User, file: "File[bytes]", kind: str) -> Errand:
    return _start(NAME_LIST, author, file, {"kind": kind}, collection=collection)


def start_index(batch: Batch, author: User, file: "File[bytes]", template: Template) -> Errand:
    options = {"template": template.pk}
    return _start(PREVIEW, author, file, options, collection=batch.collection, batch=batch)


def start_transcripts(
    batch: Batch, author: User, files: Sequence["File[bytes]"], fields: bool
) -> Errand:
    """An errand has one file, so several are packed into one."""
    options, where = {"fields": fields}, {"collection": batch.collection, "batch": batch}
    if len(files) == 1:
        return _start(TRANSCRIPTS, author, files[0], options, **where)
    with tempfile.TemporaryFile() as packed:
        with zipfile.ZipFile(packed, "w") as package:
            for file in files:
                with package.open(str(file.name), "w") as member:
                    shutil.copyfileobj(file, member)
        name = _("%d files") % len(files)
        return _start(TRANSCRIPTS, author, File(packed, name), options, **where)


def follow(earlier: Errand, kind: str, author: User, **options: Any) -> Errand:
    """Another errand on the same file."""
    return errands.start(
        kind=kind,
        collection=earlier.collection,
        batch=earlier.batch,
        author=author,
        options=earlier.options | options,
        source=earlier.source.name,
    )


def _start(
    kind: str, author: User, file: "File[bytes]", options: dict[str, Any], **where: Any
) -> Errand:
    named = options | {"name": file.name}
    return errands.start(
        kind=kind, author=author, options=named, source=File(file, "import"), **where
    )
