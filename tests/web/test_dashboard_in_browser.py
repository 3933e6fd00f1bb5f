import pytest
from django.urls import reverse
from playwright.sync_api import expect

from archive.models import Collection

from .browsing import cell, expect_checked, sign_in
from .building import field_at, key, read_page

pytestmark = [pytest.mark.server, pytest.mark.django_db(transaction=True)]


@pytest.fixture
def tab(live_server, archivist, new_tab):
    return sign_in(new_tab(), live_server.url, archivist)


def test_the_slider_shows_a_targets_effect_and_saves_it(live_server, tab, batch):
    read_page(batch, accepted=["surname", "given_names"])
    tab.goto(live_server.url + reverse("dashboard", args=[batch.collection_id]))
    expect(tab.locator("[data-shows=work]")).to_have_text("33%")

    tab.get_by_role("slider").press("Home")
    expect(tab.locator("[data-shows=work]")).to_have_text("100%")
    tab.get_by_role("button", name="Save this target").click()
    expect(tab.locator("#queue")).to_contain_text("9 tasks")
    assert Collection.objects.get().target_error == 0.001


def test_a_keyed_field_is_confirmed_and_its_history_opened(live_server, tab, page, volunteer):
    key(field_at(page, 1, "surname"), "Abeille", volunteer)
    tab.goto(live_server.url + page.get_absolute_url())
    cell(tab, "Surname", 1).press("Enter")
    expect_checked(cell(tab, "Surname", 1))

    cell(tab, "Surname", 1).focus()
    tab.get_by_role("button", name="Field’s history").click()
    expect(tab.get_by_role("dialog")).to_contain_text("Keyed blind · volunteer")
    tab.keyboard.press("Escape")
    expect(cell(tab, "Surname", 1)).to_be_focused()
