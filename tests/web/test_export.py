from django.urls import reverse

from archive.models import Batch
from archive.review.answers import edit_field
from recognition.formats.index_csv import read_index

from .building import exported, field_at, parse_csv, read_page


def download(client, name, subject):
    return b"".join(client.get(reverse(name, args=[subject.pk])).streaming_content)


def test_a_row_has_its_values_citation_and_what_was_checked(batch, archivist, signed_in):
    page = read_page(batch, accepted=["given_names"])
    edit_field(field_at(page, 3, "date"), "3 Xbre 1905", archivist, None)

    assert parse_csv(download(signed_in(archivist), "batch-csv", batch).decode())[2] == {
        "page": "p1",
        "row": "3",
        "surname": "Berger",
        "given_names": "Anne",
        "date": "1905-12-03",
        "needs_review": "surname",
        "machine_only": "surname|given_names",
        "date_as_written": "3 Xbre 1905",
        "batch_archive": "Town archive",
        "batch_call_number": "2 E 14",
        "batch_title": "Table, 1903 to 1912",
        "batch_place": "",
        "batch_years": "1903–1912",
        "record_id": str(page.records.last().uuid),
    }


def test_a_checked_ditto_of_an_unchecked_name_is_not_called_checked(page, archivist):
    edit_field(field_at(page, 2, "surname"), '"', archivist, None)
    assert "surname" in exported(page.batch)[1]["needs_review"]
    assert "surname" in exported(page.batch)[1]["machine_only"]

    edit_field(field_at(page, 1, "surname"), "Abel", archivist, None)
    assert "surname" not in exported(page.batch)[1]["needs_review"]


def test_provenance_says_who_settled_a_field(page, archivist):
    edit_field(field_at(page, 1, "surname"), "Abel", archivist, None)
    row = exported(page.batch)[0]
    assert (row["surname_basis"], row["surname_by"]) == ("edited", "archivist")
    assert (row["date_basis"], row["date_confidence"]) == ("doubted", "0.8")


def test_the_file_is_safe_in_a_spreadsheet_and_reads_back(page, archivist, signed_in, tmp_path):
    edit_field(field_at(page, 1, "surname"), "=1+1", archivist, None)
    edit_field(field_at(page, 1, "given_names"), 'Ζωή, "مريم"', archivist, None)
    content = download(signed_in(archivist), "template-csv", page.batch.template)
    (tmp_path / "index.csv").write_bytes(content)

    assert content.startswith(b"\xef\xbb\xbfpage,row,")
    assert parse_csv(content.decode())[0]["surname"] == "'=1+1"
    values = read_index(tmp_path / "index.csv", page.definition)["p1"][0].values
    assert (values["surname"], values["given_names"]) == ("=1+1", 'Ζωή, "مريم"')


def test_a_title_cannot_break_the_download_header(batch, archivist, signed_in):
    Batch.objects.update(title='Décès"\r\nX: ../1')
    response = signed_in(archivist).get(reverse("batch-csv", args=[batch.pk]))
    assert response["Content-Disposition"] == "attachment; filename*=utf-8''d%C3%A9c%C3%A8s-x-1.csv"
