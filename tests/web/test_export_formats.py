import io
import json
import shutil
import subprocess
from datetime import timedelta

import openpyxl
import pytest
from django.core.files.storage import default_storage
from django.urls import reverse
from django.utils import timezone
from python_calamine import CalamineWorkbook

from archive.catalogue.page_templates import mark_as_holding_no_records
from archive.catalogue.record_templates import add_template
from archive.exports import errands as exports
from archive.exports import workbook
from archive.exports.reading import read_page as index_page
from archive.exports.reading import read_pages, read_record
from archive.exports.selection import Selection
from archive.jobs import errands
from archive.models import Errand, Job, Page, Record
from archive.processing.storing import store_records
from archive.review.answers import edit_field
from recognition import results
from recognition.formats.index_csv import read_index
from recognition.template_files import load_template

from .building import ROWS, field_at, parse_csv, read_page, unread_page
from .exporting import fetch, sheets_of
from .test_prose import END, START, read

FORMULAS = ["-do-", "=1+1", "+son", "@home"]
CONVERTIBLE = [
    "3/12",
    "0012",
    "1-2",
    "1905-12",
    "1E5",
    "10:30",
    "5%",
    "(3)",
    "True",
    "3 Mar",
    "1.10",
]
HARMLESS = ["Zoé", "Ζωή", "مريم", 'a, "b"; c', "Marie 2", "<r>&</r>", "17XX"]
TRAPS = FORMULAS + CONVERTIBLE + HARMLESS


@pytest.fixture
def client(archivist, signed_in):
    return signed_in(archivist)


@pytest.fixture
def traps(batch):
    return read_page(batch, [("Abel", text, "1905-12-03") for text in [*TRAPS, "-5"]], "0012")


def rows_in(client, batch, format="csv", **options):
    return parse_csv(fetch(client, batch, format, **options).decode())


def census_page(collection, archivist, rows):
    """Each cell holds its field's id and its row, unless `rows` says otherwise."""
    template = add_template(collection, load_template("us-census-1930"), archivist)
    page = unread_page(collection.batches.create(title="Census", template=template), "c1")
    definition, box = template.current.definition, results.Box(1, 1, 9, 9)
    records = []
    for number, row in enumerate(rows, 1):
        texts = {
            f.id: row.get(f.id, f.id if f.id in definition.heading_ids else f"{f.id} {number}")
            for f in definition.enabled_fields
        }
        fields = {k: results.FieldReading(text, text, 0.8, box) for k, text in texts.items()}
        records.append(results.Record(fields, results.Box(1, 50 * number, 900, 40)))
    layout, reading = results.Layout(page.width, page.height), results.PageReading("test", ())
    store_records(page, template.current, results.PageResult(layout, reading, records))
    return page


def test_each_value_stays_under_its_heading_on_every_row(collection, archivist, client):
    page = census_page(collection, archivist, [{}, {"given_names": ""}, {}])

    rows = rows_in(client, page.batch, as_written="on", confidence="on", provenance="on")

    assert not any(None in row or None in row.values() for row in rows)
    assert [row["county"] for row in rows] == ["county"] * 3
    assert [row["given_names"] for row in rows] == ["given_names 1", "", "given_names 3"]
    assert [row["surname_as_written"] for row in rows] == ["surname 1", "surname 2", "surname 3"]
    assert [row["record_id"] for row in rows] == [str(each.uuid) for each in page.records.all()]
    assert (rows[2]["age_confidence"], rows[2]["age_basis"]) == ("0.8", "doubted")


def test_blank_and_unread_pages_are_listed_only_when_asked_for(page, archivist, client):
    batch = page.batch
    mark_as_holding_no_records(unread_page(batch, "p2"), archivist)
    unread_page(batch, "p3")
    Job.objects.filter(page=unread_page(batch, "p4")).update(state=Job.State.FAILED)
    statuses = [("p1", "read")] * 3 + [("p2", "blank"), ("p3", "unread"), ("p4", "failed")]

    assert {row["page"] for row in rows_in(client, batch)} == {"p1"}
    rows = rows_in(client, batch, every_page="on", provenance="on")
    assert [(row["page"], row["page_status"]) for row in rows] == statuses
    assert (rows[4]["batch_call_number"], rows[4]["date_by"]) == ("2 E 14", "")
    lines = map(json.loads, fetch(client, batch, "jsonl", every_page="on").splitlines())
    assert [(line["page"]["name"], line["page"]["status"]) for line in lines] == statuses

    about = str(sheets_of(fetch(client, batch, "xlsx"))["About"])
    screen = client.get(reverse("export", args=[batch.collection_id])).text
    for text in (about, screen, fetch(client, batch, "summary").decode()):
        assert "1 page has not been read" in text
        assert "Reading failed on 1 page" in text
        assert "No error rate can be claimed" in text


