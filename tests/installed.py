"""What an installed wheel must do. `.ci/wheel` runs this outside the checkout, offline."""

import csv
import re
import subprocess
import sys
import time
from pathlib import Path
from urllib.parse import urlencode, urljoin
from urllib.request import HTTPCookieProcessor, ProxyHandler, Request, build_opener

import recognition

KINSCRIBE = Path(sys.executable).with_name("kinscribe")
PACKAGE = Path(recognition.__file__).parent
browser = build_opener(ProxyHandler({}), HTTPCookieProcessor())


def get(url, data=None, **headers):
    with browser.open(Request(url, data, headers), timeout=60) as response:
        return response.url, response.read().decode()


def post(page, url, **values):
    token = re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', page)[1]
    return get(url, urlencode(values | {"csrfmiddlewaretoken": token}).encode())


def check_index():
    scan = PACKAGE / "samples" / "synthetic-1.jpg"
    options = ["--template", "fr-tables-decennales", "-o", "index.csv"]
    subprocess.run([KINSCRIBE, "index", scan, *options], check=True)
    assert len(list(csv.DictReader(Path("index.csv").read_text("utf-8").splitlines()))) == 14


def check_serve(link):
    site, password = urljoin(link, "/"), "quill and ink 1903"
    _, page = get(link)
    for asset in re.findall(r'"(/static/[^"]+)"', page):
        get(urljoin(site, asset))
    assert "Se connecter" in get(f"{site}sign-in/", **{"Accept-Language": "fr"})[1]
    assert "/api/v1/search" in get(f"{site}api/v1/docs")[1]
    _, page = post(page, link, username="archivist", password1=password, password2=password)
    post(page, f"{site}collections/sample/")
    deadline = time.monotonic() + 180
    while get(f"{site}batches/1/index.csv")[1].count("synthetic-3") < 14:
        assert time.monotonic() < deadline, "the sample was not read"
        time.sleep(0.5)


if __name__ == "__main__":
    assert PACKAGE.is_relative_to(sys.prefix), f"{PACKAGE} is not the installed package"
    check_index()
    command = [KINSCRIBE, "serve", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            links = (re.search(r"http\S+/join/\S+/", line) for line in server.stdout)
            check_serve(next(filter(None, links))[0])
        finally:
            server.terminate()
    print("The wheel indexes and serves.")
