"""`kinscribe serve`, run as its users run it."""

import os
import re
import sqlite3
import subprocess
import sys
import time
from contextlib import closing, suppress
from http.cookiejar import CookieJar
from urllib.parse import urlencode, urljoin
from urllib.request import HTTPCookieProcessor, ProxyHandler, build_opener

import psutil

COMMAND = [sys.executable, "-c", "from archive.commands import main; main()", "serve"]
PASSWORD = "quill and ink 1903"


def wait_for(condition, seconds=300, pause=0.1):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(pause)
    return result


def is_gone(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True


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
        def find():
            children = [child for child in self.process.children() if not is_gone(child)]
            workers = [c for c in children if "spawn_main" in " ".join(c.cmdline())]
            readers = [c for c in workers if c.nice() == self.process.nice()]
            return readers[0] if len(workers) == 2 and len(readers) == 1 else None

        return wait_for(find)

    def kill(self):
        if self.process and self.process.poll() is None:
            for process in [self.process, *self.process.children(recursive=True)]:
                with suppress(psutil.NoSuchProcess):
                    process.kill()
            self.process.wait()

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
