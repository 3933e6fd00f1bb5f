"""Running text in the web application, on a page with known contents."""

import json

import pytest
from django.urls import reverse
from playwright.sync_api import expect

from archive.catalogue.record_templates import add_template
from archive.learning import teaching
from archive.models import Page, Retag
from archive.processing.storing import store_records, store_result
from archive.review.answers import edit_field
from archive.review.passages import passages
from recognition.template_files import load_template
from tests.recognition.prose_pages import BIRTH, BURIAL, result_of

from .browsing import cell, expect_checked, expect_field, sign_in
from .building import exported, field_at, key, unread_page


def read(page, lines):
    result = result_of(lines)
    store_result(page, result.layout, "test")
    store_records(page, page.batch.template.current, result)
    return Page.objects.get(pk=page.pk)


@pytest.fixture
def acts(collection, archivist):
    template = add_template(collection, load_template("fr-act"), archivist)
    batch = collection.batches.create(title="Acts", template=template)
    return read(unread_page(batch, "p1", (1400, 800)), BIRTH + BURIAL)


def retag(client, page, text, **changes):
    record, words = passages(page)[0]
    place = [word.text for word in words].index(text)
    sent = {"first": place, "last": place, "text": text, "category": "place", "person": "act"}
    return client.post(reverse("retag", args=[record.pk]), sent | changes)


def tag_of(page, text):
    return next((w.category, w.person) for w in passages(page)[0][1] if w.text == text)


def test_acts_are_queued_keyed_and_exported(acts, volunteer):
    key(field_at(acts, 2, "date"), "4 avril 1820", volunteer)

    birth, burial = exported(acts.batch)

    assert (birth["event"], birth["surname"], burial["date"]) == ("birth", "Morel", "1820-04-04")
    assert "date" in birth["needs_review"].split("|")
    assert "date" not in burial["needs_review"].split("|")


START, END = BURIAL + BIRTH[:3], BIRTH[3:] + BURIAL


@pytest.fixture
def halves(acts):
    return read(acts, START), read(unread_page(acts.batch, "p2", (1400, 800)), END)


def places(batch):
    return [(row["page"], row["row"]) for row in exported(batch)]


def test_an_act_that_runs_over_the_page_is_one_row_in_whatever_order_it_is_read(acts):
    second, third = (unread_page(acts.batch, name, (1400, 800)) for name in ("p2", "p3"))
    read(third, END)
    assert places(acts.batch)[2:] == [("p3", "1"), ("p3", "2")]

    read(second, START)
    birth = exported(acts.batch)[3]

    assert places(acts.batch)[2:] == [("p2", "1"), ("p2", "2"), ("p3", "1")]
    assert (birth["father_name"], birth["mother_name"]) == ("Pierre Morel", "Jeanne Perrin")


def test_answers_in_either_half_are_exported_after_reading_again(halves, arbitrator):
    first, second = halves
    for page, row, name, text in [
        (first, 2, "witnesses", "Yves Hamon"),
        (second, 1, "witnesses", "Jean Robin"),
        (second, 1, "place", "Rennes"),
    ]:
        edit_field(field_at(page, row, name), text=text, seen=None, author=arbitrator)
    read(second, END), read(first, START)

    birth = exported(first.batch)[1]

    assert (birth["witnesses"], birth["place"]) == ("Yves Hamon; Jean Robin", "Rennes")
    assert {"witnesses", "place"} & set(birth["needs_review"].split("|")) == {"place"}


def test_halves_that_people_answer_differently_are_two_rows(halves, arbitrator):
    for page, row, text in zip(halves, (2, 1), ("Redon", "Rennes"), strict=True):
        edit_field(field_at(page, row, "place"), text=text, seen=None, author=arbitrator)

    assert [row["place"] for row in exported(halves[0].batch)[1:3]] == ["Redon", "Rennes"]


def test_the_editor_links_an_end_to_its_start_until_it_names_another(halves, arbitrator, signed_in):
    client, (first, second) = signed_in(arbitrator), halves
    assert "ends the last act of p1" in client.get(second.get_absolute_url()).text

    edit_field(field_at(second, 1, "surname"), text="Guillou", seen=None, author=arbitrator)

    assert "ends the last act" not in client.get(second.get_absolute_url()).text
    assert len(exported(first.batch)) == 4


def test_confirming_a_relative_date_keeps_its_day(acts, arbitrator):
    field = field_at(acts, 1, "date")

    answer = edit_field(field, text=field.value.written, seen=None, author=arbitrator)

    assert (answer.written, answer.standard) == ("hier [1820-02-29]", "1820-02-29")


