import hashlib
import io
import random

import numpy as np
import pytest
from django.core.files.storage import InMemoryStorage
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from PIL import Image

from archive.catalogue.progress import failures
from archive.intake import originals, pictures, unpacking
from archive.models import Stage
from recognition import images
from recognition.results import Box

from .building import image_bytes, open_uploads
from .scanning import INKED, names, pdf_of, read_all, saved, skipped, zip_of


@pytest.fixture
def send(batch, archivist, signed_in):
    client = signed_in(archivist)

    def send(path, content, **more):
        values = {"path": path, "file": SimpleUploadedFile("file", content), **more}
        response = client.post(reverse("upload", args=[batch.pk]), values)
        open_uploads()
        return response

    return send


def test_pages_are_in_natural_order_however_they_arrive(batch, send):
    for shade, name in enumerate(["10r.png", "2r.PNG", "1v.png", "1r.png"]):
        send(name, image_bytes(shade))
    assert names(batch) == ["1r", "1v", "2r", "10r"]
    assert batch.pages.last().upload.name == "10r.png"


def test_a_many_page_file_gives_numbered_pages(batch, send):
    second = Image.new("L", (60, 40))
    send("vol 1/naïve.tif", image_bytes(form="TIFF", save_all=True, append_images=[second]))
    assert names(batch) == ["vol 1/naïve-0001", "vol 1/naïve-0002"]


def test_bad_files_are_named_with_a_reason_and_the_rest_go_on(batch, send, archivist, signed_in):
    send("<b>notes.txt", b"not a scan")
    send("cut.jpg", image_bytes(form="JPEG", size=(900, 900))[:2000])
    send("Thumbs.db", b"litter")
    send("good.png", image_bytes())

    text = signed_in(archivist).get(batch.get_absolute_url()).text
    assert names(batch) == ["good"]
    assert [job.upload.name for job in failures(batch)] == ["<b>notes.txt", "cut.jpg"]
    assert "&lt;b&gt;notes.txt" in text
    assert "cut short" in text


def test_a_good_copy_can_follow_a_damaged_one(batch, send):
    whole = image_bytes(form="JPEG", size=(900, 900))
    send("1.jpg", whole[:2000])
    send("1.jpg", whole)
    assert names(batch) == ["1"]


def test_sending_a_file_again_changes_nothing(batch, send):
    assert [send("1.png", image_bytes()).status_code for _ in range(2)] == [204, 204]
    assert (names(batch), batch.uploads.count(), skipped(batch)) == (["1"], 1, {})


def test_a_copy_under_another_name_waits_for_a_person(batch, send, archivist, signed_in):
    client = signed_in(archivist)
    send("1.png", image_bytes())
    send("copy.png", image_bytes())
    client.post(reverse("retry-all", args=[batch.pk]))
    open_uploads()
    assert skipped(batch) == {"copy.png": "it is the same file as 1.png"}
    assert "Add it anyway" in client.get(batch.get_absolute_url()).text

    client.post(reverse("retry", args=[failures(batch).get().pk]))
    open_uploads()

    assert names(batch) == ["1", "copy"]


def test_a_clash_of_names_is_refused_and_can_be_put_right(batch, send, archivist, signed_in):
    send("a.png", image_bytes(1))
    send("A.jpg", image_bytes(2))
    [job] = failures(batch)
    assert "already the page" in job.reason

    signed_in(archivist).post(reverse("dismiss", args=[job.pk]))
    send("b.jpg", image_bytes(2))

    assert names(batch) == ["a", "b"]


def test_a_file_with_pages_cannot_be_dismissed(page, archivist, signed_in):
    signed_in(archivist).post(reverse("dismiss", args=[page.job.pk]))
    assert page.batch.uploads.get().file.size


