import io
import zipfile
from contextlib import suppress

import numpy as np
import pypdfium2 as pdfium
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image
from reportlab.lib.pdfencrypt import StandardEncryption
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

from recognition import images, pdfs, zips
from recognition.errors import InputError
from recognition.images import count_pages, open_grey
from recognition.scans import copies, find_scans

SCAN = np.random.default_rng(0).integers(0, 255, (131, 97), np.uint8)
FIVE_METRES = 5000 / 25.4 * 72


def pdf(*sizes, scanned=True, **options):
    book = Canvas(file := io.BytesIO(), **options)
    for size in sizes:
        book.setPageSize(size)
        if scanned:
            book.drawImage(ImageReader(Image.fromarray(SCAN)), 0, 0, *size)
        book.showPage()
    book.save()
    return file


def png(shade=0):
    Image.new("L", (8, 8), shade).save(file := io.BytesIO(), "PNG")
    return file.getvalue()


def zipped(members, compression=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(file := io.BytesIO(), "w", compression) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


def faults(content):
    return {member.name: member.fault for member in zips.members(io.BytesIO(content))}


@pytest.mark.parametrize("degrees", [0, 90, 180, 270])
def test_a_pdf_page_is_its_scan_pixel_for_pixel_and_turned_as_it_says(degrees):
    book = pdfium.PdfDocument(pdf((97 * 6.13, 131 * 6.13)))
    book[0].set_rotation(degrees)
    book.save(file := io.BytesIO())
    assert np.array_equal(open_grey(file), np.rot90(SCAN, -degrees // 90))


def test_a_scan_that_another_program_has_wrapped_and_shrunk_keeps_its_resolution():
    source, book = pdfium.PdfDocument(pdf((970, 1310))), pdfium.PdfDocument.new()
    wrapped, page = source.page_as_xobject(0, book).as_pageobject(), book.new_page(97, 131)
    wrapped.transform(pdfium.PdfMatrix().scale(0.1, 0.1))
    page.insert_obj(wrapped)
    page.gen_content()
    book.save(file := io.BytesIO())
    assert open_grey(file).shape == SCAN.shape


def test_a_page_five_metres_square_is_scaled_down_and_the_others_are_not(monkeypatch):
    monkeypatch.setattr(pdfs, "MOST_DRAWN_PIXELS", 1000 * 1000)
    file = pdf((72, 144), (FIVE_METRES, FIVE_METRES), (72, 72), scanned=False)
    assert [open_grey(file, n).shape for n in range(3)] == [(600, 300), (1000, 1000), (300, 300)]


def test_a_password_is_named_but_a_mere_restriction_is_no_obstacle():
    with pytest.raises(InputError, match="password-protected"):
        count_pages(pdf((97, 131), encrypt="secret"))
    assert count_pages(pdf((97, 131), encrypt=StandardEncryption("", "owner", canCopy=0))) == 1


def test_one_page_of_a_book_does_not_read_the_book():
    class Counting(io.BytesIO):
        taken = 0

        def readinto(self, buffer):
            self.taken += len(buffer)
            return super().readinto(buffer)

    pages = [Image.fromarray(np.tile(np.roll(SCAN, n), (3, 3))) for n in range(60)]
    pages[0].save(file := Counting(), "PDF", save_all=True, append_images=pages[1:])
    open_grey(file, 59)
    assert 0 < file.taken < len(file.getvalue()) / 10


def test_too_many_pages_are_refused(monkeypatch):
    monkeypatch.setattr(images, "MAX_PAGES", 1)
    with pytest.raises(InputError, match="more pages than the limit of 1"):
        count_pages(pdf((9, 9), (9, 9)))


def test_pages_in_zips_are_named_by_their_path_inside(tmp_path):
    inner = {"2.pdf": pdf((97, 131), (97, 131)).getvalue(), "notes.txt": b"no scan"}
    members = {"a/10.PNG": png(1), "a/9.zip": zipped(inner), "a/.DS_Store": b"1", "b.png": png(1)}
    (tmp_path / "Film.ZIP").write_bytes(zipped(members))
    names = ["a/9/2-0001", "a/9/2-0002", "a/10", "b"]

    scans, [bad] = find_scans([tmp_path / "Film.ZIP"])

    assert [scan.name for scan in scans] == names
    assert np.array_equal(open_grey(scans[1].file, scans[1].frame), SCAN)
    assert bad.path == tmp_path / "Film.ZIP/a/9/notes.txt"
    assert [(one.name, other.name) for one, other in copies(scans)] == [("10.PNG", "b.png")]
    assert [scan.name for scan in find_scans([tmp_path])[0]] == [f"Film/{n}" for n in names]


@pytest.mark.parametrize("encoding", ["utf-8", "cp850", "cp1252"])
def test_a_name_is_read_though_its_encoding_is_not_marked(encoding):
    name = "décès à Besançon.png".encode(encoding)
    content = zipped({"x" * len(name): png()}).replace(b"x" * len(name), name)
    assert list(faults(content)) == ["décès à Besançon.png"]


def test_no_name_leads_out_of_the_folder():
    content = zipped({"../../a.png": png(), "/b.png": png(), "C:\\scans\\c.png": png()})
    assert list(faults(content)) == ["a.png", "b.png", "scans/c.png"]


def test_a_locked_or_damaged_member_does_not_stop_the_others():
    content = bytearray(zipped({"1": b"one", "2": b"two", "3": b"three"}, zipfile.ZIP_STORED))
    content[content.index(b"PK\x01\x02") + 8] |= 1
    found = faults(content.replace(b"two", b"owt"))
    assert ("password" in found["1"], "cannot be unpacked" in found["2"], found["3"]) == (1, 1, "")


def test_the_limits_count_the_zips_inside(monkeypatch):
    content = png()
    for depth in range(zips.MAX_DEPTH + 1):
        content = zipped({f"{depth}.zip": content})
    assert "deeper than the limit" in faults(content)["3/2/1.zip"]
    monkeypatch.setattr(zips, "MAX_MEMBERS", 3)
    monkeypatch.setattr(zips, "GROWTH_ALLOWANCE", 0)
    assert "limit of 3" in faults(zipped({"a": zipped(dict.fromkeys("bcd", b"1"))}))["a"]
    with pytest.raises(InputError, match="200 times its own size"):
        faults(zipped({"zeros": bytes(1_000_000)}))


@pytest.mark.parametrize("short_count", [2, 999], ids=["zip64", "plain"])
def test_a_huge_list_of_members_is_refused_before_it_is_loaded(monkeypatch, short_count):
    monkeypatch.setattr(zipfile, "ZIP_FILECOUNT_LIMIT", short_count)
    content = zipped(dict.fromkeys(map(str, range(99)), b"1"))
    assert len(faults(content)) == 99
    monkeypatch.setattr(zips, "MAX_MEMBERS", 3)
    monkeypatch.delattr(zipfile, "ZipFile")
    with pytest.raises(InputError, match="limit of 3"):
        faults(content)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(st.tuples(st.integers(0, 9999), st.integers(0, 255)), max_size=4))
def test_a_damaged_zip_is_only_ever_refused_with_a_reason(damage):
    content = bytearray(zipped({"é.png": png(), "b.zip": zipped({"c.png": png()})}))
    for place, byte in damage:
        content[place % len(content)] = byte
    with suppress(InputError):
        assert faults(content)
