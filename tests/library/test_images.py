import io
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from recognition import images
from recognition.errors import InputError
from recognition.images import count_pages, open_grey, open_page, to_grey, upright
from recognition.results import Layout

PAGE = np.full((48, 80), 230, np.uint8)
PAGE[8:24, 8:40] = 30


def saved(pixels, kind, mode=None, **options):
    image, file = Image.fromarray(pixels), io.BytesIO()
    (image.convert(mode) if mode else image).save(file, kind, **options)
    return file


def difference(a, b):
    assert a.shape == b.shape
    return np.abs(a.astype(int) - b).max()


@pytest.mark.parametrize(
    ("kind", "mode"),
    [
        *(("JPEG", mode) for mode in ("L", "RGB", "CMYK")),
        *(("PNG", mode) for mode in ("L", "LA", "P", "RGB", "RGBA")),
        *(("TIFF", mode) for mode in ("L", "RGB", "CMYK")),
        ("WEBP", "RGB"),
        ("JPEG2000", "L"),
    ],
)
def test_every_format_gives_dark_ink_on_light_paper(kind, mode):
    file = saved(PAGE, kind, mode, quality=95) if kind != "TIFF" else saved(PAGE, kind, mode)
    page = open_page(file)
    assert page.mode in ("L", "RGB")
    assert difference(to_grey(page), PAGE) <= 12
    assert difference(open_grey(file), to_grey(page)) <= 1


def test_a_heic_photo_is_read_and_refused_when_cut_short():
    photo = Path(__file__).with_name("page.heic")
    assert difference(open_grey(photo), PAGE) <= 12
    with pytest.raises(InputError, match="damaged"):
        open_page(io.BytesIO(photo.read_bytes()[:-30]))


@pytest.mark.parametrize(("orientation", "size"), [(1, (80, 96)), (6, (96, 80))])
def test_a_fax_with_tall_pixels_is_made_square(orientation, size):
    options = {"compression": "group4", "dpi": (200, 100), "tiffinfo": {274: orientation}}
    assert open_page(saved(PAGE > 128, "TIFF", **options)).size == size


def test_a_fax_tiff_is_read():
    file = saved(PAGE > 128, "TIFF", compression="group4")
    assert (open_grey(file) == np.where(PAGE > 128, 255, 0)).all()


@pytest.mark.parametrize(
    ("kind", "dtype", "white"),
    [
        ("TIFF", "<u2", 65535),
        ("TIFF", ">u2", 65535),
        ("TIFF", "<u2", 4095),
        ("TIFF", "<i4", 2**31 - 1),
        ("TIFF", "<f4", 1),
        ("PNG", "<u2", 65535),
    ],
)
def test_deep_greys_are_rescaled_not_clipped(kind, dtype, white):
    assert difference(open_grey(saved((PAGE / 255 * white).astype(dtype), kind)), PAGE) <= 1


def test_a_deep_tiff_whose_zero_is_white_is_not_a_negative():
    file = saved((255 - PAGE).astype("<u2") * 257, "TIFF", tiffinfo={262: 0})
    assert difference(open_grey(file), PAGE) <= 1


@pytest.mark.parametrize("kind", ["JPEG", "TIFF", "PNG"])
@pytest.mark.parametrize(
    ("orientation", "stored"),
    {
        0: PAGE,
        1: PAGE,
        2: PAGE[:, ::-1],
        3: PAGE[::-1, ::-1],
        4: PAGE[::-1],
        5: PAGE.T,
        6: np.rot90(PAGE),
        7: PAGE[::-1, ::-1].T,
        8: np.rot90(PAGE, -1),
        9: PAGE,
    }.items(),
)
def test_exif_orientation_is_applied_and_a_bad_one_ignored(kind, orientation, stored):
    exif = Image.Exif()
    exif[0x0112] = orientation
    file = saved(stored, kind, exif=exif)
    assert difference(to_grey(open_page(file)), PAGE) <= 12
    assert difference(open_grey(file), PAGE) <= 12


def test_broken_exif_data_is_ignored():
    assert difference(open_grey(saved(PAGE, "PNG", exif=b"Exif\0\0nonsense")), PAGE) == 0


def test_transparency_is_laid_on_white():
    ink = np.zeros((*PAGE.shape, 4), np.uint8)
    ink[..., 3] = 255 - PAGE
    assert difference(open_grey(saved(ink, "PNG")), PAGE) <= 1
    assert difference(to_grey(open_page(saved(ink, "PNG"))), PAGE) <= 1
    assert open_grey(saved(PAGE, "PNG", "P", transparency=30)).min() == 230


def test_a_tiff_gives_its_pages_and_not_its_previews():
    preview, second = Image.fromarray(PAGE[::4, ::4]), Image.fromarray(PAGE.T)
    preview.encoderinfo = {"tiffinfo": {254: 1}}
    file = saved(PAGE, "TIFF", save_all=True, append_images=[preview, second])
    assert count_pages(file) == 2
    assert difference(open_grey(file, 1), PAGE.T) == 0
    with pytest.raises(InputError, match="no page 3"):
        open_page(file, 2)


def test_a_phone_jpeg_with_a_second_picture_is_one_page():
    file = saved(PAGE, "MPO", save_all=True, append_images=[Image.fromarray(PAGE.T)])
    assert count_pages(file) == 1
    assert difference(open_grey(file), PAGE) <= 12


def test_the_pixel_limit_is_stated_with_the_size(monkeypatch):
    monkeypatch.setattr(images, "MAX_PIXELS", PAGE.size)
    assert open_page(saved(PAGE, "PNG")).size == (80, 48)
    with pytest.raises(InputError, match=r"81 x 48 pixels, over the limit of 0.00384 megapixels"):
        open_grey(saved(np.zeros((48, 81), np.uint8), "PNG"))


@pytest.mark.filterwarnings("ignore:.*(EXIF|Truncated)")
@pytest.mark.parametrize("kind", ["JPEG", "PNG", "TIFF", "WEBP", "JPEG2000"])
def test_a_file_cut_short_anywhere_is_refused(kind):
    whole = saved(np.random.default_rng(0).integers(0, 255, (64, 64), np.uint8), kind).getvalue()
    for length in range(1, len(whole) - 50, 61):
        with pytest.raises(InputError, match="damaged"):
            open_page(io.BytesIO(whole[:length]))


@pytest.mark.filterwarnings("ignore:.*(EXIF|Truncated)")
def test_a_many_page_tiff_cut_short_does_not_pass_for_a_shorter_one():
    pages = [Image.fromarray(PAGE)] * 2
    whole = saved(PAGE, "TIFF", save_all=True, append_images=pages).getvalue()
    with pytest.raises(InputError, match="cut short"):
        count_pages(io.BytesIO(whole[: len(whole) // 2]))


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (b"", "empty"),
        (b"%PDF-1.7\n", "PDF that is damaged"),
        (b"\0\0\0\x18ftypheic", "damaged"),
        (b"Dear archivist", "not a JPEG"),
    ],
)
def test_other_files_are_refused_with_a_reason(content, reason):
    with pytest.raises(InputError, match=reason):
        count_pages(io.BytesIO(content))


@pytest.mark.parametrize("turns", range(4))
def test_upright_turns_anticlockwise_and_inverts_a_negative(turns):
    page = upright(Image.fromarray(PAGE), Layout(0, 0, turns, negative=True))
    assert difference(to_grey(page), 255 - np.rot90(PAGE, turns)) == 0
