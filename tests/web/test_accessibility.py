"""axe-core on every page and on the states that scripts make. A new URL is checked by itself."""

from itertools import chain
from urllib.parse import urlsplit

import pytest
from axe_playwright_python.sync_playwright import Axe
from django.urls import reverse
from playwright.sync_api import expect

from archive.accounts import resets
from archive.accounts.invitations import invite
from archive.accounts.limits import Limit
from archive.catalogue.record_templates import add_template
from archive.models import Collection, Role, Task
from archive.review.suggestions import suggest
from archive.search.indexing import catch_up
from archive.search.spellings import spellings
from recognition.template_files import load_template
from tests.recognition.prose_pages import BIRTH

from .browsing import cell, expect_field, open_designer, sign_in
from .building import field_at, key, read_page, unread_page
from .searching import read_census
from .test_access import AREAS, urls_of
from .test_prose import read as read_acts

pytestmark = [pytest.mark.server, pytest.mark.django_db(transaction=True)]

STANDARDS = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa", "best-practice"]
NARROWEST = {"width": 320, "height": 568}
RUN = """async (runOnly) => {
    const { violations } = await axe.run({ runOnly, resultTypes: ["violations"], preload: false });
    return violations.flatMap(({ id, nodes }) =>
        nodes.slice(0, 3).map((node) => `${id} at ${node.target}: ${node.failureSummary}`));
}"""
TOO_WIDE = "document.documentElement.scrollWidth > innerWidth"


class Inspector:
    """Gathers the findings, so that one run shows them all."""

    def __init__(self, tab, site):
        self.tab, self.site, self.findings = tab, site, []
        self.script = Axe().axe_script

    def become(self, user):
        self.tab.context.clear_cookies()
        if user:
            sign_in(self.tab, self.site, user)

    def go_to(self, path):
        return self.tab.goto(self.site + path)

    def check(self, state=""):
        tab, usual = self.tab, self.tab.viewport_size
        if not tab.evaluate("'axe' in window"):
            tab.evaluate(self.script)
        found = tab.evaluate(RUN, STANDARDS)
        tab.set_viewport_size(NARROWEST)
        found += ["it scrolls sideways on a phone"] if tab.evaluate(TOO_WIDE) else []
        tab.set_viewport_size(usual)
        self.findings += [f"{tab.url} {state}: {each}" for each in found]

    def check_pages(self, *paths):
        for path in paths:
            self.go_to(path)
            self.check()

    def check_after(self, name, role="button"):
        self.tab.get_by_role(role, name=name).first.click()
        self.tab.wait_for_load_state()
        self.check(name)

    def conclude(self):
        if self.findings:
            pytest.fail("\n".join(self.findings), pytrace=False)


@pytest.fixture
def inspector(live_server, new_tab):
    return Inspector(new_tab(1100, 700), live_server.url)


@pytest.fixture
def page(batch, archivist, volunteer):
    """Published, with fields that are accepted, doubtful and keyed."""
    page = read_page(batch, confidences={(2, "surname"): 0.2}, accepted=["date"])
    key(field_at(page, 1, "surname"), "Abel", volunteer)
    Collection.objects.update(published=True, open_sign_up=True)
    archivist.memberships.update(practised=True)
    archivist.is_operator = True
    archivist.save()
    spellings.forget()
    catch_up()
    return page


def is_page(response):
    """Not a redirect, a file or a fragment."""
    is_html = response.status_code == 200 and "text/html" in response["Content-Type"]
    return is_html and "<html" in response.text


def test_every_page(inspector, page, archivist, volunteer, signed_in, monkeypatch):
    client = signed_in(archivist)
    urls = [urls_of(area, page, archivist, volunteer).values() for area in AREAS.values()]
    pages = [url for url in chain(*urls) if is_page(client.get(url))]
    assert {reverse("api:openapi-view"), page.get_absolute_url()} < set(pages)

    inspector.become(archivist)
    inspector.check_pages(
        *pages, "/search/?name=Abel", f"{reverse('words', args=[page.collection.pk])}?word=Abel"
    )
    check_what_others_see(inspector, page, archivist, volunteer, monkeypatch)
    inspector.conclude()


