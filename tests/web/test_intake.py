import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from PIL import Image

from archive.catalogue.progress import failures

from .building import image_bytes, open_uploads


@pytest.fixture
def send(batch, archivist, signed_in):
    client = signed_in(archivist)

    def send(path, content):
        values = {"path": path, "file": SimpleUploadedFile("file", content)}
        response = client.post(reverse("upload", args=[batch.pk]), values)
        open_uploads()
        return response

    return send


def names(batch):
    return [page.name for page in batch.pages.all()]


def test_pages_are_in_natural_order_however_they_arrive(batch, send):
    for shade, name in enumerate(["10r.png", "2r.PNG", "1v.png", "1r.png"]):
        send(name, image_bytes(shade))
    assert names(batch) == ["1r", "1v", "2r", "10r"]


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
    assert "same file as 1.png" in send("copy.png", image_bytes()).json()["error"]
    assert names(batch) == ["1"]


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
    assert upload.file.name.startswith("originals/")
    assert "CON" not in upload.file.name


def test_empty_and_oversized_files_are_refused(batch, send, settings):
    settings.MAX_UPLOAD_BYTES = 10
    assert send("a.png", b"").json()["error"] == "it is empty"
    assert "over the limit" in send("b.png", image_bytes()).json()["error"]
    assert not batch.uploads.exists()
