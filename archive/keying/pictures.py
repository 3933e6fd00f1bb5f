"""Where the browser finds a part of a page."""

from dataclasses import asdict, dataclass
from urllib.parse import urlencode

from django.urls import reverse

from archive.models import Page
from recognition.results import Box


@dataclass(frozen=True)
class Picture:
    url: str
    box: Box  # its place on the page


def whole(page: Page) -> Picture:
    return Picture(reverse("scan", args=[page.pk]), Box(0, 0, page.width, page.height))


def part(page: Page, box: Box) -> Picture:
    return Picture(f"{reverse('crop', args=[page.pk])}?{urlencode(asdict(box))}", box)
