import json
from dataclasses import replace

import pytest
from lxml import etree

from recognition.formats.transcripts import FORMATS
from recognition.formats.xml_lines import read_xml_lines
from recognition.results import (
    Box,
    Cell,
    Layout,
    Line,
    LineReading,
    PageReading,
    PageResult,
    Row,
    Tier,
    Word,
)

TEXTS = ["Table <1903>", "Noël & fils", "", "Roux", "fin"]
BOXES = [Box(0, 50 * place, 200, 40) for place in range(len(TEXTS))]
ROWS = (
    Row((Cell(BOXES[1], 1), Cell(BOXES[2], 2)), table=0),
    Row((Cell(BOXES[3], None), Cell(BOXES[3], 3)), table=0),
)
LINES = tuple(Line(((-1.5, box.y + 30), (200, box.y + 31.2)), 40, box) for box in BOXES)
READINGS = tuple(
    LineReading(tuple(Word(word, 0.75, box) for word in text.split()), 0.5)
    for text, box in zip(TEXTS, BOXES, strict=True)
)
PAGE = PageResult(Layout(300, 400, lines=LINES, rows=ROWS), PageReading("v1", READINGS))
BLANK = PageResult(Layout(300, 400), PageReading("v1", ()))


def written(kind, page=PAGE):
    return FORMATS[kind].write(page, "scan\x01.jpg")


def test_text_leaves_out_lines_with_no_words():
    assert written("txt") == "Table <1903>\nNoël & fils\nRoux\nfin\n"


def test_word_json_lists_every_word_with_its_box():
    words = json.loads(written("json"))
    assert len(words) == 7
    box = {"x": 0, "y": 50, "w": 200, "h": 40}
    assert words[2] == {"text": "Noël", "confidence": 0.75, "bounding_box": box}


@pytest.mark.parametrize("kind", ["page", "alto"])
def test_xml_is_read_back_in_reading_order(kind, tmp_path):
    (tmp_path / "page.xml").write_text(written(kind), "utf-8")
    page = read_xml_lines(tmp_path / "page.xml")
    assert page.width == 300
    assert [line.text for line in page.lines] == [text for text in TEXTS if text]
    assert page.lines[1].baseline.tolist() == [[0, 80], [200, 81]]


def test_page_xml_marks_the_cells_of_a_table():
    root = etree.fromstring(written("page").encode())
    regions = [etree.QName(region).localname for region in root.find("{*}Page")]
    assert regions == ["ReadingOrder", "TextRegion", "TableRegion", "TextRegion"]
    cells = {
        tuple(cell.find("{*}Roles/{*}TableCellRole").attrib.values()): cell.findtext(
            "{*}TextLine/{*}TextEquiv/{*}Unicode"
        )
        for cell in root.iterfind(".//{*}TableRegion/{*}TextRegion")
    }
    assert cells == {
        ("0", "0"): "Noël & fils",
        ("0", "1"): None,
        ("1", "0"): None,
        ("1", "1"): "Roux",
    }


def test_page_xml_gives_a_tall_cell_all_its_lines():
    tiers = Tier(BOXES[1], (1,), 1), Tier(BOXES[3], (2, 3), 1)
    row = Row((Cell(Box.around(BOXES[1:4]), None, tiers=tiers),), table=0)
    page = replace(PAGE, layout=replace(PAGE.layout, rows=(row,)))
    cell = etree.fromstring(written("page", page).encode()).find(".//{*}TableRegion/{*}TextRegion")
    lines = cell.iterfind("{*}TextLine/{*}TextEquiv/{*}Unicode")
    assert [line.text for line in lines] == ["Noël & fils", "Roux"]


@pytest.mark.parametrize("kind", ["page", "alto"])
def test_xml_says_when_the_scan_was_turned(kind):
    assert "turned 270 degrees" in written(kind, replace(BLANK, layout=Layout(3, 4, turns=3)))


def test_a_blank_page_gives_empty_transcripts():
    assert (written("txt", BLANK), json.loads(written("json", BLANK))) == ("", [])
    assert "TextLine" not in written("page", BLANK) + written("alto", BLANK)
