import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from archive.forms import head_start
from archive.models import Answer, Basis, Content, Value, Way
from archive.review.answers import edit_field
from archive.review.head_start import Why

from . import census
from .building import exported, field_at, key, read_page, unread_page

HEADER = "page,surname,given_names,date\n"


@pytest.fixture
def upload(batch, archivist, signed_in):
    def send(content, to=batch):
        file = SimpleUploadedFile("old.csv", content.encode() if type(content) is str else content)
        return signed_in(archivist).post(reverse("head-start", args=[to.pk]), {"file": file})

    return send


def test_a_partial_reordered_index_becomes_answers(page, upload, archivist):
    upload(
        "\ufeffBirths\r\nDate of the act;Page;Surname;Given names\r\n"
        "23/07/1905;p1.jpg;Bergier;Anne\r\n; p1.jpg;Abel;Marie\r\n"
    )
    first, second, third = exported(page.batch)
    assert (third["surname"], third["date"]) == ("Bergier", "1905-07-23")
    assert (first["single_keyed"], first["needs_review"]) == ("surname|given_names", "date")
    assert second["date_basis"] == Basis.DOUBTED
    assert set(Answer.objects.values_list("way", "mode", "author", "template_version")) == {
        (Way.IMPORTED, "blind", archivist.pk, page.version_id)
    }
    assert page.tasks.filter(state="open").count() == 4


def test_uploading_twice_changes_nothing(page, upload):
    index = HEADER + "p1,Abel,Marie,1903-05-01\np1,Abel,Jean Louis,19XX-06-02\n"
    assert upload(index).context["outcome"].cells == {"stored": 6}
    before = exported(page.batch)
    assert upload(index).context["outcome"].cells["answered"] == Answer.objects.count() == 6
    assert exported(page.batch) == before
    assert before[1]["date"] == "19XX-06-02"


def test_an_answer_is_never_replaced(page, upload, volunteer):
    key(field_at(page, 3, "surname"), "Bergère", volunteer)
    upload(HEADER + "p1,Berger,Anne,1905-07-03\n")
    assert field_at(page, 3, "surname").answers.get().written == "Bergère"


@pytest.mark.parametrize("column", ["unsure", "needs_review", "machine_only"])
def test_cells_that_the_index_doubts_are_left(page, upload, column):
    upload(f"{HEADER.strip()},{column}\np1,Berger,Anne,1905-07-03,surname|date\n")
    assert Answer.objects.get().written == "Anne"


@pytest.mark.parametrize("repeated", ["Abell", "id."])
def test_a_repeated_value_stays_a_ditto(page, upload, archivist, repeated):
    upload(HEADER + f"p1,Abell,Marie,1903-05-01\np1,{repeated},Jean Louis,\n")
    assert field_at(page, 2, "surname").value.content == Content.DITTO

    source = field_at(page, 1, "surname")
    edit_field(source, "Abeille", archivist, source.value.answer_id)
    assert exported(page.batch)[1]["surname"] == "Abeille"


def test_a_ditto_that_the_index_contradicts_becomes_text(page, upload):
    upload(HEADER + "p1,Abel,Marie,1903-05-01\np1,Aubel,Jean Louis,1904-06-02\n")
    assert [row["surname"] for row in exported(page.batch)] == ["Abel", "Aubel", "Berger"]


@pytest.mark.parametrize(
    "rows",
    [
        "p1,Abel,,\n",  # either of two
        "p1,Berger,Paul,1905-07-03\n",  # a twin whom the machine missed
        "p1,Berger,Anne,1905-07-03\np1,Berger,Anna,1905-07-03\n",  # two rows for one record
        "p1,Vial,Luc,1911-11-11\n",
    ],
)
def test_a_doubtful_pairing_is_reported_and_not_guessed(page, upload, rows):
    outcome = upload(HEADER + rows).context["outcome"]
    assert {each.why for each in outcome.passed_over} == {Why.UNPAIRED}
    assert not Answer.objects.exists()


def test_unknown_and_unread_pages_are_listed(page, upload):
    unread_page(page.batch, "p2")
    response = upload(HEADER + "p9,Roux,Luc,\np2,Vial,Luc,\np1,Berger,Anne,\n")
    passed_over = response.context["outcome"].passed_over
    assert {each.name: each.why for each in passed_over} == {"p9": Why.UNKNOWN, "p2": Why.UNREAD}
    assert "2 fields were taken" in response.text


def test_a_heading_is_stored_once_and_a_value_outside_a_list_is_left(archivist, upload):
    batch = census.batch_for("us-census-1930", archivist)
    people = [{"surname": "Ames", "given_names": name} for name in ("John", "Martha")]
    census.read(unread_page(batch, "p1"), *people)
    index = "page,surname,given_names,sex,state\np1,Ames,John,M,Ohio\np1,Ames,Martha,7,Ohio\n"

    assert upload(index, batch).context["outcome"].cells == {"stored": 6, "not_understood": 1}
    assert [row["state"] for row in exported(batch)] == ["Ohio", "Ohio"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "empty"),
        (b"PK\x03\x04\xff\xfe", "not UTF-8"),
        ("name,year\nBerger,1905\n", "no header"),
        (HEADER, "no rows"),
        (HEADER + "p1,Berger,Anne,1905-07-03\np1,Abel,Marie,01/05/1903\n", "old.csv: line 3"),
        (HEADER + "p1,Berger,Anne,\n" * 4, "over 3 rows"),
        (HEADER + " " * 1024**2, "over 1 MB"),
    ],
    ids=lambda value: value[:12],
)
def test_a_bad_file_is_explained_and_stores_nothing(batch, upload, monkeypatch, content, message):
    monkeypatch.setattr(head_start, "MOST_ROWS", 3)
    monkeypatch.setattr(head_start, "MOST_MEGABYTES", 1)
    read_page(batch)
    assert message in upload(content).context["form"].errors["file"][0]
    assert not Value.objects.exclude(answer=None).exists()
