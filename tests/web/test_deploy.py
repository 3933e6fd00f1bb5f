"""The recipes in deploy/, and Kinscribe spread over servers."""

import json
import ssl
import subprocess
import sys
from contextlib import suppress
from http.client import HTTPSConnection
from urllib.parse import urlencode

import click
import pytest

from archive.commands import main
from benchmarks.rig.installation import PAGES_DONE, ROOT, Installation, wait_for
from benchmarks.rig.pages import sheet
from benchmarks.rig.people import Browser, keying
from benchmarks.rig.services import LOOPBACK, free_ports, program

from .services import own_services  # noqa: F401

DEPLOY = ROOT / "deploy"
VISITOR = "127.0.0.2"  # loopback too, but not the proxy's address
# Caddy's own authority, trusted by this test alone.
CADDY_ON_LOOPBACK = """{{
    admin off
    default_bind 127.0.0.1
    local_certs
    skip_install_trust
    auto_https disable_redirects
}}
import "{recipe}"
"""


def needed(name):
    return program(name) or pytest.skip(f"needs {name}")


def test_the_compose_file_is_valid_and_its_commands_are_ours():
    names = [line.partition("=")[0] for line in (DEPLOY / "env.example").read_text().splitlines()]
    filled = {name: "filled" for name in names if not name.startswith("#")}
    command = [needed("docker-compose"), "--profile=gpu", "config", "--format=json"]
    services = json.loads(subprocess.check_output(command, cwd=DEPLOY, env=filled))["services"]

    queues = set()
    for service in services.values():
        if service["image"] == "kinscribe":
            name, *options = service["command"]
            parsed = main.get_command(click.Context(main), name).make_context(name, options)
            queues |= set(parsed.params.get("queues", [])) if "profiles" not in service else set()
    assert queues == {"pages", "gpu", "training", "exports"}
    assert [name for name, service in services.items() if "ports" in service] == ["proxy"]


@pytest.fixture
def over_https(server, tmp_path):
    """Makes requests through Caddy, as set up by the recipe."""
    caddy, (outer, inner) = needed("caddy"), free_ports(2)
    url = f"https://localhost:{outer}"
    server.start("--public-url", url, "--workers", "0", port=inner)
    (tmp_path / "Caddyfile").write_text(CADDY_ON_LOOPBACK.format(recipe=DEPLOY / "Caddyfile"))
    homes = dict.fromkeys(["HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME"], str(tmp_path))
    variables = homes | {"KINSCRIBE_PUBLIC_URL": url, "KINSCRIBE_UPSTREAM": f"{LOOPBACK}:{inner}"}
    authority = tmp_path / "caddy/pki/authorities/local/root.crt"

    def ask(path, form=None, **headers):
        trusting = ssl.create_default_context(cafile=authority)
        link = HTTPSConnection("localhost", outer, source_address=(VISITOR, 0), context=trusting)
        if form:
            headers |= {"Origin": url, "Content-Type": "application/x-www-form-urlencoded"}
        link.request("POST" if form else "GET", path, form and urlencode(form), headers)
        return link.getresponse()

    def answers():
        with suppress(OSError):
            return ask("/health/").status == 200

    with subprocess.Popen([caddy, "run"], cwd=tmp_path, env=variables) as proxy:
        try:
            wait_for(answers, 120)
            yield ask
        finally:
            proxy.kill()


@pytest.mark.server
@pytest.mark.skipif(sys.platform != "linux", reason="needs a second loopback address")
def test_behind_caddy_cookies_are_secure_and_limits_see_the_visitor(over_https, server):
    page = over_https("/sign-in/")
    cookie = page.headers["Set-Cookie"]
    assert page.status == 200 and "Secure" in cookie and page.headers["Strict-Transport-Security"]

    pair = cookie.partition(";")[0]
    form = {"username": "nobody", "password": "wrong", "csrfmiddlewaretoken": pair.split("=")[1]}
    refused = over_https("/sign-in/", form, Cookie=pair, **{"X-Forwarded-For": "127.0.0.3"})

    assert refused.status == 200
    assert server.query("SELECT ip_address FROM axes_accessattempt") == [(VISITOR,)]


@pytest.fixture
def spread(own_services, tmp_path):  # noqa: F811
    installation = Installation(tmp_path, own_services, tmp_path / "log")
    yield installation
    installation.kill()
    print(installation.log.read_text())


def test_a_register_is_indexed_by_machines_that_share_no_disk(spread):
    scene, sheets = spread.inside("seed", 2, {"audit_share": 0}), [sheet(n, 2) for n in range(3)]
    spread.start_web()
    spread.start("reader", "worker", "--queues=gpu")
    spread.start("clerk", "worker", "--queues=pages,exports")
    wait_for(spread.is_serving)
    archivist = Browser(spread.url, scene["archivist"])

    for each in sheets:
        archivist.upload(scene["batch"], each)
    wait_for(lambda: spread.count(PAGES_DONE) == len(sheets))
    with keying(spread.url, scene, sheets, pace=0) as people:
        wait_for(lambda: not spread.count("SELECT count(*) FROM archive_task WHERE state = 'open'"))

    surnames = [row["surname"] for row in archivist.export(scene["batch"])]
    assert surnames == [person["surname"] for each in sheets for person in each.people]
    assert not any(person.errors for person in [archivist, *people])
    assert spread.count("SELECT count(*) FROM archive_worker") == 2
    assert not [*spread.folder.glob("*/files"), *spread.folder.glob("*/*.sqlite3")]
