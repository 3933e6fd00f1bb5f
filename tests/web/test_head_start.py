import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from archive.imports import indexes
from archive.imports.head_start import Why
from archive.models import Answer, Basis, Content, Value, Way
from archive.review.answers import edit_field
from tests.workbooks import workbook

from . import census
from .building import exported, field_at, key, read_page, unread_page
from .importing import finished

HEADER = "page,surname,given_names,date\n"


@pytest.fixture
def client(archivist, signed_in):
    return signed_in(archivist)


@pytest.fixture
def preview(batch, client):
    def send(content, to=batch):
        file = SimpleUploadedFile("old.csv", content.encode() if type(content) is str else content)
        return finished(client, client.post(reverse("head-start", args=[to.pk]), {"file": file}))

    return send


@pytest.fixture
def upload(batch, client, preview):
    return lambda content, to=batch: confirm(client, preview(content, to))


def confirm(client, shown, **changes):
    guessed = {field.name: field.value() or "" for field in shown.context["form"]}
    return finished(client, client.post(shown.wsgi_request.get_full_path(), guessed | changes))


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
        (b"PK\x03\x04\xff\xfe", "It is damaged"),
        ("page,nom\np1,Noël".encode("cp1252"), "not UTF-8"),
        (HEADER, "no rows"),
        (HEADER + "p1,Berger,Anne,\n" * 4, "over 3 rows"),
    ],
    ids=lambda value: value[:12],
)
def test_a_bad_file_is_explained_and_stores_nothing(batch, preview, monkeypatch, content, message):
    monkeypatch.setattr(indexes, "MOST_ROWS", 3)
    read_page(batch)
    assert message in preview(content).text
    assert not Value.objects.exclude(answer=None).exists()


def test_a_file_over_the_limit_never_reaches_a_worker(batch, preview):
    assert "is over 20 MB" in preview(b" " * (20 * 2**20 + 1)).text
    assert not batch.errands.exists()


def test_a_workbook_in_other_words_is_guessed_and_waits_to_be_confirmed(batch, client, preview):
    read_page(batch, name="1903/0012")
    births = [
        ["Naissances"],
        ["Cliché", "Nom", "Prénom(s)", "Jour", "Mois", "Année", "Notes"],
        [12, "Berger", "Anne", 3, 7, 1905, "jumelle"],
    ]
    shown = preview(workbook({"Lisez-moi": [["Relevé"], ["par le cercle"]], "1903": births}))
    guessed = " ".join(field.value() or "-" for field in shown.context["form"].columns())
    assert guessed == "page surname given_names date:day date:month date:year -"
    assert "jumelle" in shown.text and not Answer.objects.exists()

    assert confirm(client, shown).context["outcome"].cells == {"stored": 3}
    assert exported(batch)[2]["date"] == "1905-07-03"


def test_a_file_with_no_header_is_matched_by_hand(page, client, preview):
    url = preview("p1;Anne Berger\np1;Marie Abel\n").wsgi_request.path
    shown = client.get(url, {"shown": 0, "header": 0})
    assert "at least one column" in confirm(client, shown).text
    confirm(client, shown, column_1="surname+given_names", surname_first="false")
    surnames = Answer.objects.filter(field__key="surname")
    assert {answer.written for answer in surnames} == {"Abel", "Berger"}


def test_an_ambiguous_order_of_day_and_month_is_asked(page, client, preview):
    shown = preview(HEADER + "p1,Berger,Anne,03/07/1905\n")
    assert "03/07/1905 could be read either way" in confirm(client, shown).text
    assert not Answer.objects.exists()
    confirm(client, shown, day_first="true")
    assert Answer.objects.get(field__key="date").standard == "1905-07-03"


def test_a_faulty_cell_is_listed_and_the_rest_is_taken(page, upload):
    response = upload(HEADER + "p1,Berger,Anne,31 juin 1905\n")
    assert [fault.line for fault in response.context["outcome"].faults] == [2]
    assert "31 juin 1905" in response.text
    assert {answer.written for answer in Answer.objects.all()} == {"Berger", "Anne"}


def test_an_index_can_be_imported_again_once_its_page_is_read(batch, client, upload):
    url = upload(HEADER + "p1,Berger,Anne,\n").wsgi_request.path
    read_page(batch)
    assert finished(client, client.post(url)).context["outcome"].cells == {"stored": 2}
