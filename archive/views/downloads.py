from django.db.models.fields.files import FieldFile
from django.http import FileResponse, Http404, StreamingHttpResponse
from django.utils.http import content_disposition_header

from archive.exports.export import Export, Format, file_stem, unreported


def saved_as(title: str, extension: str) -> dict[str, str | None]:
    """The header that makes a browser save the response, under a name made from the title."""
    return _attachment(f"{file_stem(title)}.{extension}")


def streamed(export: Export, format: Format) -> StreamingHttpResponse:
    assert format.stream
    return StreamingHttpResponse(
        format.stream(export, unreported),
        content_type=format.content_type,
        headers=_attachment(format.file_name(export.title)),
    )


def stored(file: FieldFile, name: str, content_type: str) -> FileResponse:
    if not file:
        raise Http404
    return FileResponse(file.open(), content_type=content_type, as_attachment=True, filename=name)


def _attachment(name: str) -> dict[str, str | None]:
    return {"Content-Disposition": content_disposition_header(True, name)}