def test_reading_again_keeps_records_and_peoples_tags(acts, arbitrator, signed_in):
    before = [row["record_id"] for row in exported(acts.batch)]
    retag(signed_in(arbitrator), acts, "laboureur,", category="occupation", person="father")

    acts = read(acts, [line.replace("laboureur", "labourent") for line in BIRTH + BURIAL])

    assert [row["record_id"] for row in exported(acts.batch)] == before
    assert tag_of(acts, "labourent,") == ("occupation", "father")


def test_tagging_offers_the_words_to_their_field(acts, arbitrator, signed_in):
    reply = retag(signed_in(arbitrator), acts, "Robin", category="surname", person="spouse").json()

    assert reply["offer"] == {
        "field": field_at(acts, 1, "spouse_name").pk,
        "label": "Spouse",
        "text": "Robin",
    }


@pytest.mark.parametrize(
    "changes", [{"text": "Rennes"}, {"first": 900, "last": 901}, {"last": 0}, {"person": "king"}]
)
def test_a_stale_or_wrong_selection_tags_nothing(acts, arbitrator, signed_in, changes):
    record, words = passages(acts)[0]
    place = [word.text for word in words].index("Redon")
    sent = {"first": place, "last": place, "text": "Redon", "category": "", "person": "act"}

    reply = signed_in(arbitrator).post(reverse("retag", args=[record.pk]), sent | changes)

    assert reply.status_code == 400 and not Retag.objects.exists()


def test_a_page_with_only_tags_is_taught(acts, arbitrator, signed_in, tmp_path):
    retag(signed_in(arbitrator), acts, "maire", category="occupation", person="officiant")

    (page,) = teaching._pages_to_teach(acts.collection, set())

    assert [(t.text, t.person) for t in teaching._keyed(page, False, tmp_path).tags] == [
        ("maire", "officiant")
    ]


@pytest.fixture
def tab(transactional_db, live_server, archivist, new_tab):
    return sign_in(new_tab(), live_server.url, archivist)


@pytest.mark.server
def test_selected_words_are_tagged_and_fill_their_field(acts, tab, live_server):
    tab.goto(live_server.url + acts.get_absolute_url())
    tab.get_by_role("tab", name="Who is who").click()
    expect(tab.locator('#entities [data-person="mother"]')).to_have_count(2)

    tab.locator("#words").get_by_text("Jean", exact=True).click()
    tab.keyboard.press("Shift+ArrowRight")
    tab.get_by_label("Whose they are").select_option("spouse")
    tab.get_by_role("button", name="Tag", exact=True).click()
    expect(tab.locator('#entities [data-person="spouse"]')).to_have_count(2)
    tab.get_by_role("button", name="Use “Jean Robin” for Spouse").click()

    expect_checked(cell(tab, "Spouse", 1))
    assert exported(acts.batch)[0]["spouse_name"] == "Jean Robin"


@pytest.mark.server
def test_an_acts_field_is_shown_for_keying(acts, tab, live_server, archivist):
    archivist.memberships.update(practised=True)
    tab.goto(live_server.url + reverse("queue", args=[acts.collection.pk]))

    expect_field(tab)


@pytest.mark.server
def test_the_designer_changes_a_prose_template(acts, tab, live_server):
    template = acts.batch.template
    template.versions.update(sample=acts)
    proposal = {"body": [0, 0, 100, 100], "lines": 0, "rules": [], "columns": []}
    tab.route("**/trials/*/", lambda route: route.fulfill(body=json.dumps({"result": proposal})))
    tab.goto(f"{live_server.url}{reverse('designer', args=[acts.pk])}?template={template.pk}")

    tab.get_by_role("button", name="Add a field", exact=True).click()
    added = tab.locator("#tagged li").last
    added.get_by_label("Name", exact=True).fill("Priest")
    added.locator('[name="persons"][value="officiant"]').check()
    birth = tab.get_by_role("listitem", name="birth", exact=True)
    birth.get_by_role("button", name="More").click()
    birth.get_by_label("Priest").uncheck()
    tab.get_by_role("button", name="Save…").click()
    tab.get_by_role("button", name="Make the change").click()
    tab.wait_for_url("**/batches/*/")

    before, after = (version.definition for version in template.versions.order_by("pk"))
    assert after.fields[:-1] == before.fields and after.openings == before.openings
    assert after.field("priest").takes("surname", "officiant")
    assert ["priest" in kind.fields for kind in after.kinds] == [False, True, True, True]
