"""Files as archives hold them, and what became of them in a batch."""

import io
import zipfile

import numpy as np
from PIL import Image

from archive.catalogue.progress import failures
from archive.jobs.running import run
from archive.models import Job, Stage
from archive.processing import stages

INKED = np.full((48, 80), 230, np.uint8)
INKED[8:24, 8:40] = 30
STAGES = {
    Stage.INTAKE: stages.unpack,
    Stage.LAYOUT: stages.find_layout,
    Stage.READING: stages.read_lines,
    Stage.ENTITIES: stages.extract_records,
}


def saved(pixels, kind="PNG", mode=None, **options):
    image, file = Image.fromarray(pixels), io.BytesIO()
    (image.convert(mode) if mode else image).save(file, kind, **options)
    return file.getvalue()


def pdf_of(pages):
    return saved(INKED, "PDF", save_all=True, append_images=[Image.fromarray(INKED)] * (pages - 1))


def zip_of(members):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


def names(batch):
    assert [page.position for page in batch.pages.all()] == list(range(1, batch.pages.count() + 1))
    return [page.name for page in batch.pages.all()]


def skipped(batch):
    return {job.upload.name: job.reason for job in failures(batch)}


def read_all(until=None):
    """Run the waiting jobs, with the shipped model."""
    while job := Job.objects.filter(state=Job.State.WAITING).exclude(stage=until).first():
        run(job.pk, Stage(job.stage), STAGES[job.stage])
