import pytest
from django.urls import reverse

from archive.catalogue import progress
from archive.models import Batch, Collection, Membership, Mode, Role
from archive.review import staleness
from archive.review.answers import edit_field
from archive.review.withdrawal import set_withdrawn
from recognition.formats.index_csv import read_index
from recognition.scoring.records import score_index

from .building import ROWS, exported, field_at, key, member, parse_csv, read_page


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
        "single_keyed": "",
        "date_as_written": "3 Xbre 1905",
        "batch_archive": "Town archive",
        "batch_call_number": "2 E 14",
        "batch_title": "Table, 1903 to 1912",
        "batch_place": "",
        "batch_years": "1903–1912",
        "page_folio": "",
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
    content = download(signed_in(archivist), "batch-csv", page.batch)
    (tmp_path / "index.csv").write_bytes(content)

    assert content.startswith(b"\xef\xbb\xbfpage,row,")
    assert parse_csv(content.decode())[0]["surname"] == "'=1+1"
    values = read_index(tmp_path / "index.csv", page.definition)["p1"][0].values
    assert (values["surname"], values["given_names"]) == ("=1+1", 'Ζωή, "مريم"')


def test_a_title_cannot_break_the_download_header(batch, archivist, signed_in):
    Batch.objects.update(title='Décès"\r\nX: ../1')
    response = signed_in(archivist).get(reverse("batch-csv", args=[batch.pk]))
    assert response["Content-Disposition"] == "attachment; filename*=utf-8''d%C3%A9c%C3%A8s-x-1.csv"


def caveats(batch, row, field="surname"):
    cells = exported(batch)[row - 1]
    columns = ["needs_review", "machine_only", "single_keyed"]
    return {column for column in columns if field in cells[column].split("|")}


def test_one_persons_word_is_named_and_so_are_its_dittos(page, archivist, arbitrator):
    Collection.objects.update(mode=Mode.SOLO)
    key(field_at(page, 1, "surname"), "Abeille", archivist)
    edit_field(field_at(page, 2, "surname"), '"', arbitrator, None)
    assert caveats(page.batch, 1) == caveats(page.batch, 2) == {"single_keyed"}


def test_an_answer_that_waits_for_a_second_person_needs_review(page, volunteer):
    key(field_at(page, 1, "surname"), "Abeille", volunteer)
    assert caveats(page.batch, 1) == {"needs_review"}


def test_a_disputed_field_needs_review_and_is_not_finished(page, archivist, volunteer):
    key(field_at(page, 1, "surname"), "Abeille", volunteer)
    key(field_at(page, 1, "surname"), "Aubel", archivist)
    done = progress.of_batch(page.batch)
    assert (done.disputed, done.finished, done.checked, done.to_check) == (1, 0, 0, 8)
    assert caveats(page.batch, 1) == {"needs_review"}


def test_a_ditto_is_no_surer_than_the_dittos_above_it(batch, archivist):
    page = read_page(batch, [ROWS[0], ROWS[1], ROWS[1]])
    edit_field(field_at(page, 1, "surname"), "Abel", archivist, None)
    edit_field(field_at(page, 3, "surname"), '"', archivist, None)
    assert "needs_review" in caveats(batch, 3)

    edit_field(field_at(page, 2, "surname"), '"', archivist, None)
    assert not caveats(batch, 3)


@pytest.mark.parametrize("at_a_time", [1, 64])
def test_that_holds_however_many_pages_are_read_at_a_time(batch, archivist, monkeypatch, at_a_time):
    for limit in ("FIRST_PAGES", "MOST_PAGES"):
        monkeypatch.setattr(f"archive.exports.reading.{limit}", at_a_time)
    top, _between, foot = (read_page(batch, [ROWS[n > 1]], name=f"p{n}") for n in (1, 2, 3))
    edit_field(field_at(top, 1, "surname"), "Abeille", archivist, None)
    edit_field(field_at(foot, 1, "surname"), '"', archivist, None)
    found = [(row["surname"], "surname" in row["needs_review"]) for row in exported(batch)]
    assert found == [("Abeille", False), ("Abeille", True), ("Abeille", True)]


def test_a_stale_page_is_settled_before_it_is_exported(batch, collection):
    read_page(batch, accepted=["surname"])
    assert caveats(batch, 1) == {"machine_only"}
    Collection.objects.update(mode=Mode.CLASSIC)
    staleness.mark_stale(collection)
    assert caveats(batch, 1) == {"machine_only", "needs_review"}


def test_an_export_can_be_scored(page, archivist, signed_in, tmp_path):
    Collection.objects.update(mode=Mode.SOLO)
    key(field_at(page, 1, "surname"), "Abeille", archivist)
    (tmp_path / "index.csv").write_bytes(download(signed_in(archivist), "batch-csv", page.batch))
    index = read_index(tmp_path / "index.csv", page.definition)
    assert score_index(index, index, page.definition).fields["surname"].right.count == 3


def test_only_those_who_asked_and_have_answers_are_credited(page, collection, archivist, signed_in):
    names = ["asked", "did-not-ask", "withdrawn", "never-keyed"]
    people = [member(collection, Role.VOLUNTEER, name) for name in names]
    Membership.objects.exclude(user=people[1]).update(credited=True)
    for row, person in enumerate(people[:3], 1):
        key(field_at(page, row, "given_names"), "Luc", person)
    set_withdrawn(collection, people[2])

    screen = signed_in(archivist).get(reverse("export", args=[collection.pk]))
    assert '<p id="credits">asked</p>' in screen.text
    assert "No error rate can be claimed" in screen.text
