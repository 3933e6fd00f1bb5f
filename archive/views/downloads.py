from django.utils.http import content_disposition_header
from django.utils.text import slugify


def saved_as(title: str, extension: str) -> dict[str, str | None]:
    """The header that makes a browser save the response, under a name made from the title."""
    name = f"{slugify(title, allow_unicode=True) or 'kinscribe'}.{extension}"
    return {"Content-Disposition": content_disposition_header(True, name)}
