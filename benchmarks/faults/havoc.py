"""The faults, and the restarts that an init system would make after them."""

import errno
import os
import random
import shutil
import sqlite3
import subprocess
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import IO

import psutil
import redis

from benchmarks.rig.installation import Installation, spawned_by

WORKERS = ("worker1", "worker2")
DISK_SIZE = "1g"
FULL_SECONDS = 6


@contextmanager
def small_disk(folder: Path) -> Iterator[Path]:
    folder.mkdir()
    if subprocess.call(["mount", "-t", "tmpfs", "-o", f"size={DISK_SIZE}", "tmpfs", folder]):
        raise SystemExit("Cannot mount a small disk to fill: run as root, or give --no-full-disk.")
    try:
        yield folder
    finally:
        subprocess.call(["umount", "--lazy", folder])


class Havoc:
    def __init__(self, installation: Installation, rng: random.Random) -> None:
        self.installation, self.rng = installation, rng
        self.done = Counter[str]()
        self.filler = installation.folder / "filler"

    def plan(self, kills: int, full_disk: bool) -> list[Callable[[], None]]:
        kinds = [self.kill_worker, self.kill_web, self.kill_worker, self.kill_worker_command]
        faults = [kinds[number % len(kinds)] for number in range(kills)]
        others = [self.empty_broker, self.restart_database, *[self.fill_disk] * full_disk]
        faults += others * (2 if kills >= 20 else 1)
        self.rng.shuffle(faults)
        return faults

    def keep_running(self) -> None:
        installation = self.installation
        up = {name for name, process in installation.running.items() if process.poll() is None}
        if (servers := installation.services) and servers.database.has_stopped():
            servers.database.start()
        if "web" not in up:
            installation.start_web()
        for name in set(WORKERS) - up:
            installation.start(name, "worker", module="benchmarks.faults.poisoned")

    def kill_worker(self) -> None:
        while not (found := spawned_by(self.installation.running[self.rng.choice(WORKERS)])):
            self.keep_running()
            time.sleep(0.1)
        with suppress(psutil.NoSuchProcess):
            found[0].kill()
        self.done["kills"] += 1

    def kill_worker_command(self) -> None:
        self.installation.kill(self.rng.choice(WORKERS))
        self.done["kills"] += 1

    def kill_web(self) -> None:
        self.installation.kill("web")
        self.done["kills"] += 1

    def empty_broker(self) -> None:
        if url := self.installation.variables.get("KINSCRIBE_BROKER_URL"):
            redis.Redis.from_url(url).flushall()
        else:
            file = self.installation.data("") / "broker.sqlite3"
            with closing(sqlite3.connect(file, timeout=30)) as broker, broker:
                broker.execute("DELETE FROM kombu_message")
        self.done["brokers emptied"] += 1

    def restart_database(self) -> None:
        """SQLite has no server: it recovers from its log when all its users have been killed."""
        if servers := self.installation.services:
            servers.database.crash()
        else:
            self.installation.kill()
        time.sleep(2)
        self.done["database restarts"] += 1

    def fill_disk(self) -> None:
        with self.filler.open("ab", buffering=0) as file:
            os.posix_fallocate(file.fileno(), 0, shutil.disk_usage(self.filler).free * 9 // 10)
            _write_until_full(file)
        self.done["disks filled"] += 1

    def free_disk_later(self) -> None:
        """Until then it is topped up, since the servers free a little as they fail."""
        if self.filler.exists():
            deadline = time.monotonic() + FULL_SECONDS
            with self.filler.open("ab", buffering=0) as file:
                while time.monotonic() < deadline:
                    _write_until_full(file)
                    time.sleep(0.02)
            self.filler.unlink()


def _write_until_full(file: IO[bytes]) -> None:
    try:
        while True:
            file.write(bytes(2**20))
    except OSError as error:
        if error.errno != errno.ENOSPC:
            raise
