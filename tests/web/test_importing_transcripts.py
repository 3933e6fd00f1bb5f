import io
import zipfile

import msgspec
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from archive.models import Answer, Basis, Content, Line, LineAnswer, Way
from archive.review.answers import edit_line, standing_answer
from recognition.template_files import load_template
from tests.transcripts import alto_xml, page_xml, region, table

from .building import field_at, image_bytes, key, read_page, unread_page
from .importing import finished

LINES = [
    ("Abell Marie 1er mai 1903", 105, 48, 890, 92),
    ("id. Jean Louis 2 juin 1904", 105, 98, 890, 142),
    ("Bergier Anne 3 juillet 1905", 105, 148, 890, 192),
]
TEXTS = [line[0] for line in LINES]
MISSED = ("Certifié conforme", 300, 250, 700, 290)
CELLS = {
    (0, 0): [("Abell", 110, 52, 280, 88)],
    (1, 0): [("id.", 110, 102, 280, 138)],
    (0, 1): [("Marie", 310, 52, 590, 70), ("A.", 310, 70, 590, 88)],
    (1, 1): [("Jean Louis 2 juin 1904", 310, 102, 890, 138)],  # runs into the next column
    (0, 2): [("1er mai 1903", 610, 52, 890, 88)],
}


@pytest.fixture
def send(batch, archivist, signed_in):
    def post(files, checked=True):
        client = signed_in(archivist)
        sent = [SimpleUploadedFile(*file) for file in files.items()]
        values = {"sending": "transcripts", "transcripts": sent, "checked": checked}
        return finished(client, client.post(reverse("head-start", args=[batch.pk]), values))

    return post


def zipped(members):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as package:
        for name, content in members.items():
            package.writestr(name, content)
    return {"export.zip": file.getvalue()}


def texts(page):
    return [(standing_answer(line) or line).text for line in page.lines.all()]


def skipped(response):
    return {file.name: why for why, files in response.context["skipped"] for file in files}


def scaled(by):
    return [(text, *(by * edge for edge in edges)) for text, *edges in LINES]


@pytest.mark.parametrize(
    "content",
    [
        page_xml(region(LINES)),
        page_xml(region(LINES, outlined=False), "C:\\scans\\P1.TIF", edition="2019"),
        page_xml(region(scaled(3)), size=(3000, 1050)),
        page_xml(
            region([(t, 350 - b, x, 350 - y, r) for t, x, y, r, b in LINES]), size=(350, 1000)
        ),
        page_xml(region([(t, 1000 - r, 350 - b, 1000 - x, 350 - y) for t, x, y, r, b in LINES])),
        alto_xml(LINES, version=2),
        alto_xml(scaled(4), "p1.png", (4000, 1400), 3, "inch1200"),
        alto_xml(scaled(0.5), "https://example.org/iiif/full/0/default.jpg", (500, 175)),
    ],
    ids=["page", "baselines", "larger", "sideways", "upside down", "alto 2", "alto 3", "alto 4"],
)
def test_a_transcript_becomes_the_corrections_of_the_same_lines(page, send, archivist, content):
    before = list(page.lines.all())
    send({"p1.xml": content})
    assert (texts(page), list(page.lines.all())) == (TEXTS, before)
    assert set(LineAnswer.objects.values_list("author", "imported")) == {(archivist.pk, True)}
    assert not Answer.objects.exists()  # a whole row is no one field


def test_lines_that_only_one_side_has_are_kept(page, send):
    send({"p1.xml": page_xml(region([LINES[0], LINES[1], MISSED]))})
    assert texts(page) == [*TEXTS[:2], "Berger Anne 1905-07-03", "Certifié conforme"]


def test_a_table_keeps_the_order_of_its_rows_and_a_form_takes_the_files(batch, page, send):
    send({"p1.xml": page_xml(region(LINES[::-1]))})
    assert texts(page) == TEXTS

    batch.template.versions.update(data=msgspec.to_builtins(load_template("us-draft-card-1917")))
    send({"p1.xml": page_xml(region([MISSED, LINES[1], LINES[0]]))}, checked=False)
    assert texts(page) == [MISSED[0], TEXTS[1], TEXTS[2], TEXTS[0]]


