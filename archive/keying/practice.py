"""The practice round: six fields of a synthetic page, which touch no collection."""

import functools
from dataclasses import dataclass
from io import BytesIO

from django.urls import reverse
from django.utils.translation import gettext as _
from PIL import Image, ImageDraw

from archive.catalogue.sample import SCANS
from archive.keying.cards import Card, Question, Sheet
from archive.keying.pictures import Picture
from archive.models import Collection, Page, Way
from archive.review.framing import frame_in_row
from recognition.results import Box

PAGE = Box(0, 0, 1150, 1400)
FIRST_ROW, PITCH, ROW_HEIGHT = 262, 72, 58
COLUMNS = {"surname": (82, 220), "given_names": (365, 320), "date": (768, 290)}
DITTO_ROW, BLANK_ROW, BLOT = 10, 14, (140, 712, 155, 733)
INK = 45


@dataclass(frozen=True)
class Exercise:
    card: Card
    right: tuple[str, ...]  # any of these, in either case
    why: str


def exercises(collection: Collection) -> list[Exercise]:
    scan = Picture(reverse("practice-page", args=[collection.pk]), PAGE)
    sheet = Sheet(0, _("A synthetic page: these people never lived"), scan, "fr")
    return [
        Exercise(_card(sheet, row, key, instructions), right, why)
        for row, key, right, instructions, why in _lessons()
    ]


def _lessons() -> list[tuple[int, str, tuple[str, ...], str, str]]:
    return [
        (
            1,
            "surname",
            ("Cailloux",),
            _("Type what is in the outline, then press Enter."),
            _("It says Cailloux. Type names as they are written, even if they look misspelt."),
        ),
        (
            3,
            "given_names",
            ("André Pierre",),
            _("Keep the accents. If your keyboard has no é, type e and then a semicolon."),
            _("It says André Pierre, with an accent."),
        ),
        (
            5,
            "date",
            ("6 décembre 1895", "6 decembre 1895", "6/12/1895", "06/12/1895", "1895-12-06"),
            _("Type a date as it is written. It is put into a standard form for you."),
            _("It says 6 décembre 1895."),
        ),
        (
            7,
            "surname",
            ("Che?allier",),
            _("Never guess a letter that you cannot see: type ? in its place."),
            _("One letter is under the blot, so type Che?allier."),
        ),
        (
            DITTO_ROW,
            "surname",
            ('"',),
            _("This mark means “the same as above”. Choose Ditto, or press the up arrow."),
            _("Choose Ditto. If the name above is ever corrected, this one will follow."),
        ),
        (
            BLANK_ROW,
            "given_names",
            ("",),
            _("Nothing is written here. Choose Blank, or press the left arrow."),
            _("Choose Blank. Unreadable is for writing that you cannot make out at all."),
        ),
    ]


def _cell(row: int, key: str) -> Box:
    left, width = COLUMNS[key]
    return Box(left, FIRST_ROW + (row - 1) * PITCH, width, ROW_HEIGHT)


def _card(sheet: Sheet, row: int, key: str, instructions: str) -> Card:
    label = {"surname": _("Surname"), "given_names": _("Given names"), "date": _("Date")}[key]
    whole_row = Box.around(_cell(row, column) for column in COLUMNS)
    return Card(
        id=f"practice-{row}",
        way=Way.BLIND,
        page=sheet,
        question=Question(key, key, label, instructions, takes_ditto=True),
        picture=sheet.scan,
        frame=frame_in_row(Page(width=PAGE.w, height=PAGE.h), _cell(row, key), whole_row),
        record=row,
    )


@functools.cache
def page_picture() -> bytes:
    """A page of the sample, given a ditto, a blank and a blot."""
    with Image.open(SCANS / "synthetic-2.jpg") as page:
        for cell in (_cell(DITTO_ROW, "surname"), _cell(BLANK_ROW, "given_names")):
            paper = page.crop((cell.x, cell.y - 12, cell.right, cell.y + 4))
            page.paste(paper.resize((cell.w, cell.h)), (cell.x, cell.y))
        pen, (x, y) = ImageDraw.Draw(page), _cell(DITTO_ROW, "surname").middle
        for left in (x - 60, x - 48):
            pen.line([(left + 5, y - 8), (left + 3, y + 2), (left - 1, y + 10)], INK, 3, "curve")
        pen.ellipse(BLOT, INK)
        file = BytesIO()
        page.save(file, "JPEG", quality=80)
    return file.getvalue()
