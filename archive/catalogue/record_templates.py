"""A collection's record templates and their versions."""

from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import msgspec
from django.db import transaction
from django.utils.translation import gettext as _

from archive.models import Batch, Collection, Template, User
from archive.review.routing import route
from recognition.errors import InputError
from recognition.record_templates import RecordTemplate
from recognition.template_files import load_template


def read_template_file(name: str, content: bytes) -> RecordTemplate:
    with TemporaryDirectory() as folder:
        file = Path(folder, "template.toml")
        file.write_bytes(content)
        try:
            return load_template(file)
        except InputError as error:
            raise InputError(str(error).replace(str(file), name)) from error


@transaction.atomic
def add_template(collection: Collection, definition: RecordTemplate, author: User) -> Template:
    template = Template.objects.create(collection=collection)
    template.versions.create(data=msgspec.to_builtins(definition), author=author)
    return template


@transaction.atomic
def revise_fields(
    template: Template, changes: Mapping[str, Mapping[str, Any]], author: User
) -> None:
    """Add a version with the changes, given by field id. No reading or answer is touched."""
    before = template.versions.latest("pk").definition
    fields = tuple(msgspec.structs.replace(f, **changes.get(f.id, {})) for f in before.fields)
    after = msgspec.structs.replace(before, fields=fields)
    if not after.enabled_fields:
        raise InputError(_("Leave at least one field switched on."))
    if after == before:
        return
    template.versions.create(data=msgspec.to_builtins(after), author=author)
    if [f.enabled for f in before.fields] != [f.enabled for f in after.fields]:
        for batch in Batch.objects.filter(template=template):
            for page in batch.pages.exclude(read_at=None):
                page.lock()
                route(page)
