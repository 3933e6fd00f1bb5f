"""Throw-away PostgreSQL, Redis and SeaweedFS servers, which listen on loopback only.

Run as a module, it points the tests at them for the length of one command.
"""

import os
import random
import secrets
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

import boto3
import psycopg
import redis
from botocore.config import Config

LOOPBACK = "127.0.0.1"
PORTS = range(12_000, 32_000)  # below those that outgoing connections are given
BUCKET = "kinscribe"
TOOLS = Path("/opt/kinscribe-tools/bin")  # where .ci/run puts what Debian lacks
DEBIAN_POSTGRES = Path("/usr/lib/postgresql")


def program(name: str) -> str | None:
    places = [os.environ["PATH"], TOOLS, *sorted(DEBIAN_POSTGRES.glob("*/bin"), reverse=True)]
    return shutil.which(name, path=os.pathsep.join(map(str, places)))


def free_ports(count: int) -> list[int]:
    return list(islice(filter(_is_free, random.SystemRandom().sample(PORTS, 200)), count))


def _is_free(port: int) -> bool:
    with suppress(OSError), socket.create_server((LOOPBACK, port)):
        return True
    return False


class Service:
    def __init__(self, command: list[Any], probe: Callable[[], object], log: Path, **how: Any):
        self.command, self.probe, self.log, self.how = command, probe, log, how
        self.process: subprocess.Popen[bytes] | None = None

    def start(self) -> None:
        with self.log.open("ab") as log:
            self.process = subprocess.Popen(
                self.command, stdout=log, stderr=log, cwd=self.log.parent, **self.how
            )

    def wait(self, seconds: float = 120) -> None:
        deadline = time.monotonic() + seconds
        while self.process and self.process.poll() is None and time.monotonic() < deadline:
            with suppress(Exception):
                self.probe()
                return
            time.sleep(0.1)
        raise SystemExit(f"{self.command[0]} did not start:\n{self.log.read_text()[-2000:]}")

    def has_stopped(self) -> bool:
        return self.process is None or self.process.poll() is not None

    def crash(self) -> None:
        """With no orderly shutdown. SIGQUIT is PostgreSQL's way to take its children along."""
        if self.process:
            self.process.send_signal(
                signal.SIGQUIT if "postgres" in self.log.name else signal.SIGKILL
            )
            self.process.wait()


class Services:
    def __init__(self, folder: Path, durable: bool) -> None:
        sql, queue, s3, *others = free_ports(10)
        self.variables = {
            "DATABASE_URL": f"postgres://kinscribe@{LOOPBACK}:{sql}/postgres",
            "BROKER_URL": f"redis://{LOOPBACK}:{queue}/0",
            "S3_ENDPOINT": f"http://{LOOPBACK}:{s3}",
            "S3_BUCKET": BUCKET,
            "S3_REGION": "us-east-1",
            "S3_ACCESS_KEY": secrets.token_hex(8),
            "S3_SECRET_KEY": secrets.token_hex(16),
        }
        self.bucket = _seaweed(folder, self.variables, s3, others)
        self.broker = _redis(folder, self.variables["BROKER_URL"], queue)
        self.database = _postgres(folder, self.variables["DATABASE_URL"], sql, durable)


@contextmanager
def services(durable: bool = True, within: Path | None = None) -> Iterator[Services]:
    with tempfile.TemporaryDirectory(prefix="kinscribe-services-", dir=within) as name:
        Path(name).chmod(0o711)
        made = Services(Path(name), durable)
        each = [made.bucket, made.broker, made.database]
        with ExitStack() as stack:
            for service in each:
                service.start()
                stack.callback(service.crash)
            for service in each:
                service.wait()
            yield made


def new_database(beside: str) -> str:
    """Its address, on the same server."""
    name = f"kinscribe_{secrets.token_hex(6)}"
    with psycopg.connect(beside, autocommit=True) as database:
        database.execute(f"CREATE DATABASE {name}")
    return f"{beside.rpartition('/')[0]}/{name}"