def test_the_original_is_kept_unchanged_whatever_its_name(batch, send, settings):
    send("../../CON:*.png", image_bytes())
    upload = batch.uploads.get()
    assert upload.file.read() == image_bytes()
    assert upload.sha256 == hashlib.sha256(image_bytes()).hexdigest()
    assert upload.file.name.startswith("originals/")
    assert "CON" not in upload.file.name


def test_empty_and_oversized_files_are_refused(batch, send, settings):
    settings.MAX_UPLOAD_BYTES = 10
    assert send("a.png", b"").json()["error"] == "it is empty"
    assert "over the limit" in send("b.png", image_bytes()).json()["error"]
    assert list(skipped(batch)) == ["a.png", "b.png"]
    assert not batch.uploads.exclude(file="").exists()


def test_every_member_of_a_zip_is_accepted_or_skipped_with_a_reason(
    batch, send, archivist, signed_in
):
    long = "a long, spaced näme " * 12
    members = {
        f"box 1/folder/{long}.png": image_bytes(1),
        "box 1/book.pdf": pdf_of(2),
        "box 1/more.zip": zip_of({"1.png": image_bytes(2), "same.png": image_bytes(2)}),
        "notes.txt": b"Dear archivist",
        "cut.jpg": image_bytes(form="JPEG", size=(900, 900))[:2000],
        "empty.png": b"",
        "__MACOSX/._cut.jpg": b"litter",
    }
    send("scans.zip", zip_of(members))

    books = ["box 1/book-0001", "box 1/book-0002"]
    assert names(batch) == [*books, f"box 1/folder/{long}", "box 1/more/1"]
    assert list(skipped(batch)) == ["box 1/more/same.png", "cut.jpg", "empty.png", "notes.txt"]
    client = signed_in(archivist)
    assert "cut short" in client.get(batch.get_absolute_url()).text
    listing = client.get(reverse("batch-files", args=[batch.pk])).text
    assert [listing.count(word) for word in ("Accepted:", "Skipped:", "Unpacked")] == [3, 4, 1]
    client.post(reverse("dismiss-all", args=[batch.pk]))
    assert (skipped(batch), batch.pages.count()) == ({}, 4)


@pytest.mark.parametrize("members", [{}, {"Thumbs.db": b"1"}, {"notes.txt": b"1"}])
def test_a_zip_that_gives_no_page_is_a_failure(batch, send, members):
    send("a.zip", zip_of(members))
    assert "holds no scans" in skipped(batch)["a.zip"]


@pytest.mark.parametrize("name", ["a.zip", "A.ZIP", "a.pdf", "download"])
def test_content_decides_the_type(batch, send, name):
    send(name, zip_of({"1.JPG": image_bytes(form="JPEG"), "2.Tif": image_bytes(form="TIFF")}))
    assert names(batch) == ["1", "2"]


def test_zips_in_a_folder_stand_for_folders(batch, send):
    for number in (1, 2):
        send(f"vol {number}.zip", zip_of({"1.png": image_bytes(number)}), in_folder="true")
    assert names(batch) == ["vol 1/1", "vol 2/1"]


def test_unpacking_carries_on_after_an_interruption(batch, send, monkeypatch):
    take, calls = unpacking.take, iter(range(99))
    monkeypatch.setattr(unpacking, "take", lambda *a: take(*a) if next(calls) != 2 else 1 / 0)
    send("a.zip", zip_of({f"{n}.png": image_bytes(n) for n in range(4)}))
    assert names(batch) == ["0", "1"]
    open_uploads()
    assert (names(batch), skipped(batch)) == (["0", "1", "2", "3"], {})


def test_the_browser_is_told_which_files_have_arrived(batch, send, archivist, signed_in):
    send("vol/1.png", image_bytes(), stamp="70-1")
    send("2.png", b"", stamp="0-1")
    arrived = signed_in(archivist).get(reverse("upload", args=[batch.pk])).json()["arrived"]
    assert arrived == [["vol/1.png", "70-1"]]


