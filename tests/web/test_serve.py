import os
import signal
import socket
import subprocess
from collections import defaultdict

import pytest

from benchmarks.rig.installation import is_gone

from .building import parse_csv
from .running import COMMAND, wait_for

pytestmark = pytest.mark.server
posix_only = pytest.mark.skipif(os.name == "nt", reason="sends POSIX signals")

READING_A_PAGE = "SELECT page_id FROM archive_job WHERE state = 'running' AND stage = 20"
PAGES_DONE = "SELECT page_id FROM archive_job WHERE state = 'done' AND page_id IS NOT NULL"


def catch_mid_page(server):
    """Leave the worker suspended between claiming a page's reading and storing it."""
    worker = server.worker()
    while True:
        wait_for(lambda: server.query(READING_A_PAGE), pause=0.01)
        worker.suspend()
        if running := server.query(READING_A_PAGE):
            return worker, running[0][0]
        worker.resume()


@pytest.mark.parametrize("victim", ["worker", "everything"])
def test_a_page_whose_worker_is_killed_is_done_after_a_restart_once(server, victim):
    server.start(lease=8)
    server.set_up()
    server.post("/collections/sample/")
    worker, page = catch_mid_page(server)

    if victim == "worker":
        worker.kill()
    else:
        server.kill()
        server.start(lease=8)
    wait_for(lambda: len(server.query(PAGES_DONE)) == 3)

    [(attempts,)] = server.query(f"SELECT attempt FROM archive_job WHERE page_id = {page}")
    assert attempts > 3
    stored = server.query("SELECT count(*) FROM archive_stageresult GROUP BY page_id, stage")
    assert stored == [(1,)] * 6
    positions = defaultdict(list)
    for page_id, position in server.query("SELECT page_id, position FROM archive_record"):
        positions[page_id].append(position)
    assert len(positions) == 3
    assert all(sorted(found) == list(range(1, len(found) + 1)) for found in positions.values())
    assert len(parse_csv(server.get("/batches/1/index.csv"))) == sum(map(len, positions.values()))
    wait_for(lambda: not server.query("SELECT id FROM kombu_message", "broker.sqlite3"))


@posix_only
@pytest.mark.parametrize("stop", ["SIGINT", "SIGTERM", "SIGKILL"])
def test_stopping_the_server_stops_the_worker(server, stop):
    server.start()
    assert "Kinscribe" in server.get("/")
    worker = server.worker()

    server.process.send_signal(getattr(signal, stop))

    status = server.process.wait(120)
    wait_for(lambda: is_gone(worker))
    assert status == (-signal.SIGKILL if stop == "SIGKILL" else 0)
    assert "Traceback" not in server.log


def test_it_listens_on_loopback_and_offers_set_up_only_until_there_is_an_archivist(server):
    server.start()
    listening = {c.laddr.ip for c in server.process.net_connections() if c.status == "LISTEN"}
    assert listening == {"127.0.0.1"}
    server.set_up()
    server.kill()

    server.start()

    assert "Index your first register" in server.get("/")  # the same key, so still signed in
    assert "/join/" not in server.log


def test_links_use_the_public_url(server):
    server.start("--public-url", "https://index.example.org/")
    assert server.set_up_link.startswith("https://index.example.org/join/")


def refusal(*options):
    done = subprocess.run([*COMMAND, *options], capture_output=True, text=True, timeout=120)
    assert done.returncode != 0
    assert "Traceback" not in done.stderr
    return done.stderr


def test_a_second_server_on_the_same_data_is_refused(server):
    server.start()
    assert "already running" in refusal("--data", server.data, "--port", "0")


def test_a_port_in_use_is_explained(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = str(taken.getsockname()[1])
        assert "another --port" in refusal("--data", tmp_path, "--port", port)


def test_a_public_url_with_a_path_is_refused(tmp_path):
    assert "no path" in refusal("--data", tmp_path, "--public-url", "https://example.org/index")
