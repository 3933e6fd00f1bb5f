"""Server folders and IIIF manifests. Nothing is contacted but the server that a test starts."""

import io
import json
import os
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from django.urls import reverse
from hypothesis import given
from hypothesis import settings as trials
from hypothesis import strategies as st

from archive.intake import fetching, iiif, receiving
from archive.intake.errands import INTAKES
from archive.intake.manifests import canvases_of
from archive.jobs import errands
from recognition.errors import InputError

from .building import image_bytes, open_uploads
from .scanning import names, skipped, zip_of


class Library(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        answer = self.server.files.get(self.path, 404)
        with suppress(ConnectionError):
            if callable(answer):
                answer(self)
                return
            self.send_response({int: answer, str: 302, bytes: 200}[type(answer)])
            if isinstance(answer, str):
                self.send_header("Location", answer)
            self.end_headers()
            self.wfile.write(answer if isinstance(answer, bytes) else b"")

    def log_message(self, *_):
        pass


@pytest.fixture
def library(settings, monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Library) as server:
        settings.IIIF_HOSTS = [f"127.0.0.1:{server.server_port}"]
        monkeypatch.setattr(iiif, "PAUSES", (0,))
        server.url, server.files, server.asked = f"http://{settings.IIIF_HOSTS[0]}", {}, []
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


@pytest.fixture
def take(batch, archivist, signed_in):
    client = signed_in(archivist)

    def take(url, source):
        client.post(reverse(url, args=[batch.pk]), {"source": source})
        errands.run_waiting(INTAKES)
        open_uploads()
        return client.get(batch.get_absolute_url()).text

    return take


def version_2(pictures):
    canvases = [{"label": label, "images": [{"resource": body}]} for label, body in pictures]
    return json.dumps({"@type": "sc:Manifest", "sequences": [{"canvases": canvases}]}).encode()


def version_3(pictures):
    canvases = [
        {"label": {"fr": [label]}, "items": [{"items": [{"body": body}]}]}
        for label, body in pictures
    ]
    return json.dumps({"type": "Manifest", "items": canvases}).encode()


@pytest.mark.parametrize(
    ("manifest", "key", "service", "size"),
    [
        (version_2, "@id", {"profile": "http://iiif.io/api/image/2/level1.json"}, "full"),
        (version_3, "id", {"type": "ImageService3"}, "max"),
    ],
)
def test_a_manifest_gives_its_pages_in_its_order_under_its_labels(
    batch, library, take, manifest, key, service, size
):
    served = {key: f"{library.url}/small.jpg", "service": service | {key: f"{library.url}/a%2Fb"}}
    plain = [{key: f"{library.url}/{name}"} for name in ("plain é.png", "moved", "3")]
    labels = ["Plat sup.", "f. 1/2", "NP", "NP"]
    library.files = {
        "/manifest": manifest(zip(labels, [served, *plain], strict=True)),
        f"/a%2Fb/full/{size}/0/default.jpg": image_bytes(form="JPEG"),
        "/plain%20%C3%A9.png": image_bytes(1),
        "/moved": "/2",
        "/2": image_bytes(2),
        "/3": image_bytes(3),
    }
    take("add-manifest", f"{library.url}/manifest")
    assert names(batch) == ["Plat sup", "f. 1-2", "NP", "NP-0004"]
    assert len(library.asked) == len(library.files)


def test_a_second_try_fetches_only_what_is_missing_and_puts_it_in_its_place(batch, library, take):
    pictures = [(label, {"id": f"{library.url}/{label}"}) for label in "dcba"]
    library.files = {
        "/m": version_3(pictures),
        "/b": 503,
        "/c": image_bytes(1),
        "/a": image_bytes(),
    }
    assert "error 404" in take("add-manifest", f"{library.url}/m")
    assert (names(batch), list(skipped(batch))) == (["c", "a"], ["d.jpg", "b.jpg"])

    library.files |= {"/d": image_bytes(2), "/b": image_bytes(3)}
    library.asked.clear()
    take("add-manifest", f"{library.url}/m")

    assert (names(batch), skipped(batch)) == (list("dcba"), {})
    assert library.asked == ["/m", "/d", "/b"]


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (b"<html>", "not JSON"),
        (b'{"type": "Collection", "items": [{}]}', "IIIF collection"),
        (b"[]", "not a IIIF manifest"),
        (version_3([("1", {})]), "None of its pages"),
    ],
)
def test_a_manifest_that_gives_no_page_fails_with_its_cause(library, take, content, reason):
    library.files["/m"] = content
    assert reason in take("add-manifest", f"{library.url}/m")


KEYS = st.sampled_from(
    ["items", "sequences", "canvases", "images", "body", "resource", "service", "label", "id"]
)
JSON = st.recursive(
    st.none() | st.integers() | st.text(max_size=3),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=3),
)


