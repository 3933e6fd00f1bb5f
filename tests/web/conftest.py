import shutil

import pytest
from django.db import connections
from django.test import Client
from playwright.sync_api import expect, sync_playwright

from archive.models import Role, User

from .building import make_batch, member, read_page
from .running import Server

QUIET_CHROMIUM = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]


@pytest.fixture
def archivist(db):
    return User.objects.create_user("archivist", may_create_collections=True)


@pytest.fixture
def batch(archivist):
    return make_batch(archivist)


@pytest.fixture
def collection(batch):
    return batch.collection


@pytest.fixture
def volunteer(collection):
    return member(collection, Role.VOLUNTEER, "volunteer")


@pytest.fixture
def arbitrator(collection):
    return member(collection, Role.ARBITRATOR, "arbitrator")


@pytest.fixture
def page(batch):
    return read_page(batch)


@pytest.fixture
def signed_in():
    def sign_in(user):
        client = Client()
        client.force_login(user)
        return client

    return sign_in


@pytest.fixture
def server(tmp_path):
    server = Server(tmp_path)
    yield server
    server.kill()
    print(server.log)


@pytest.fixture
def new_tab(monkeypatch):
    """Opens a tab with cookies of its own. An error in any script fails the test."""
    chromium = next(filter(None, map(shutil.which, ["chromium", "google-chrome"])), None)
    if not chromium:
        pytest.skip("no chromium or google-chrome on PATH")
    errors = []
    monkeypatch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")  # queries beside Playwright's loop
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=QUIET_CHROMIUM)
        expect.set_options(timeout=60_000)

        def open_tab(width=1400, height=900):
            tab = browser.new_context(viewport={"width": width, "height": height}).new_page()
            tab.set_default_timeout(60_000)
            tab.on("pageerror", lambda error: errors.append(error))
            tab.on(
                "console", lambda m: "Content Security Policy" in m.text and errors.append(m.text)
            )
            return tab

        yield open_tab
        browser.close()
        connections.close_all()  # that loop has its own, which would outlive the test
    assert not errors
