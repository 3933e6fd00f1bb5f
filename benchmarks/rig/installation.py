"""One installation's processes, started with the commands that an operator uses."""

import json
import os
import sqlite3
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager, nullcontext, suppress
from pathlib import Path
from typing import Any, TypeVar

import psutil
import psycopg
import requests

from benchmarks.rig.services import LOOPBACK, Services, free_ports, new_installation, services

Found = TypeVar("Found")
SET_UPS = ("embedded", "servers")
ROOT = Path(__file__).parents[2]
PAGES_DONE = "SELECT count(*) FROM archive_job WHERE state = 'done' AND page_id IS NOT NULL"


def wait_for(condition: Callable[[], Found], seconds: float = 300, pause: float = 0.1) -> Found:
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError("gave up waiting")
        time.sleep(pause)
    return result


def is_gone(process: psutil.Process) -> bool:
    with suppress(psutil.NoSuchProcess):
        return bool(process.status() == psutil.STATUS_ZOMBIE)
    return True


def spawned_by(parent: psutil.Process) -> list[psutil.Process]:
    """Its workers and web processes, without multiprocessing's own helper."""
    with suppress(psutil.Error):
        return [c for c in parent.children() if "spawn_main" in " ".join(c.cmdline())]
    return []


def kill_with_children(process: psutil.Popen) -> None:
    if process.poll() is None:
        for each in [process, *process.children(recursive=True)]:
            with suppress(psutil.NoSuchProcess):
                each.kill()
        process.wait()


class Installation:
    """With a bucket, each command gets a data folder of its own, as if on its own machine."""

    def __init__(self, folder: Path, variables: Mapping[str, str], log: Path) -> None:
        self.folder, self.variables, self.log = folder, dict(variables), log
        self.services: Services | None = None
        [self.port] = free_ports(1)
        self.url = f"http://{LOOPBACK}:{self.port}"
        self.running: dict[str, psutil.Popen] = {}

    def data(self, name: str) -> Path:
        return self.folder / (name if "KINSCRIBE_S3_BUCKET" in self.variables else "data")

    def start(self, name: str, *arguments: str, module: str = "archive") -> psutil.Popen:
        with self.log.open("ab") as log:
            self.running[name] = psutil.Popen(
                [sys.executable, "-m", module, *arguments], stdout=log, stderr=log, **self._as(name)
            )
        return self.running[name]

    def start_web(self, *options: str) -> None:
        self.start("web", "serve", "--port", str(self.port), "--workers", "0", *options)

    def is_serving(self) -> bool:
        with requests.Session() as session, suppress(requests.RequestException):
            session.trust_env = False
            return session.get(f"{self.url}/health/", timeout=30).ok
        return False

    def kill(self, *names: str) -> None:
        """Those named, or all."""
        for name in names or list(self.running):
            kill_with_children(self.running.pop(name))

    def inside(self, function: str, *arguments: object) -> Any:
        """Call a function of `benchmarks.rig.inside` with this installation's settings."""
        command = [sys.executable, "-m", "benchmarks.rig.inside", function, json.dumps(arguments)]
        return json.loads(subprocess.check_output(command, **self._as("inside")))

    def query(self, sql: str) -> list[tuple[Any, ...]]:
        if url := self.variables.get("KINSCRIBE_DATABASE_URL"):
            with psycopg.connect(url) as server:
                return server.execute(sql).fetchall()
        with closing(sqlite3.connect(self.data("") / "kinscribe.sqlite3", timeout=30)) as file:
            return file.execute(sql).fetchall()

    def count(self, sql: str) -> int:
        return int(self.query(sql)[0][0])

    def _as(self, name: str) -> dict[str, Any]:
        inherited = {k: v for k, v in os.environ.items() if not k.startswith("KINSCRIBE_")}
        own = {
            "KINSCRIBE_DATA": str(self.data(name)),
            "KINSCRIBE_COPIES": "0",
            "KINSCRIBE_DEVICE": "cpu",
            "NO_PROXY": LOOPBACK,
            "OMP_NUM_THREADS": "1",
            "OPENCV_FOR_THREADS_NUM": "1",
        }
        return {"env": inherited | own | self.variables, "cwd": ROOT}


@contextmanager
def installed(set_up: str, folder: Path, log: Path, **more: str) -> Iterator[Installation]:
    """Empty, with nothing running but the servers that the set-up needs."""
    with services(within=folder) if set_up == "servers" else nullcontext() as servers:
        variables = new_installation(servers.variables) if servers else {}
        installation = Installation(folder, variables | more, log)
        installation.services = servers
        try:
            yield installation
        finally:
            installation.kill()
