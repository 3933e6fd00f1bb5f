"""PAGE, ALTO, PDF, IIIF and the training set."""

import io
import json
import posixpath

import pypdfium2
import pytest
from lxml import etree
from PIL import Image

from archive.catalogue.page_marks import decide_twins
from archive.intake import pictures
from archive.models import Page
from archive.processing.storing import store_records, store_result
from archive.review.answers import edit_line
from recognition import results
from recognition.errors import InputError
from recognition.formats.xml_lines import parse_xml_lines
from recognition.results import Box, Cell, FieldReading, LineReading, Row, Word

from .building import unread_page
from .census import batch_for
from .documents import correct, document, unpacked
from .schemas import ALTO, PAGE, check_iiif, xml_schema

SIZE = (1000, 400)
LEFTS = {"surname": 100, "given_names": 300, "date": 620}
ROWS = [("Abel", "Marie", "1903"), ("Bcrger", "Anne", "1905"), ("Caron", "Luc", "1907")]


def store(page, lines, rows=(), records=()):
    """Each line is a list of words."""
    boxes = [Box.around(word.box for word in words) for words in lines]
    found = tuple(results.Line(((b.x, b.bottom), (b.right, b.bottom)), b.h, b) for b in boxes)
    layout = results.Layout(*SIZE, lines=found, rows=tuple(rows))
    reading = results.PageReading("test", tuple(LineReading(tuple(w), 0.8) for w in lines))
    for result in layout, reading:
        store_result(page, result, "test")
    store_records(page, page.batch.template.current, results.PageResult(layout, reading, records))
    return Page.objects.get(pk=page.pk)


def table_page(batch, name="p1"):
    lines, rows, records = [[Word("Tablc", 0.5, Box(400, 20, 200, 40))]], [], []
    for number, row in enumerate(ROWS):
        y = 100 + 60 * number
        words = {
            k: Word(t, 0.8, Box(LEFTS[k], y, 150, 40)) for k, t in zip(LEFTS, row, strict=True)
        }
        cells = Cell(Box(90, y, 500, 50), len(lines)), Cell(Box(600, y, 300, 50), len(lines) + 1)
        rows.append(Row(cells, 0))
        lines += [[words["surname"], words["given_names"]], [words["date"]]]
        fields = {key: FieldReading(w.text, w.text, 0.8, w.box) for key, w in words.items()}
        records.append(results.Record(fields, Box(90, y, 810, 50)))
    return store(unread_page(batch, name, SIZE), lines, rows, records)


@pytest.fixture
def corrected(batch, archivist):
    page = table_page(batch)
    edit_line(page.lines.first(), "Table <décennale> Ωμέγα", archivist, None)
    correct(page, 2, archivist, surname="Le Bærger", given_names="Anne")
    correct(page, 3, archivist, given_names="", date="4/7/1911")
    return page


TEXT = [
    "Table <décennale> Ωμέγα",
    "Abel Marie",
    "1903",
    "Le Bærger Anne",
    "1905",
    "Caron",
    "4/7/1911",
]


def only(files, ending):
    [name] = [name for name in files if name.endswith(ending)]
    return name, files[name]


def texts(xml):
    return [line.text for line in parse_xml_lines(xml).lines]


@pytest.mark.parametrize(("format", "schema"), [("page", PAGE), ("alto", ALTO), ("training", PAGE)])
def test_xml_is_valid_and_names_its_image(corrected, format, schema):
    unread_page(corrected.batch, "unread")
    files = unpacked(format, corrected.batch)
    for name in (name for name in files if name.endswith(".xml")):
        image = posixpath.join(posixpath.dirname(name), parse_xml_lines(files[name]).image)
        assert posixpath.normpath(image) in files
        xml_schema(schema).assertValid(etree.fromstring(files[name]))
    assert "not checked" in files["README.txt"].decode()


@pytest.mark.parametrize("format", ["page", "alto"])
def test_corrections_of_lines_and_of_fields_stand_in_the_text(corrected, format):
    assert texts(only(unpacked(format, corrected.batch), ".xml")[1]) == TEXT


def test_a_corrected_cell_keeps_its_place_in_the_table(corrected):
    root = etree.fromstring(only(unpacked("page", corrected.batch), ".xml")[1])
    cell = root.find(".//{*}TableCellRole[@rowIndex='1'][@columnIndex='0']").getparent().getparent()
    assert cell.findtext("{*}TextLine/{*}TextEquiv/{*}Unicode") == "Le Bærger Anne"


def test_checked_only_leaves_out_the_machines_text(corrected):
    xml = only(unpacked("alto", corrected.batch, checked_only=True), ".xml")[1]
    assert texts(xml) == [TEXT[0], "Le Bærger Anne", "4/7/1911"]


def test_a_corrected_name_replaces_only_its_own_words_in_prose(archivist):
    said = ["fils", "de", "Jean", "Mortin", "maçon"]
    words = [Word(text, 0.8, Box(100 * at, 50, 90, 40)) for at, text in enumerate(said)]
    page = unread_page(batch_for("fr-act", archivist), "p1", SIZE)
    box = Box(0, 50, 490, 40)
    fields = {
        f.id: FieldReading("", "", 0.8, box) for f in page.batch.template.current.definition.fields
    }
    fields["father_name"] = FieldReading("Jean Morton", "Jean Morton", 0.8, box)
    page = store(page, [words], records=[results.Record(fields, box)])
    correct(page, 1, archivist, father_name="Jean Martin")
    assert texts(only(unpacked("page", page.batch), ".xml")[1]) == ["fils de Jean Martin maçon"]


