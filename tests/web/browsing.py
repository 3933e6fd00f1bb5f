"""What a person does in the browser."""

import base64

from django.conf import settings
from django.test import Client
from django.urls import reverse
from playwright.sync_api import expect

from .building import parse_csv
from .running import PASSWORD

READING = 300_000  # milliseconds, for whatever waits on the worker to read pages


def create_account(tab, link, name):
    tab.goto(link)
    tab.get_by_label("Username", exact=True).fill(name)
    tab.get_by_label("Password", exact=True).fill(PASSWORD)
    tab.get_by_label("Password confirmation").fill(PASSWORD)
    if (terms := tab.get_by_label("I accept these terms")).count():
        terms.check()
    tab.get_by_role("button", name="Create account").click()


def drop(tab, files):
    transfer = tab.evaluate_handle(
        """(files) => {
            const transfer = new DataTransfer();
            for (const [name, data] of files) {
                const bytes = Uint8Array.from(atob(data), (letter) => letter.charCodeAt(0));
                transfer.items.add(new File([bytes], name));
            }
            return transfer;
        }""",
        [(name, base64.b64encode(content).decode()) for name, content in files.items()],
    )
    tab.dispatch_event(".drop", "drop", {"dataTransfer": transfer})


def download(tab):
    tab.locator("#more summary").click()
    with tab.expect_download() as started:
        tab.get_by_text("Download CSV").click()
    return parse_csv(started.value.path().read_text("utf-8"))


def wait_for_pages(tab, names):
    expect(tab.locator(".pages li > a")).to_have_text(names, timeout=READING)


def cell(tab, label, row):
    return tab.get_by_label(f"{label}, row {row}", exact=True)


def expect_checked(box):
    expect(box.locator("..")).to_have_class("checked")


def next_task(tab, action):
    """Answer the field on the screen, and wait until the server has the answer."""
    expect_field(tab)
    before = tab.locator("#keying").get_attribute("data-id")
    action()
    expect(tab.locator("#keying")).not_to_have_attribute("data-id", before)
    expect_sent(tab)


def expect_field(tab):
    expect(tab.locator("#stage")).to_have_attribute("aria-busy", "false")


def expect_sent(tab):
    expect(tab.locator("#keying")).to_have_attribute("data-unsent", "0")


def type_in(tab, text):
    expect_field(tab)
    tab.keyboard.type(text)
    tab.keyboard.press("Enter")


def sign_in(tab, url, user):
    client, name = Client(), settings.SESSION_COOKIE_NAME
    client.force_login(user)
    tab.context.add_cookies([{"name": name, "value": client.cookies[name].value, "url": url}])
    return tab


def drag(tab, start, end):
    tab.mouse.move(*start)
    tab.mouse.down()
    tab.mouse.move(*end, steps=3)
    tab.mouse.up()


def on_screen(tab, x, y):
    point = "(svg, [x, y]) => new DOMPoint(x, y).matrixTransform(svg.getScreenCTM()).toJSON()"
    place = tab.locator("#scan").evaluate(point, [x, y])
    return place["x"], place["y"]


def drag_on_scan(tab, start, end):
    drag(tab, on_screen(tab, *start), on_screen(tab, *end))


def open_designer(tab, site, sample):
    """As if a worker had looked at the page."""
    template = sample.version.template
    template.versions.update(sample=sample)
    found = {"body": [100, 50, 900, 200], "lines": 0, "rules": [], "columns": []}
    tab.route("**/trials/*/", lambda route: route.fulfill(json={"result": found}))
    tab.route("**/preview/", lambda route: route.fulfill(json={"trials": []}))
    tab.goto(site + reverse("designer", args=[sample.pk], query={"template": template.pk}))
    expect(tab.locator("#looking")).to_be_hidden()


def view_of(tab):
    """The top left corner of what shows of the scan."""
    return tab.locator("#scan").evaluate("({ viewBox }) => [viewBox.baseVal.x, viewBox.baseVal.y]")
