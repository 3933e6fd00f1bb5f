"""One real page in every form that an archive may hold it in, and a PDF of 500 pages.

python -m benchmarks.intake [forms] [book]
"""

import io
import sys
import tempfile
import time
import zipfile
from collections.abc import Callable, Iterable
from pathlib import Path

import click
import cv2
import numpy as np
from PIL import Image, ImageOps
from reportlab import rl_config
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

from benchmarks.bench import KINSCRIBE, LYON_TEMPLATE, Bench, timed
from benchmarks.scratch_archive import open_scratch
from benchmarks.speed import peak_memory
from recognition.formats.index_csv import read_index
from recognition.images import open_page
from recognition.scoring.records import score_index
from recognition.template_files import load_template

MOST_POINTS_WORSE = 5
MOST_MEGABYTES = 500
BOOK_PAGES = 500
A4_LONG_SIDE = 842  # points
Saving = Callable[[Image.Image, Path], object]


def _fax(page: Image.Image, path: Path, squeeze: int = 1) -> None:
    """At twice the size, since a scanner that keeps one bit a pixel needs more of them."""

    grey = np.array(page.convert("L").resize((2 * page.width, 2 * page.height // squeeze)))
    paper = cv2.adaptiveThreshold(grey, 1, cv2.ADAPTIVE_THRESH_MEAN_C, cv2.THRESH_BINARY, 61, 20)
    Image.fromarray(paper > 0).save(path, compression="group4", dpi=(204, 204 / squeeze))


def _heic(page: Image.Image, path: Path) -> None:
    """pi-heif only decodes, so this form needs libheif's encoder on the PATH."""
    with tempfile.TemporaryDirectory() as folder:
        page.save(source := Path(folder, "page.png"))
        timed("heif-enc", "-q", "70", "-o", path, source)


def _pdf(pages: Iterable[Image.Image], path: Path, rotate: int = 0) -> None:
    rl_config.useA85 = 0  # scanners store their pictures as they are
    book = Canvas(str(path))
    book.setPageRotation(rotate)
    for page in pages:
        page.save(jpeg := io.BytesIO(), "JPEG", quality=85)
        width, height = (side * A4_LONG_SIDE / max(page.size) for side in page.size)
        book.setPageSize((height, width) if rotate % 180 else (width, height))
        book.drawImage(ImageReader(jpeg), 0, 0, width, height)
        book.showPage()
    book.save()


def _zip(page: Image.Image, path: Path) -> None:
    with zipfile.ZipFile(path, "w") as archive, archive.open("page.JPG", "w") as member:
        page.save(member, "JPEG", quality=85)


def _tagged(page: Image.Image, path: Path) -> None:
    exif = Image.Exif()
    exif[0x0112] = 6
    page.rotate(90, expand=True).save(path, exif=exif, quality=85)


def _deep(page: Image.Image, path: Path) -> None:
    Image.fromarray(np.array(page.convert("L"), np.uint16) * 257).save(path)


def _png(change: Callable[[Image.Image], Image.Image]) -> Saving:
    return lambda page, path: change(page).save(path, compress_level=1)


def _skewed(degrees: float) -> Saving:
    smoothly = Image.Resampling.BICUBIC
    return _png(lambda page: page.rotate(degrees, smoothly, expand=True, fillcolor="white"))


FORMS: dict[str, Saving] = {
    "clean.png": _png(lambda page: page),
    "jpeg.jpg": lambda page, path: page.save(path, quality=75),
    "jpeg turned by EXIF.jpg": _tagged,
    "jpeg CMYK.jpg": lambda page, path: page.convert("CMYK").save(path, quality=85),
    "tiff of two pages.tif": lambda page, path: page.save(
        path, save_all=True, append_images=[Image.new("L", (800, 600), 255)]
    ),
    "tiff 16-bit.tif": _deep,
    "tiff CMYK.tif": lambda page, path: page.convert("CMYK").save(path),
    "tiff fax.tif": _fax,
    "tiff fax with tall pixels.tif": lambda page, path: _fax(page, path, squeeze=2),
    "jpeg 2000.jp2": lambda page, path: page.save(path, quality_layers=[15], irreversible=True),
    "webp.webp": lambda page, path: page.save(path, quality=80),
    "heic.heic": _heic,
    "pdf.pdf": lambda page, path: _pdf([page], path),
    "pdf turned by Rotate.pdf": lambda page, path: _pdf([page.rotate(90, expand=True)], path, 90),
    "zip.zip": _zip,
    "sideways left.png": _png(lambda page: page.rotate(90, expand=True)),
    "sideways right.png": _png(lambda page: page.rotate(270, expand=True)),
    "upside down.png": _png(lambda page: page.rotate(180)),
    "negative.png": _png(ImageOps.invert),
    "skewed 2 degrees.png": _skewed(2),
    "skewed -5 degrees.png": _skewed(-5),
    "double resolution.png": _png(lambda page: page.resize((2 * page.width, 2 * page.height))),
}


def forms(bench: Bench, split: str, number: int) -> bool:
    scan, template = bench.scans("lyon", split)[number], load_template(LYON_TEMPLATE)
    page, folder, complete = open_page(scan.path), bench.scratch("intake-forms"), True
    for name, save in FORMS.items():
        try:
            save(page, folder / name)
        except FileNotFoundError as error:
            click.echo(f"Not measured: {name} needs {error.filename}")
            complete = False
    output = bench.scratch("intake-index") / "records.csv"
    timed(*KINSCRIBE, "index", folder, "--template", LYON_TEMPLATE, "--no-adapt", "-o", output)
    read = read_index(output, template)
    truth = {scan.name: read_index(bench.truth("lyon", f"{split}.csv"), template)[scan.name]}
    scores = {}
    for form in (Path(name).stem for name in FORMS if (folder / name).exists()):
        rows = read.get(form) or read.get(f"{form}-0001") or read.get(f"{form}/page") or []
        scores[form] = score_index({scan.name: rows}, truth, template).overall.wwer.percent or 0
        click.echo(f"{form:28} WWER {scores[form]:5.1f} {scores[form] - scores['clean']:+6.1f}")
    worst = max(scores.values()) - scores["clean"]
    click.echo(f"{scan.name}: at worst {worst:+.1f} points; the limit is {MOST_POINTS_WORSE}")
    return complete and bool(worst <= MOST_POINTS_WORSE)


def book(bench: Bench) -> bool:
    folder = bench.scratch("intake-book")
    spreads = [open_page(scan.path) for scan in bench.scans("lyon", "learn")]

    def numbered(number: int) -> Image.Image:
        """A PDF would store equal pictures once."""
        page = spreads[number % len(spreads)].copy()
        page.paste("black", (0, 0, number + 1, 4))
        return page

    _pdf(map(numbered, range(BOOK_PAGES)), path := folder / "book.pdf")
    start = time.perf_counter()
    work = f"from benchmarks.intake import take_in; take_in({str(path)!r})"
    peak = peak_memory(sys.executable, "-c", work) / 1e6
    click.echo(
        f"{BOOK_PAGES} pages in a PDF of {path.stat().st_size / 1e6:.0f} MB:"
        f" {time.perf_counter() - start:.0f} s, {peak:.0f} MB at most (limit {MOST_MEGABYTES})"
    )
    return peak < MOST_MEGABYTES


def take_in(path: str) -> None:
    """What the server does with a PDF, up to every page's pictures, with no model loaded."""
    open_scratch(Path(path).parent)
    from django.core.files import File

    from archive.intake import originals, pictures, receiving, unpacking
    from archive.jobs.running import run
    from archive.models import Collection, Job, Stage

    batch = Collection.objects.create(title="Book").batches.create(title="Book")
    with Path(path).open("rb") as content:
        receiving.receive(batch, "book.pdf", File(content))
    run(Job.objects.get().pk, Stage.INTAKE, unpacking.unpack)
    assert batch.pages.count() == BOOK_PAGES
    for page in batch.pages.all():
        pictures.write_pictures(page, originals.upright(page))


@click.command()
@click.argument("parts", nargs=-1, type=click.Choice(["forms", "book"]))
@click.option("--data", type=click.Path(exists=True, path_type=Path), default="../shared/data")
@click.option("--split", type=click.Choice(["learn", "test"]), default="test")
@click.option("--page", type=click.IntRange(0, 4), default=0, help="Which of the five, from 0.")
def main(parts: tuple[str, ...], data: Path, split: str, page: int) -> None:
    """Exits with 1 if a limit is passed, or a form could not be made."""
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(data, Path(folder))
        runs = {"forms": lambda: forms(bench, split, page), "book": lambda: book(bench)}
        passed = [runs[part]() for part in parts or runs]
    sys.exit(not all(passed))


if __name__ == "__main__":
    main()
