"""Headers, limits on guessing, and formats that could carry code."""

import ast
import os
import subprocess
import sys
from datetime import timedelta
from pathlib import Path

import pytest
from django.test import Client, RequestFactory
from django.urls import reverse
from django.utils import timezone
from kombu.exceptions import ContentDisallowed
from kombu.serialization import dumps, loads, prepare_accept_content

from archive.accounts.limits import Limit, client_address
from archive.celery import app
from archive.models import Collection, User
from archive.views import accounts, signing_in

from .running import PASSWORD

ROOT = Path(__file__).parents[2]
ROOM, ELSEWHERE = "192.0.2.1", "192.0.2.2"  # only ever written into a test client's request


@pytest.fixture
def later(monkeypatch):
    def wait(**time):
        then = timezone.now() + timedelta(**time)
        monkeypatch.setattr(timezone, "now", lambda: then)
        monkeypatch.setattr("axes.handlers.proxy.now", lambda: then)

    return wait


@pytest.fixture
def sign_in(db):
    for name in ("anne", "jean"):
        User.objects.create_user(name, password=PASSWORD)
    client = Client()

    def attempt(name, password=PASSWORD, address=ROOM):
        client.cookies.clear()
        form = {"username": name, "password": password}
        return client.post(reverse("sign-in"), form, REMOTE_ADDR=address).status_code

    return attempt


def test_the_deployment_check_is_clean_behind_https(tmp_path):
    given = {"KINSCRIBE_DATA": str(tmp_path), "KINSCRIBE_PUBLIC_URL": "https://index.example.org"}
    check = ["check", "--deploy", "--fail-level=WARNING", "--settings=archive.settings"]
    done = subprocess.run(
        [sys.executable, ROOT / "manage.py", *check], env=os.environ | given, capture_output=True
    )
    assert b"no issues (0 silenced)" in done.stdout, done.stderr.decode()


@pytest.mark.parametrize("url", ["/", "/sign-in/", "/no-such-page/"])
def test_pages_load_only_our_own_scripts_and_styles(db, client, url):
    policy = client.get(url)["Content-Security-Policy"].split("; ")
    assert {"default-src 'none'", "script-src 'self'", "style-src 'self'"} <= set(policy)


def test_guessing_locks_one_name_at_one_address(sign_in):
    assert [sign_in("anne", "wrong") for _ in range(10)] == [200] * 9 + [429]
    assert sign_in("anne") == sign_in(" ａnne ") == 429
    assert sign_in("jean") == sign_in("anne", address=ELSEWHERE) == 302


def test_going_on_guessing_does_not_prolong_the_lock(sign_in, later):
    for _ in range(10):
        sign_in("anne", "wrong")
    later(minutes=14)
    assert sign_in("anne", "wrong") == 429
    later(minutes=2)
    assert sign_in("anne") == 302


def test_one_address_cannot_try_name_after_name(sign_in, monkeypatch):
    monkeypatch.setattr(signing_in, "SIGN_INS", Limit("sign-in", 2, timedelta(minutes=15)))
    assert [sign_in(name, "wrong") for name in "abc"] == [200, 200, 429]
    assert sign_in("anne", address=ELSEWHERE) == 302


@pytest.mark.parametrize("name", ["", "a\0b", "n" * 5000])
def test_an_impossible_name_is_just_refused(sign_in, name):
    assert sign_in(name) == 200


def test_open_sign_up_is_limited(collection, client, monkeypatch):
    monkeypatch.setattr(accounts, "SIGN_UPS", Limit("sign-up", 1, timedelta(minutes=15)))
    Collection.objects.update(open_sign_up=True)
    url = reverse("sign-up", args=[collection.pk])
    assert [client.post(url).status_code for _ in range(2)] == [200, 429]


def test_a_limit_counts_each_visitor_apart_and_starts_afresh(db, later):
    limit = Limit("test", 2, timedelta(minutes=5))
    assert [limit.allows(who) for who in "aaab"] == [True, True, False, True]
    later(minutes=6)
    assert limit.allows("a")


@pytest.mark.parametrize(
    ("given", "counted"), [("2001:db8::7:8", "2001:db8::"), ("::ffff:192.0.2.1", "192.0.2.1")]
)
def test_one_subscriber_is_one_address_whatever_they_claim(given, counted):
    request = RequestFactory().get("/", REMOTE_ADDR=given, HTTP_X_FORWARDED_FOR=ELSEWHERE)
    assert client_address(request) == counted


def test_a_worker_refuses_a_pickled_message():
    kind, encoding, body = dumps([1], "pickle")
    with pytest.raises(ContentDisallowed):
        loads(body, kind, encoding, accept=prepare_accept_content(app.conf.accept_content))


def ways_to_unpickle(source):
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import | ast.ImportFrom):
            names = {getattr(node, "module", None), *(alias.name for alias in node.names)}
            yield from names & {"pickle", "cloudpickle", "dill", "joblib", "marshal", "shelve"}
        elif isinstance(node, ast.Call):
            called = ast.unparse(node.func)
            given = {word.arg: ast.unparse(word.value) for word in node.keywords}
            if (
                given.get("allow_pickle", "False") != "False"
                or given.get("trust_remote_code", "False") != "False"
                or (called == "torch.load" and given.get("weights_only") != "True")
                or (called.endswith("Model.from_pretrained") and "use_safetensors" not in given)
            ):
                yield called


def test_no_code_unpickles_a_file():
    assert list(ways_to_unpickle("import pickle; torch.load(f)")) == ["pickle", "torch.load"]
    files = [*ROOT.glob("archive/**/*.py"), *ROOT.glob("recognition/**/*.py")]
    found = {(file.name, way) for file in files for way in ways_to_unpickle(file.read_bytes())}
    assert not found
