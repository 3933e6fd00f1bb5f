import pytest
from playwright.sync_api import expect

from archive.search.indexing import catch_up
from archive.search.spellings import spellings

from .browsing import sign_in
from .searching import read_census

pytestmark = [pytest.mark.server, pytest.mark.django_db(transaction=True)]


def test_searching_from_the_header_then_keying_a_sheet(live_server, batch, archivist, new_tab):
    spellings.forget()
    read_census(batch, [("Berger", "Son", ""), ("Abel", "Son", ""), ("Zola", "Son", "")])
    catch_up()
    tab = sign_in(new_tab(), live_server.url, archivist)
    tab.goto(live_server.url)
    tab.get_by_role("searchbox").fill("Verger")
    tab.keyboard.press("Enter")
    expect(tab.get_by_text("“Berger” is spelt like “Verger”.")).to_be_visible()

    tab.get_by_role("link", name="Find words that look like this").click()
    expect(tab.get_by_role("img", name="The word that you chose")).to_be_visible()

    tab.get_by_text("More", exact=True).click()
    tab.get_by_role("link", name="Look-alikes").click()
    tab.get_by_role("link", name="Relationship").click()
    tab.get_by_role("checkbox", name="Handwriting 2").uncheck()
    tab.get_by_label("What do the ticked ones say?").fill("Son")
    tab.keyboard.press("Enter")
    expect(tab.get_by_role("status")).to_have_text("2 answers were saved.")
