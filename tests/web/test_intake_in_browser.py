import pytest
from django.urls import reverse
from playwright.sync_api import expect

from .browsing import sign_in
from .building import image_bytes, read_page
from .scanning import names

pytestmark = [pytest.mark.server, pytest.mark.django_db(transaction=True)]


@pytest.fixture
def tab(live_server, archivist, new_tab):
    return sign_in(new_tab(), live_server.url, archivist)


def test_an_interrupted_upload_sends_only_what_has_not_arrived(batch, tab, live_server, tmp_path):
    (tmp_path / "vol 1").mkdir()
    for number in range(6):
        (tmp_path / f"vol 1/{number}.png").write_bytes(image_bytes(number))
    posts = []

    def cut_off_the_fourth(route):
        if route.request.method == "POST":
            posts.append(route)
        if len(posts) != 4 or route.request.method != "POST":
            route.continue_()

    def send_the_folder():
        tab.goto(live_server.url + batch.get_absolute_url())
        with tab.expect_file_chooser() as chooser:
            tab.get_by_role("button", name="Choose a folder").click()
        chooser.value.set_files(tmp_path)

    tab.route("**/upload/", cut_off_the_fourth)
    tab.on("dialog", lambda leaving: leaving.accept())
    send_the_folder()
    while len(posts) < 4:
        tab.wait_for_timeout(50)
    send_the_folder()

    expect(tab.locator("#sending")).to_contain_text("Sent 6 of 6.")
    assert len(posts) == 7
    assert sorted(upload.name for upload in batch.uploads.all()) == [
        f"vol 1/{number}.png" for number in range(6)
    ]


def test_a_folder_that_cannot_be_listed_is_named_and_the_rest_are_sent(batch, tab, live_server):
    tab.goto(live_server.url + batch.get_absolute_url())
    tab.evaluate("""() => {
        const createReader = () => ({ readEntries: (_done, failed) => failed(new Error()) });
        const entries = [
            { name: "locked", isDirectory: true, createReader },
            { fullPath: "/1.png", isFile: true, file: (done) => done(new File(["x"], "1.png")) },
        ];
        const items = entries.map((entry) => ({ webkitGetAsEntry: () => entry }));
        dispatchEvent(Object.assign(new Event("drop"), { dataTransfer: { items } }));
    }""")

    expect(tab.locator("#refused")).to_contain_text("locked")
    expect(tab.locator("#sending")).to_contain_text("Sent 1 of 1.")


def test_a_failed_refresh_gives_the_servers_reason(batch, tab, live_server):
    tab.goto(live_server.url + batch.get_absolute_url())
    tab.route(tab.url, lambda route: route.fulfill(status=507, json={"error": "The disk is full."}))
    tab.evaluate("htmx.trigger(document.body, 'all-sent')")

    expect(tab.locator("#trouble")).to_have_text("The disk is full.")


def test_a_page_is_moved_and_turned_from_the_keyboard(batch, tab, live_server):
    page, *_others = (read_page(batch, name=name) for name in "abc")
    tab.goto(live_server.url + reverse("arrange", args=[page.pk]))
    for button, outcomes in [("Move later", ["page 2", "page 3"]), ("Left", ["turned"])]:
        tab.get_by_role("button", name=button).focus()
        for outcome in outcomes:
            expect(tab.get_by_role("button", name=button)).to_be_focused()
            tab.keyboard.press("Enter")
            expect(tab.locator(".notice.success")).to_contain_text(outcome)
            tab.wait_for_load_state()
    page.refresh_from_db()
    assert (names(batch), page.width) == (["b", "c", "a"], 350)