def new_installation(shared: Mapping[str, str]) -> dict[str, str]:
    """The variables for an empty installation on these servers, apart from any other."""
    url = new_database(shared["DATABASE_URL"])
    name = url.rpartition("/")[2]
    own = {
        "DATABASE_URL": url,
        "BROKER_PREFIX": f"{name}:",
        "S3_PREFIX": name,
        "SECRET_KEY": secrets.token_urlsafe(50),
    }
    return {f"KINSCRIBE_{key}": value for key, value in {**shared, **own}.items()}


def s3_client(shared: Mapping[str, str]) -> Any:
    return boto3.client(
        "s3",
        endpoint_url=shared["S3_ENDPOINT"],
        region_name=shared["S3_REGION"],
        aws_access_key_id=shared["S3_ACCESS_KEY"],
        aws_secret_access_key=shared["S3_SECRET_KEY"],
        config=Config(retries={"total_max_attempts": 1}, proxies={}),
    )


def _needed(name: str) -> str:
    if not (found := program(name)):
        raise SystemExit(f"{name} is not installed: docs/scaling.md lists what this needs")
    return found


def _postgres(folder: Path, url: str, port: int, durable: bool) -> Service:
    data = folder / "postgres"
    data.mkdir(mode=0o700)
    owner: dict[str, Any] = {}
    if os.geteuid() == 0:  # PostgreSQL refuses to run as root
        shutil.chown(data, "postgres")
        owner["user"] = "postgres"
    making = [_needed("initdb"), "-D", data, "-U", "kinscribe", "-A", "trust", "-E", "UTF8", "-N"]
    subprocess.run(making, check=True, stdout=subprocess.DEVNULL, cwd=folder, **owner)
    command = [_needed("postgres"), "-D", data, "-h", LOOPBACK, "-p", str(port), "-k", ""]
    command += [] if durable else ["-F"]
    return Service(command, lambda: psycopg.connect(url).close(), folder / "postgres.log", **owner)


def _redis(folder: Path, url: str, port: int) -> Service:
    command = [_needed("redis-server"), "--bind", LOOPBACK, "--port", str(port), "--save", ""]
    return Service(command, lambda: redis.Redis.from_url(url).ping(), folder / "redis.log")


def _seaweed(folder: Path, shared: Mapping[str, str], port: int, others: list[int]) -> Service:
    """Set up as in deploy/compose.yaml. It makes the bucket when the first file arrives."""
    data = folder / "seaweed"
    data.mkdir()
    keys = {
        "AWS_ACCESS_KEY_ID": shared["S3_ACCESS_KEY"],
        "AWS_SECRET_ACCESS_KEY": shared["S3_SECRET_KEY"],
    }
    ports = [
        f"{part}.port{kind}" for part in ("master", "volume", "filer") for kind in ("", ".grpc")
    ]
    options = dict(zip([*ports, "s3.port.grpc"], others, strict=True)) | {
        "dir": data,
        "ip": LOOPBACK,
        "ip.bind": LOOPBACK,
        "master.telemetry": "false",
        "master.peers": "none",
        "master.volumeSizeLimitMB": 256,
        "volume.max": 100,
        "volume.minFreeSpace": "0",
        "filer.localSocket": folder / "filer.socket",
        "s3": "true",
        "s3.port": port,
        "s3.port.iceberg": 0,
        "s3.localSocket": folder / "s3.socket",
    }
    command = [_needed("weed"), "server", *(f"-{key}={value}" for key, value in options.items())]
    probe = partial(s3_client(shared).put_object, Bucket=BUCKET, Key="probe", Body=b"ready")
    return Service(command, probe, folder / "seaweed.log", env=os.environ | keys)


if __name__ == "__main__":
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with services(durable=False) as running:
        pointed = {f"KINSCRIBE_TEST_{key}": value for key, value in running.variables.items()}
        status = subprocess.call(sys.argv[1:], env=os.environ | pointed)
    sys.exit(status)