@trials(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(JSON, max_size=3))
def test_any_canvases_get_distinct_names_or_a_refusal(items):
    with suppress(InputError):
        canvases = canvases_of(json.dumps({"items": items}).encode())
        assert len({canvas.name for canvas in canvases} - {""}) == len(canvases)


def test_only_public_addresses_pass_the_guard():
    refused = (
        "127.0.0.1 0.0.0.0 10.1.2.3 172.16.0.1 192.168.1.1 169.254.0.1 100.64.0.1 224.0.0.1"
        " 255.255.255.255 :: ::1 fe80::1%eth0 fd00::1 fec0::1 ff0e::1 ::ffff:127.0.0.1 ::127.0.0.1"
        " 64:ff9b::a00:1 2002:a00:1::1"
    )
    assert not [address for address in refused.split() if fetching.is_public(address)]
    assert all(map(fetching.is_public, ["93.184.216.34", "2606:2800::1", "64:ff9b::5db8:d822"]))


@pytest.mark.parametrize(
    "url", ["file:///scans", "ftp://a.test/", "http://", "http://me@a.test/", "http://a.test:x/"]
)
def test_only_plain_web_addresses_are_taken(url):
    with pytest.raises(InputError, match="plain http"):
        fetching.parsed(url)


def test_our_own_machine_is_off_limits_unless_the_operator_names_it(library, take, settings):
    settings.IIIF_HOSTS = []
    assert "off limits" in take("add-manifest", f"{library.url}/m")
    assert not library.asked


def test_the_guard_holds_after_a_redirect_and_for_pictures(batch, library, take):
    unnamed = f"http://localhost:{library.server_port}/secret"
    pictures = [("1", {"id": unnamed}), ("2", {"id": f"{library.url}/moved"})]
    library.files = {"/m": version_3(pictures), "/moved": unnamed, "/secret": image_bytes()}
    take("add-manifest", f"{library.url}/m")
    assert ["off limits" in reason for reason in skipped(batch).values()] == [True, True]
    assert "/secret" not in library.asked


def drip(request):
    request.wfile.write(b"HTTP/1.0 200 OK\r\nSlow: ")
    while not threading.Event().wait(0.02):
        request.wfile.write(b".")


def cut_short(request):
    request.wfile.write(b"HTTP/1.0 200 OK\r\nContent-Length: 50\r\n\r\nhalf")


@pytest.mark.parametrize(
    ("answer", "reason"),
    [(b"." * 101, "over the limit"), ("/a", "redirected"), (drip, "longer"), (cut_short, "broke")],
    ids=["large", "loop", "slow", "cut"],
)
def test_a_fetch_has_limits(library, monkeypatch, answer, reason):
    if answer is drip:
        monkeypatch.setattr(fetching, "WHOLE_SECONDS", 0.2)
    library.files["/a"] = answer
    with pytest.raises(InputError, match=reason):
        fetching.fetch(f"{library.url}/a", io.BytesIO(), 100)


@pytest.fixture
def film(tmp_path, settings):
    settings.SCAN_FOLDERS = [str(tmp_path / "scans")]
    (film := tmp_path / "scans/film").mkdir(parents=True)
    (tmp_path / "scans-private").mkdir()
    (tmp_path / "scans-private/secret.png").write_bytes(image_bytes(9))
    (film / "1.png").write_bytes(image_bytes(1))
    (film / "vol.zip").write_bytes(zip_of({"1.png": image_bytes(2)}))
    (film / "Thumbs.db").write_bytes(b"litter")
    return film


def test_a_server_folder_is_copied_and_a_second_go_reads_only_what_is_new(
    batch, film, take, monkeypatch
):
    take("add-folder", "film")
    (film / "2.png").write_bytes(image_bytes(3))
    read, receive = [], receiving.receive
    monkeypatch.setattr(receiving, "receive", lambda *a, **k: read.append(a[1]) or receive(*a, **k))
    take("add-folder", film)
    assert (names(batch), read, skipped(batch)) == (["1", "2", "vol/1"], ["2.png"], {})


def test_only_folders_beneath_the_operators_roots_are_taken(batch, film, take, settings):
    for outside in ("../scans-private", film.parents[1] / "scans-private", "gone", "x" * 1000):
        assert "no such folder" in take("add-folder", outside)
    settings.SCAN_FOLDERS = []
    assert "no such folder" in take("add-folder", film)
    assert not batch.uploads.exists()


@pytest.mark.skipif(os.name == "nt", reason="links need a privilege on Windows")
def test_links_may_not_lead_out(batch, film, take):
    (film / "out").symlink_to(film.parents[1] / "scans-private")
    (film / "out.png").symlink_to(film / "out/secret.png")
    assert "no such folder" in take("add-folder", "film/out")
    take("add-folder", "film")
    assert (names(batch), list(skipped(batch))) == (["1", "vol/1"], ["out", "out.png"])
