"""IIIF Presentation 3: a batch's manifest, and each page's records as annotations."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from django.utils.translation import get_language
from django.utils.translation import gettext as _

from archive.exports.documents import wording
from archive.exports.index import IndexPage
from archive.models import Batch
from recognition.results import Box

CONTEXT = "http://iiif.io/api/presentation/3/context.json"
Json = dict[str, Any]


@dataclass(frozen=True)
class Canvas:
    """A page with its addresses. `id` need lead nowhere, and has no fragment."""

    id: str
    label: str
    width: int  # of the page, in whose pixels the boxes are: its image may be smaller
    height: int
    image: str
    annotations: tuple[str, ...] = ()  # the address of each of its annotation pages
    thumbnail: str = ""


def manifest(batch: Batch, url: str, canvases: Iterable[Canvas], notes: Iterable[str] = ()) -> Json:
    """It needs one canvas at least."""
    about = {
        _("Archive"): batch.archive,
        _("Call number"): batch.call_number,
        _("Place"): batch.place,
        _("Years"): batch.years,
    }
    summary = " ".join(notes)
    return {
        "@context": CONTEXT,
        "id": url,
        "type": "Manifest",
        "label": _label(batch.title),
        **({"summary": _label(summary, get_language())} if summary else {}),
        "metadata": [
            {"label": _label(label, get_language()), "value": _label(value)}
            for label, value in about.items()
            if value
        ],
        "items": [_canvas(canvas) for canvas in canvases],
    }


def annotation_page(page: IndexPage, url: str, canvas_id: str) -> Json:
    """Only the records and cells that `page` holds, each saying what no person saw."""
    texts = (
        (record.uuid, record.box, [wording.quotation(page, record), wording.caveats(page, record)])
        for record in page.records
    )
    items = ((name, box, "\n".join(filter(None, parts))) for name, box, parts in texts)
    return annotations(url, canvas_id, _("Records"), items)


def annotations(
    url: str, canvas_id: str, label: str, texts: Iterable[tuple[str, Box, str]]
) -> Json:
    """Each text has a name of its own and a box."""
    return {
        "@context": CONTEXT,
        "id": url,
        "type": "AnnotationPage",
        "label": _label(label, get_language()),
        "items": [
            {
                "id": f"{url}#{name}",
                "type": "Annotation",
                "motivation": "supplementing",
                "body": {"type": "TextualBody", "format": "text/plain", "value": text},
                "target": f"{canvas_id}#xywh={box.x},{box.y},{box.w},{box.h}",
            }
            for name, box, text in texts
            if text
        ],
    }


def _canvas(canvas: Canvas) -> Json:
    painting = {
        "id": f"{canvas.id}/painting/image",
        "type": "Annotation",
        "motivation": "painting",
        "body": _image(canvas.image),
        "target": canvas.id,
    }
    optional = {
        "thumbnail": [_image(canvas.thumbnail)] if canvas.thumbnail else [],
        "annotations": [{"id": url, "type": "AnnotationPage"} for url in canvas.annotations],
    }
    return {
        "id": canvas.id,
        "type": "Canvas",
        "label": _label(canvas.label),
        "width": canvas.width,
        "height": canvas.height,
        "items": [{"id": f"{canvas.id}/painting", "type": "AnnotationPage", "items": [painting]}],
        **{key: value for key, value in optional.items() if value},
    }


def _image(url: str) -> Json:
    return {"id": url, "type": "Image", "format": "image/jpeg"}


def _label(text: str, language: str | None = None) -> Json:
    """Viewers take a value between angle brackets for HTML."""
    return {language or "none": [f"\u200b{text}" if text.lstrip().startswith("<") else text]}
