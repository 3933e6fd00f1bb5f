"""Reading a IIIF Presentation 2 or 3 manifest, as servers really write them."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from django.utils.translation import gettext as _

from recognition.errors import InputError
from recognition.images import MAX_PAGES

LONGEST_LABEL = 200


@dataclass(frozen=True)
class Canvas:
    name: str
    addresses: tuple[str, ...]  # of its picture, the best first


def canvases_of(content: bytes) -> list[Canvas]:
    try:
        manifest = json.loads(content)
    except (ValueError, RecursionError):
        raise InputError(_("it is not JSON: give the manifest’s address, not a viewer’s")) from None
    if "Collection" in _text(manifest, "type", "@type"):
        raise InputError(_("it is a IIIF collection: give the address of one of its manifests"))
    sequence = next(_each(manifest, "sequences"), None)
    canvases = [*_each(sequence, "canvases")] or [*_each(manifest, "items")]
    if not canvases:
        raise InputError(_("it is not a IIIF manifest, or has no pages"))
    if len(canvases) > MAX_PAGES:
        raise InputError(_("it has more pages than the limit of %d") % MAX_PAGES)
    names = _distinct([_label(canvas) for canvas in canvases])
    return [Canvas(name, _addresses(each)) for name, each in zip(names, canvases, strict=True)]


def _each(node: Any, *keys: str) -> Iterator[Any]:
    """Anything may be missing, and a list of one may be written without its brackets."""
    for key in keys if isinstance(node, dict) else ():
        value = node.get(key)
        yield from filter(None, value if isinstance(value, list) else [value])


def _text(node: Any, *keys: str) -> str:
    return next((value for value in _each(node, *keys) if isinstance(value, str)), "")


def _label(canvas: Any) -> str:
    label = next(_each(canvas, "label"), "")
    text = _text(label, "@value", "none", *label) if isinstance(label, dict) else str(label)
    words = "".join(c if c.isprintable() else " " for c in text).split()
    return " ".join(words).replace("/", "-").replace("\\", "-")[:LONGEST_LABEL].strip(". ")


def _distinct(labels: list[str]) -> list[str]:
    """A label that is missing or taken gets the page's number."""
    names: dict[str, str] = {}
    for number, name in enumerate(labels, 1):
        while not name or name.casefold() in names:
            name = f"{name}-{number:04}".removeprefix("-")
        names[name.casefold()] = name
    return list(names.values())


def _addresses(canvas: Any) -> tuple[str, ...]:
    notes = [note for page in _each(canvas, "items") for note in _each(page, "items")]
    bodies = (
        b for note in (*notes, *_each(canvas, "images")) for b in _each(note, "body", "resource")
    )
    body = next(bodies, None)
    image = next(_each(body, "default", "items", "source", "full"), body)  # a choice, or a part
    plain = image if isinstance(image, str) else _text(image, "id", "@id")
    served = [address for service in _each(image, "service") for address in _served(service)]
    return tuple(dict.fromkeys(filter(None, [*served[:2], plain])))


def _served(service: Any) -> list[str]:
    """Image API 3 calls the whole size `max`, and the earlier ones `full`."""
    base = _text(service, "id", "@id").removesuffix("/info.json").rstrip("/")
    kind = " ".join(_text(service, key) for key in ("type", "@type", "@context", "profile")).lower()
    if not base or (kind.strip() and "image" not in kind and "level" not in kind):
        return []
    third = "imageservice3" in kind or "image/3" in kind
    sizes = ("max", "full") if third else ("full", "max")
    return [f"{base}/full/{size}/0/default.jpg" for size in sizes]
