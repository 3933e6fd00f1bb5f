"""`kinscribe serve`, run as its users run it."""

import os
import re
import sqlite3
import subprocess
import sys
from contextlib import closing
from http.cookiejar import CookieJar
from urllib.parse import urlencode, urljoin
from urllib.request import HTTPCookieProcessor, ProxyHandler, build_opener

import psutil

from benchmarks.rig.installation import kill_with_children, wait_for

COMMAND = [sys.executable, "-c", "from archive.commands import main; main()", "serve"]
PASSWORD = "quill and ink 1903"


class Server:
    def __init__(self, folder):
        self.data = folder / "données 1"
        self.log_file = folder / "serve.log"
        self.process = None
        self.cookies = CookieJar()
        self.opener = build_opener(ProxyHandler({}), HTTPCookieProcessor(self.cookies))

    def start(self, *options, port=0, lease=60):
        inherited = {k: v for k, v in os.environ.items() if not k.startswith("KINSCRIBE_")}
        with self.log_file.open("w") as log:
            self.process = psutil.Popen(
                [*COMMAND, "--data", self.data, "--port", str(port), *options],
                env=inherited | {"KINSCRIBE_JOB_LEASE": str(lease), "PYTHONUTF8": "1"},
                stdout=log,
                stderr=subprocess.STDOUT,
            )
        wait_for(lambda: "Its data is in" in self.log or self.process.poll() is not None)
        assert self.process.poll() is None, self.log
        self.url = re.search(r"running at (\S+)", self.log)[1]

    @property
    def log(self):
        return self.log_file.read_text("utf-8") if self.process else ""

    @property
    def set_up_link(self):
        return wait_for(lambda: re.search(r"http\S+/join/\S+/", self.log))[0]

    def worker(self):
        """The one that reads pages."""
        pids = wait_for(lambda: re.findall(r"started=pages,gpu pid=(\d+)", self.log))
        return psutil.Process(int(pids[-1]))

    def kill(self):
        if self.process:
            kill_with_children(self.process)

    def get(self, path):
        with self.opener.open(urljoin(self.url, path), timeout=120) as response:
            return response.read().decode()

    def post(self, path, **values):
        token = next(cookie.value for cookie in self.cookies if cookie.name == "kinscribe_csrf")
        body = urlencode(values | {"csrfmiddlewaretoken": token}).encode()
        with self.opener.open(urljoin(self.url, path), body, timeout=120) as response:
            return response.read().decode()

    def set_up(self):
        self.get(self.set_up_link)
        self.post(self.set_up_link, username="archivist", password1=PASSWORD, password2=PASSWORD)

    def query(self, sql, file="kinscribe.sqlite3"):
        with closing(sqlite3.connect(self.data / file, timeout=30)) as database, database:
            return database.execute(sql).fetchall()
