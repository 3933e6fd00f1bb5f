"""Chromium on pages with known contents, so no model is needed."""

import pytest
from playwright.sync_api import expect

from archive.models import Task

from .building import exported
from .census import batch_for, read, unread_page
from .test_browser import cell, expect_checked, next_task

pytestmark = [pytest.mark.server, pytest.mark.django_db(transaction=True)]


@pytest.fixture(autouse=True)
def queries_beside_playwrights_loop(monkeypatch):
    monkeypatch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")


@pytest.fixture
def visit(live_server, archivist, signed_in, new_tab, settings):
    name = settings.SESSION_COOKIE_NAME
    session = signed_in(archivist).cookies[name].value
    tab = new_tab()
    tab.context.add_cookies([{"name": name, "value": session, "url": live_server.url}])

    def go_to(path):
        tab.goto(live_server.url + path)
        return tab

    return go_to


def test_a_census_page_is_corrected_and_keyed(visit, archivist):
    batch = batch_for("us-census-1930", archivist)
    page = read(unread_page(batch, "p1"), {"surname": "Roux"}, {"surname": '"'})
    tab = visit(page.get_absolute_url())

    tab.get_by_label("State", exact=True).fill("Penn")
    tab.keyboard.press("ArrowDown")
    expect(cell(tab, "Surname", 1)).to_be_focused()
    cell(tab, "Surname", 1).fill("Roy")
    tab.keyboard.press("Enter")
    expect(cell(tab, "Surname", 2).locator("..")).to_contain_text("Roy")
    cell(tab, "Sex", 1).focus()
    tab.get_by_role("button", name="F", exact=True).click()
    expect_checked(cell(tab, "Sex", 1))

    Task.objects.filter(field__key="marital_status").update(priority=-1)
    visit(f"/collections/{batch.collection_id}/queue/")
    next_task(tab, tab.get_by_role("button", name="Wd").click)
    first, second = exported(batch)
    assert (first["sex"], first["marital_status"], second["state"]) == ("F", "Wd", "Pennsylvania")


def test_a_form_is_edited_down_the_page(visit, archivist):
    page = read(unread_page(batch_for("us-draft-card-1917", archivist), "p1"), {"name": "Roux"})
    first, second, *_ = (field.label for field in page.definition.fields)
    tab = visit(page.get_absolute_url())

    cell(tab, first, 1).press("ArrowDown")
    expect(cell(tab, second, 1)).to_be_focused()
    tab.get_by_role("button", name="Remove row").click()
    expect(tab.locator("#grid")).to_contain_text("No records")