def test_boxes_follow_a_scan_whose_copy_is_smaller(batch, monkeypatch):
    monkeypatch.setattr(pictures, "VIEW_SIDE", 500)
    table_page(batch)
    files = unpacked("page", batch)
    read = parse_xml_lines(only(files, ".xml")[1])
    assert Image.open(io.BytesIO(only(files, ".jpg")[1])).size == (read.width, read.height)
    assert read.lines[0].outline[[0, 2]].tolist() == [[200, 10], [300, 30]]


def test_any_page_name_unpacks_inside_the_folder_and_apart(batch):
    for name in "../up", "a:b", "A?b", "box 1/nul", "Été":
        unread_page(batch, name)
    names = [name.partition("/")[2] for name in unpacked("alto", batch) if name.endswith(".xml")]
    clash = batch.pages.get(name="A?b").pk
    assert names == ["_/up.xml", "a_b.xml", f"A_b-{clash}.xml", "box 1/_nul.xml", "Été.xml"]


def test_the_training_set_holds_only_what_people_gave_letter_for_letter(corrected, archivist):
    correct(corrected, 1, archivist, surname="Ab?l", given_names="Marie", date="1903")
    table_page(corrected.batch, "untouched")
    files = unpacked("training", corrected.batch)
    name, xml = only(files, ".xml")
    assert sorted(texts(xml)) == ["1903", "Le Bærger Anne", TEXT[0]]
    assert only(files, ".jpg")[0] == name.replace("truth", "scans").replace(".xml", ".jpg")


def test_nothing_to_export_is_refused_with_the_reason(batch):
    with pytest.raises(InputError, match="no page"):
        document("pdf", batch)
    table_page(batch)
    with pytest.raises(InputError, match="Nobody has corrected"):
        document("training", batch)


def test_a_page_that_shows_a_withdrawn_record_is_left_out_whole(corrected):
    table_page(corrected.batch, "p2")
    corrected.records.filter(pk=corrected.records.first().pk).update(withdrawn=True)
    files = unpacked("page", corrected.batch, public_only=True)
    assert only(files, ".xml")[0].endswith("p2.xml") and only(files, ".jpg")[0].endswith("p2.jpg")


def test_a_second_scan_is_left_out_with_what_is_withdrawn(corrected, archivist):
    table_page(corrected.batch, "p2")
    again = table_page(corrected.batch, "p3")
    again.twin = corrected
    decide_twins(again, again, archivist)
    corrected.records.filter(pk=corrected.records.first().pk).update(withdrawn=True)
    files = unpacked("page", corrected.batch, public_only=True)
    assert only(files, ".jpg")[0].endswith("p2.jpg")
    assert sum(name.endswith(".jpg") for name in unpacked("page", corrected.batch)) == 3


def test_pdfium_finds_the_words_where_they_are_and_draws_only_the_scan(corrected, archivist):
    Page.objects.update(folio="12v")
    many = "".join(map(chr, range(0x4E00, 0x4E00 + 200)))
    edit_line(table_page(corrected.batch, "p2").lines.first(), many, archivist, None)
    pdf = pypdfium2.PdfDocument(document("pdf", corrected.batch))
    page = pdf[0]
    found, scale = page.get_textpage(), SIZE[0] / page.get_width()
    assert found.get_text_range().split() == " ".join(TEXT).split()
    for word, box in ("marie", (300, 100, 450, 140)), ("4/7/1911", (620, 220, 770, 260)):
        found.count_rects(*found.search(word).get_next())
        left, bottom, right, top = (scale * edge for edge in found.get_rect(0))
        assert (left, SIZE[1] - top, right, SIZE[1] - bottom) == pytest.approx(box, abs=2)
    assert page.render(2).to_pil().convert("L").crop((1, 1, 470, 190)).getextrema() == (240, 240)
    assert many in pdf[1].get_textpage().get_text_range()
    assert pdf.get_page_label(0) == "12v" and "not checked" in pdf.get_metadata_value("Subject")


def test_iiif_holds_all_that_it_points_to_and_is_valid(corrected):
    unread_page(corrected.batch, "unread")
    files = unpacked("iiif", corrected.batch, address="https://example.org/iiif/")
    manifest = json.loads(only(files, "manifest.json")[1])
    canvas = manifest["items"][0]

    def served(url):
        return files[url.removeprefix("https://example.org/iiif/")]

    assert Image.open(io.BytesIO(served(canvas["items"][0]["items"][0]["body"]["id"]))).size == SIZE
    records, lines = (json.loads(served(each["id"])) for each in canvas["annotations"])
    assert [each["body"]["value"] for each in lines["items"]] == TEXT
    second = records["items"][1]
    assert second["motivation"] == "supplementing"
    assert second["target"] == f"{canvas['id']}#xywh=90,160,810,50"
    assert second["body"]["value"].startswith("Surname: Le Bærger\n")
    assert second["body"]["value"].endswith("seen by no person: Date of the act.")
    for each in manifest, records, lines:
        check_iiif(each)