def test_a_file_costs_no_more_queries_in_a_larger_batch(batch, send):
    def cost(number):
        with CaptureQueriesContext(connection) as queries:
            send(f"{number}.png", image_bytes(number))
        return len(queries)

    cost(0)
    early = cost(1)
    send("a.zip", zip_of({f"{n}.png": image_bytes(n) for n in range(2, 40)}))
    assert cost(40) <= early


def test_any_order_of_arrival_gives_the_natural_one(batch, send):
    for number in random.Random(0).sample(range(20), 20):
        send(f"{number}.png", image_bytes(number))
    assert names(batch) == [str(number) for number in range(20)]


def test_a_remote_book_is_fetched_once_for_all_its_pages(batch, send, monkeypatch):
    send("book.pdf", pdf_of(3))
    remote, opened, file = InMemoryStorage(), [], batch.uploads.get().file
    remote.save(file.name, io.BytesIO(file.read()))
    monkeypatch.setattr(
        remote, "open", lambda name, real=remote.open: opened.append(name) or real(name)
    )
    monkeypatch.setattr(originals, "default_storage", remote)
    assert [originals.upright(page).size for page in batch.pages.all()] == [(80, 48)] * 3
    assert len(opened) == 1


def exif(orientation):
    tags = Image.Exif()
    tags[0x0112] = orientation
    return {"kind": "JPEG", "exif": tags, "quality": 95}


FORMS = {
    "orientation 0": saved(INKED, **exif(0)),
    "orientation 1": saved(INKED, **exif(1)),
    "orientation 2": saved(INKED[:, ::-1], **exif(2)),
    "orientation 3": saved(INKED[::-1, ::-1], **exif(3)),
    "orientation 4": saved(INKED[::-1], **exif(4)),
    "orientation 5": saved(INKED.T, **exif(5)),
    "orientation 6": saved(np.rot90(INKED), **exif(6)),
    "orientation 7": saved(INKED[::-1, ::-1].T, **exif(7)),
    "orientation 8": saved(np.rot90(INKED, -1), **exif(8)),
    "16 bits, little end": saved(INKED.astype("<u2") * 257, "TIFF"),
    "16 bits, big end": saved((INKED.astype("u2") * 257).astype(">u2"), "TIFF"),
    "CMYK JPEG": saved(INKED, "JPEG", "CMYK", quality=95),
    "CMYK TIFF": saved(INKED, "TIFF", "CMYK"),
    "CMYK PDF": saved(INKED, "PDF", "CMYK"),
}


def test_viewer_thumbnail_crop_and_reader_get_one_picture_from_any_form(batch, send):
    for name, content in FORMS.items():
        send(name, content)
    read_all(until=Stage.READING)
    assert batch.pages.count() == len(FORMS)
    for page in batch.pages.all():
        crop = io.BytesIO(pictures.crop(page, Box(0, 0, 80, 48)))
        for picture in (
            *map(Image.open, (page.image, page.thumbnail, crop)),
            originals.upright(page),
        ):
            assert np.abs(images.to_grey(picture).astype(int) - INKED).mean() < 12, page
        assert page.upload.file.read() == FORMS[page.name]


def test_one_pixel_limit_governs_every_way_in(batch, send, monkeypatch):
    monkeypatch.setattr(images, "MAX_PIXELS", INKED.size)
    over = np.zeros((48, 81), np.uint8)
    send("just under.png", saved(INKED))
    send("a.png", saved(over))
    send("b.pdf", saved(over, "PDF"))
    send("c.zip", zip_of({"c.tif": saved(over, "TIFF"), "d.pdf": saved(INKED, "PDF")}))
    reason = "it is 81 x 48 pixels, over the limit of 0.00384 megapixels"
    assert skipped(batch) == dict.fromkeys(["a.png", "b.pdf", "c.tif"], reason)
    assert names(batch) == ["d", "just under"]
    assert Image.MAX_IMAGE_PIXELS is None
