"""A synthetic burial register, for which there is no preset. Nobody in it ever lived."""

import io

from PIL import Image, ImageDraw, ImageFont
from rapidfuzz import fuzz

SIZE = (1200, 760)
EDGES = (60, 330, 640, 770, 1140)
HEADINGS = ("Surname", "Given names", "Age", "Residence")
TOP, PITCH = 250, 66
PARISH = (260, 85, 620, 140)
PAGES = {
    "Ashford": [
        ("Baker", "Thomas", "64", "London"),
        ("Carter", "Mary Ann", "27", "Bristol"),
        ("Miller", "George", "53", "Oxford"),
        ("Turner", "Sarah", "81", "Dover"),
        ("Walker", "Henry James", "35", "London"),
        ("Harris", "Alice", "19", "Chester"),
    ],
    "Milton": [
        ("Parker", "William", "72", "Dover"),
        ("Morgan", "Elizabeth", "46", "London"),
        ("Foster", "Charles", "38", "Chester"),
        ("Watson", "Emma Jane", "25", "Oxford"),
        ("Cooper", "Robert", "59", "Bristol"),
    ],
    "Newton": [
        ("Taylor", "Margaret", "68", "Oxford"),
        ("Brown", "Edward", "43", "London"),
        ("Wilson", "Martha", "90", "Dover"),
        ("Adams", "Joseph", "32", "Bristol"),
    ],
}


def register_page(parish, shift=(0, 0), hand=None):
    press = ImageFont.load_default(28)
    hand = hand or ImageFont.load_default(34)
    page = Image.new("L", SIZE, 232)
    pen = ImageDraw.Draw(page)
    pen.text((600, 55), "Register of burials (synthetic sample)", 30, press, anchor="ms")
    pen.text((70, 125), "In the parish of", 30, press, anchor="ls")
    pen.text((PARISH[0] + 30, 125), parish, 40, hand, anchor="ls")
    for x in EDGES:
        pen.line([(x, TOP - 80), (x, SIZE[1] - 60)], 50, 2)
    for y in (TOP - 80, TOP, SIZE[1] - 60):
        pen.line([(EDGES[0], y), (EDGES[-1], y)], 50, 2)
    for x, heading in zip(EDGES, HEADINGS, strict=False):
        pen.text((x + 30, TOP - 30), heading, 30, press, anchor="ls")
    for number, row in enumerate(PAGES[parish], 1):
        for x, text in zip(EDGES, row, strict=False):
            pen.text((x + 28, TOP + number * PITCH - 10), text, 40, hand, anchor="ls")
    return _png(page.rotate(0, translate=shift, fillcolor=232))


def cover():
    page = Image.new("L", SIZE, 210)
    for y, text in [(300, "Register of Burials"), (400, "Volume the Second")]:
        ImageDraw.Draw(page).text((600, y), text, 30, ImageFont.load_default(48), anchor="ms")
    return _png(page)


def reads_as(read, written):
    """The model may slip on a letter or two."""
    return fuzz.ratio(read.lower(), written.lower()) > 65


def _png(page):
    file = io.BytesIO()
    page.save(file, "PNG")
    return file.getvalue()