def test_cells_that_are_surely_fields_become_answers(page, send):
    send({"p1.xml": page_xml(table(CELLS))})
    assert texts(page)[:4] == ["Abell", "Marie", "A.", "1er mai 1903"]
    assert {
        (a.written, a.standard, a.way) for a in Answer.objects.filter(content=Content.TEXT)
    } == {
        ("Abell", "Abell", Way.IMPORTED),
        ("Marie A.", "Marie A.", Way.IMPORTED),
        ("1er mai 1903", "1903-05-01", Way.IMPORTED),
    }
    assert field_at(page, 1, "date").value.basis == Basis.IMPORTED
    assert field_at(page, 2, "surname").value.standard == "Abell"  # a ditto


def test_unchecked_text_fills_no_field(page, send):
    send({"p1.xml": page_xml(table(CELLS))}, checked=False)
    assert "Abell" in texts(page) and not Answer.objects.exists()


@pytest.mark.parametrize(
    "body", [table(CELLS), region([*LINES, MISSED, MISSED])], ids=["cells", "lines"]
)
def test_importing_twice_changes_nothing(page, send, body):
    def stored():
        return [list(model.objects.values()) for model in (Line, LineAnswer, Answer)]

    send({"p1.xml": page_xml(body)})
    before = stored()
    assert send({"p1.xml": page_xml(body)}).context["accepted"][0].counts["lines"] == 0
    assert stored() == before


def test_a_later_export_replaces_an_earlier_one_however_it_is_cut(page, send):
    send({"p1.xml": page_xml(table(CELLS))})
    send({"p1.xml": page_xml(region(LINES))})
    assert list(filter(None, texts(page))) == TEXTS


def test_a_persons_work_is_never_overwritten(page, send, volunteer):
    edit_line(page.lines.first(), "Abeille Marie", volunteer, None)
    key(field_at(page, 1, "surname"), "Abeille", volunteer)
    [report] = send({"p1.xml": page_xml(table(CELLS))}).context["accepted"]
    assert texts(page)[0] == "Abeille Marie" and "Abell" not in texts(page)
    assert field_at(page, 1, "surname").answers.get().written == "Abeille"
    assert report.counts["kept"] == 4


def test_each_file_of_a_transkribus_export_is_accounted_for(batch, page, send):
    second = read_page(batch, name="0002")
    unread_page(batch, "p3")
    read_page(batch, name="p4")
    members = {
        "mets.xml": '<ns3:mets xmlns:ns3="http://www.loc.gov/METS/"/>',
        "p1.jpg": image_bytes(),
        "page/0001_p1.xml": page_xml(region(LINES)),
        "alto/0001_p1.xml": alto_xml([MISSED], version=2),
        "alto/0002_2.xml": alto_xml(LINES, version=2),
        "page/p3.xml": page_xml(region(LINES), "p3.jpg"),
        "page/p4.xml": page_xml(region(LINES), "p4.jpg", (1000, 500)),
        "page/p9.xml": page_xml(region(LINES), "p9.jpg"),
        "page/cut.xml": page_xml(region(LINES))[:300],
    }
    response = send(zipped({f"77/Births/{name}": each for name, each in members.items()}))
    assert texts(page) == texts(second) == TEXTS
    reasons = {
        "mets.xml": "neither PAGE nor ALTO",
        "p1.jpg": "neither PAGE nor ALTO",
        "alto/0001_p1.xml": "in another file",
        "page/p3.xml": "not been read yet",
        "page/p4.xml": "another shape",
        "page/p9.xml": "no page named",
        "page/cut.xml": "not valid",
    }
    found = skipped(response)
    assert len(found) == len(reasons)
    assert all(words in found[f"77/Births/{name}"] for name, words in reasons.items())


def test_images_of_one_name_go_by_their_folders_or_not_at_all(batch, send):
    first, second = read_page(batch, name="1903/12"), read_page(batch, name="1904/12")
    content = page_xml(region(LINES), "12.jpg")
    assert "fits several" in skipped(send({"12.xml": content}))["12.xml"]
    send(zipped({"1904/page/12.xml": content}))
    assert texts(second) == TEXTS != texts(first)


def test_loose_files_for_escriptoriums_pdf_pages_are_one_import(batch, page, send):
    other = read_page(batch, name="book-0002")
    images = {"a.xml": "p1.pdf_page_1.png", "b.xml": "book.pdf_page_2.png"}
    send({name: alto_xml(LINES, image) for name, image in images.items()})
    assert texts(page) == texts(other) == TEXTS
    assert batch.errands.count() == 1
