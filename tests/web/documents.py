"""Making a document, and keying a page so that it has something to say."""

import io
from zipfile import ZipFile

from archive.exports.export import Export, unreported
from archive.exports.formats import FORMATS
from archive.exports.selection import Options, Selection
from archive.review.answers import edit_field

from .building import field_at


def document(name, batch, **options):
    file = io.BytesIO()
    export = Export(Selection(batch.collection), Options(**options))
    FORMATS[name].write(export, file, unreported)
    return file.getvalue()


def unpacked(name, batch, **options):
    with ZipFile(io.BytesIO(document(name, batch, **options))) as archive:
        return {member: archive.read(member) for member in archive.namelist()}


def correct(page, row, author, **texts):
    for key, text in texts.items():
        field = field_at(page, row, key)
        edit_field(field, text, author, field.value.answer_id)