def check_what_others_see(inspector, page, archivist, volunteer, monkeypatch):
    inspector.become(None)
    collection, record = page.collection, reverse("record", args=[page.records.first().uuid])
    inspector.check_pages(
        "/",
        "/no-such-page/",
        "/search/?name=Abel",
        reverse("sign-up", args=[collection.pk]),
        urlsplit(resets.issue(volunteer)).path,
        reverse("join", args=[invite(collection, Role.VOLUNTEER, archivist).token]),
    )
    inspector.tab.evaluate("document.querySelector('main form').noValidate = true")
    inspector.check_after("Create account")

    inspector.go_to(record)
    inspector.tab.get_by_text("Suggest a correction").click()
    inspector.tab.get_by_label("What the page says").fill(" ")
    inspector.check_after("Send")

    monkeypatch.setattr(Limit, "allows", lambda *_: False)
    inspector.go_to(reverse("sign-in"))
    for label in ("Username", "Password"):
        inspector.tab.get_by_label(label).fill("wrong")
    with inspector.tab.expect_response(lambda response: response.status == 429):
        inspector.check_after("Sign in")

    inspector.become(volunteer)
    inspector.check_pages(collection.get_absolute_url(), reverse("my-work", args=[collection.pk]))
    assert inspector.go_to(reverse("settings", args=[collection.pk])).status == 403
    inspector.check()


def test_the_keying_screen(inspector, page, archivist):
    tab, queue = inspector.tab, reverse("queue", args=[page.collection.pk])
    inspector.become(archivist)
    inspector.go_to(queue)
    expect_field(tab)
    for panel in ("Accents and signs", "This hand"):
        tab.get_by_role("button", name=panel).click()
    tab.get_by_text("Page", exact=True).click()
    expect(tab.locator("#sheet button").first).to_be_visible()
    tab.get_by_role("button", name="Save").click()
    expect(tab.locator("#why")).to_contain_text("Type what is written")
    tab.get_by_role("combobox").fill("Mar")
    expect(tab.get_by_role("option").first).to_be_visible()
    inspector.check("everything open")
    tab.set_viewport_size(NARROWEST)
    inspector.check("on a phone")
    for dialog in ("Help", "Report"):
        inspector.check_after(dialog)
        tab.keyboard.press("Escape")

    tab.evaluate("localStorage.clear()")
    tab.goto("about:blank")
    Task.objects.filter(state="open").delete()
    suggest(field_at(page, 1, "date"), "2 mai 1903", "See the act")
    inspector.go_to(queue)
    expect_field(tab)
    inspector.check("a suggestion")
    tab.locator("#readings button").first.click()
    expect(tab.locator("#over")).to_be_visible()
    inspector.check("nothing left")
    inspector.conclude()


def test_the_editor_and_the_designer(inspector, page, archivist):
    tab, collection = inspector.tab, page.collection
    inspector.become(archivist)
    inspector.go_to(page.get_absolute_url())
    cell(tab, "Surname", 1).click()
    inspector.check_after("Redraw field")
    tab.keyboard.press("Escape")
    tab.get_by_role("button", name="Field’s history").click()
    expect(tab.get_by_role("dialog")).to_contain_text("volunteer")
    inspector.check("a field's history")
    tab.keyboard.press("Escape")
    inspector.check_after("Transcription", "tab")
    tab.get_by_role("tab", name="History").click()
    expect(tab.locator("#history")).to_contain_text("volunteer")
    inspector.check("the page's history")

    template = add_template(collection, load_template("fr-act"), archivist)
    acts = collection.batches.create(title="Acts", template=template)
    act = read_acts(unread_page(acts, "acts", (1400, 800)), BIRTH)
    inspector.go_to(act.get_absolute_url())
    inspector.check_after("Who is who", "tab")

    census = read_census(page.batch, [("Berger", "Son", "Ohio"), ("Abel", "Son", "")])
    for sample in (census, act):
        open_designer(tab, inspector.site, sample)
        inspector.check_after("More")
    tab.get_by_role("button", name="Add a field", exact=True).click()
    tab.get_by_role("button", name="Save…").click()
    expect(tab.get_by_role("dialog")).to_be_visible()
    inspector.check("what a change affects")
    inspector.conclude()