def test_the_csv_has_one_bom_marks_formulas_and_reads_back_unchanged(traps, client, tmp_path):
    content = fetch(client, traps.batch, "csv")
    (tmp_path / "index.csv").write_bytes(content)

    assert content.startswith(b"\xef\xbb\xbfpage,") and content.count(b"\xef\xbb\xbf") == 1
    assert [row["given_names"] for row in parse_csv(content.decode())] == [
        *(f"'{text}" for text in FORMULAS),
        *(f"\t{text}" for text in CONVERTIBLE),
        *HARMLESS,
        "-5",
    ]
    index = read_index(tmp_path / "index.csv", traps.definition)
    assert [row.values["given_names"] for row in index["0012"]] == [*TRAPS, "-5"]
    (tmp_path / "index.xlsx").write_bytes(fetch(client, traps.batch, "xlsx"))
    assert read_index(tmp_path / "index.xlsx", traps.definition) == index


def test_the_csv_for_programs_adds_nothing(traps, client):
    assert fetch(client, traps.batch, "plain-csv").startswith(b"page,")
    rows = rows_in(client, traps.batch, "plain-csv")
    assert [(row["page"], row["given_names"]) for row in rows[:-1]] == [("0012", t) for t in TRAPS]


@pytest.mark.skipif(not shutil.which("soffice"), reason="no soffice on PATH")
def test_libreoffice_opens_both_whole_with_texts_still_text(traps, client, tmp_path):
    def opened(format, *options):
        (source := tmp_path / f"index.{format}").write_bytes(fetch(client, traps.batch, format))
        profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
        convert = ["--convert-to", "xlsx", "--outdir", tmp_path / format]
        subprocess.run(["soffice", profile, "--headless", *options, *convert, source], check=True)
        _heading, *rows = openpyxl.load_workbook(tmp_path / format / "index.xlsx").active.rows
        assert {(row[0].value.strip(), row[0].data_type) for row in rows} == {("0012", "s")}
        assert [row[1].value for row in rows] == list(range(1, len(TRAPS) + 2))
        assert [row[-1].value for row in rows] == [str(each.uuid) for each in traps.records.all()]
        assert {row[3].data_type for row in rows[:-1]} == {"s"}
        return [row[3].value for row in rows]

    # UTF-8 and American English, detecting dates and evaluating formulas as Excel does.
    shown = opened("csv", "--infilter=CSV:44,34,76,1,,1033,false,true,false,false,false,0,true")
    assert shown.pop() == -5
    assert [text.lstrip("'\t") for text in shown] == TRAPS
    assert opened("xlsx") == [*TRAPS, "-5"]


def test_a_workbook_has_numbers_as_numbers_and_all_else_as_text(collection, archivist, client):
    ages = ["34", "3/12", "07", "=1+1", "bell\x07", "<r>&</r>", "_x0041_"]
    page = census_page(collection, archivist, [{"age": age, "surname": "12"} for age in ages])

    book = CalamineWorkbook.from_filelike(
        io.BytesIO(fetch(client, page.batch, "xlsx", confidence="on"))
    )

    heading, *rows = book.get_sheet_by_index(0, load_merged_cells=False).to_python()
    columns = dict(zip(heading, zip(*rows, strict=True), strict=True))
    assert columns["age"] == (34, *ages[1:])
    assert (columns["surname"][0], columns["row"][1], columns["age_confidence"][0]) == (
        "12",
        2,
        0.8,
    )


def test_rows_that_a_sheet_cannot_hold_go_on_to_the_next(page, client, monkeypatch):
    monkeypatch.setattr(workbook, "ROWS_A_SHEET", 2)
    first, second, about = sheets_of(fetch(client, page.batch, "xlsx")).values()
    assert first[0] == second[0]
    assert [row[1] for row in first[1:] + second[1:]] == [1, 2, 3]
    assert "9 not checked" in str(about)


def test_a_collection_with_two_templates_loses_no_field(page, collection, archivist, client):
    census_page(collection, archivist, [{}])
    url = reverse("export", args=[collection.pk])

    rows = parse_csv(client.post(url, {"format": "csv"}).getvalue().decode())
    assert [(row["date"], row["age"]) for row in rows[2:]] == [("1905-07-03", ""), ("", "age 1")]
    assert rows[0]["page_template"] != rows[3]["page_template"]
    one = client.post(url, {"format": "csv", "template": page.batch.template_id})
    assert len(parse_csv(one.getvalue().decode())) == 3

    client.post(url, {"format": "xlsx"})
    errands.run_waiting(exports.EXPORTS)
    table, census, _about = sheets_of(Errand.objects.get().output.read()).values()
    assert (len(table), len(census), "age" in table[0], "age" in census[0]) == (4, 2, False, True)


