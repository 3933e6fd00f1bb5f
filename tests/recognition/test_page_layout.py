import cv2
import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont
from rapidfuzz import fuzz

from recognition.images import open_grey
from recognition.model import SHIPPED, load_model
from recognition.pipeline import process_page
from recognition.template_files import load_template
from recognition.text import fold

LETTER = [
    "The first of the month we came",
    "down the river with four boats",
    "and landed near the old mill,",
    "where the people of the town",
    "gave us bread and some wood",
    "for which we paid them well.",
]
REPLY = [
    "Your letter reached me today",
    "and I have sent the horses on",
    "with my brother, who knows",
    "every road in that country.",
]


def typed(*blocks, size=(1500, 520)):
    """A synthetic page. A block is its left, its first baseline and its lines."""
    image = Image.new("L", size, 230)
    for x, y, lines in blocks:
        for number, line in enumerate(lines):
            font = ImageFont.load_default(30)
            ImageDraw.Draw(image).text((x, y + 52 * number), line, 30, font, "ls")
    return np.asarray(image)


def read(page):
    return [line for line in process_page(page, load_model()).reading.lines if line.words]


def assert_reads(page, expected):
    lines = [fold(line.text) for line in read(page)]
    assert len(lines) == len(expected), lines
    assert all(fuzz.ratio(a, fold(b)) > 80 for a, b in zip(lines, expected, strict=True)), lines


def test_a_spread_is_read_a_page_at_a_time():
    assert_reads(typed((70, 100, LETTER), (830, 100, REPLY)), LETTER + REPLY)


def test_a_note_in_the_margin_is_read_whole_and_apart_from_its_lines():
    note = ["Death of", "William"]
    page = typed((50, 204, note), (215, 100, LETTER), size=(760, 460))
    assert_reads(page, [*LETTER[:2], *note, *LETTER[2:]])


def test_faded_ink_inside_a_black_border_is_read():
    faded = (230 - (230 - typed((70, 100, LETTER), size=(620, 440))) * 0.2).astype(np.uint8)
    assert_reads(cv2.copyMakeBorder(faded, *[120] * 4, cv2.BORDER_CONSTANT, value=8), LETTER)


def test_a_words_box_lies_on_its_ink():
    (line,) = read(typed((70, 100, ["river"]), (170, 100, ["mill"]), size=(500, 200)))
    for box, left in zip((word.box for word in line.words), [70, 170], strict=True):
        assert left - box.h / 2 < box.x <= left + 2
        assert left + 40 < box.right < left + 95
        assert box.y < 90 < box.bottom


@pytest.mark.parametrize("turns", [1, 2, 3])
def test_a_turned_negative_is_put_right(turns):
    page = open_grey(SHIPPED.with_name("samples") / "synthetic-1.jpg", 0)
    scan = np.ascontiguousarray(255 - np.rot90(page, -turns))
    result = process_page(scan, load_model(), load_template("fr-tables-decennales"))
    assert (result.layout.turns, result.layout.negative, len(result.records)) == (turns, True, 14)