def test_json_lines_names_people_only_when_asked(page, archivist, client):
    edit_field(field_at(page, 1, "date"), "3 Xbre 1905", archivist, None)
    assert b'"archivist"' not in fetch(client, page.batch, "jsonl")

    first = json.loads(fetch(client, page.batch, "jsonl", provenance="on").splitlines()[0])
    assert first["fields"]["date"] == {
        "value": "1905-12-03",
        "as_written": "3 Xbre 1905",
        "content": "text",
        "basis": "edited",
        "by": "archivist",
        "confidence": None,
        "needs_review": False,
        "machine_only": False,
        "single_keyed": False,
        "page_id": page.pk,
        "box": {"x": 600, "y": 50, "w": 300, "h": 40},
    }


def test_records_can_be_left_out_and_the_rest_keep_their_rows(page, archivist, client):
    for key, text in zip(["surname", "given_names", "date"], ROWS[2], strict=True):
        edit_field(field_at(page, 3, key), text, archivist, None)
    edit_field(field_at(page, 1, "surname"), "Abel", archivist, None)
    assert [row["row"] for row in rows_in(client, page.batch, checked_only="on")] == ["3"]
    assert b"leaves out records" in fetch(client, page.batch, "summary", checked_only="on")

    Record.objects.filter(pk=page.records.first().pk).update(withdrawn=True)
    public = rows_in(client, page.batch, public_only="on")
    assert [(row["row"], row["surname"]) for row in public] == [("2", ""), ("3", "Berger")]
    Page.objects.update(withdrawn=True)
    assert rows_in(client, page.batch, public_only="on", every_page="on") == []


def test_a_ditto_does_not_give_away_a_withdrawn_page(batch, archivist, client):
    first, _second = (read_page(batch, [row], f"p{n}") for n, row in enumerate(ROWS[:2]))
    assert rows_in(client, batch, public_only="on")[1]["surname"]
    Page.objects.filter(pk=first.pk).update(withdrawn=True)
    assert [row["surname"] for row in rows_in(client, batch, public_only="on")] == [""]


def test_a_page_read_alone_knows_the_dittos_on_pages_before_it(batch, archivist):
    pages = [read_page(batch, [ROWS[n > 0]], f"p{n}") for n in range(6)]
    for page in pages[:2] + pages[3:]:
        edit_field(field_at(page, 1, "surname"), '"' if page != pages[0] else "Ab", archivist, None)

    whole = list(read_pages(Selection.of_batch(batch)))

    surnames = [page.records[0].cells["surname"] for page in whole]
    assert [cell.needs_review for cell in surnames] == [False] * 2 + [True] * 4
    assert {cell.standard for cell in surnames} == {"Ab"}
    assert [index_page(page) for page in pages] == whole


def test_an_act_runs_on_past_a_blank_page_however_it_is_read(collection, archivist):
    template = add_template(collection, load_template("fr-act"), archivist)
    batch = collection.batches.create(title="Acts", template=template)
    first, blank, last = (unread_page(batch, name, (1400, 800)) for name in ("p1", "p2", "p3"))
    Page.objects.filter(pk=blank.pk).update(blank=True, holds_no_records=True)
    first, last = read(first, START), read(last, END)
    selection = Selection.of_batch(batch)

    whole = list(read_pages(selection))

    kinds = [[page.kind_of(record) for record in page.records] for page in whole]
    assert kinds == [["burial", "birth"], [], ["burial"]]
    assert [index_page(first), index_page(last)] == whole[::2]
    assert list(read_pages(selection, start=last)) == whole[2:]
    assert read_record(last.records.first()) == (whole[0], whole[0].records[1])


def test_queries_do_not_grow_with_each_page(batch, django_assert_max_num_queries):
    for number in range(12):
        read_page(batch, ROWS[:1], f"p{number}")
    with django_assert_max_num_queries(12):
        assert len(list(read_pages(Selection.of_batch(batch)))) == 12


def test_a_prepared_file_is_listed_once_and_deleted_in_time(page, client):
    url = reverse("batch-export", args=[page.batch_id])
    for _click in range(2):
        assert "Waiting its turn" in client.post(url, {"format": "xlsx"}, follow=True).text
    download = reverse("export-file", args=[Errand.objects.get().pk])
    assert client.get(download).status_code == 404

    errands.run_waiting(exports.EXPORTS)
    exports.delete_old()
    assert download in client.get(url).text
    assert "table-1903-to-1912.xlsx" in client.get(download)["Content-Disposition"]

    stored = Errand.objects.get().output.name
    Errand.objects.update(created_at=timezone.now() - timedelta(days=8))
    exports.delete_old()
    assert not Errand.objects.exists() and not default_storage.exists(stored)
