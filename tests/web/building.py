"""Collections and pages with known contents, made through the real services."""

import csv
import io
import threading
from concurrent.futures import ThreadPoolExecutor

from django.core.files.base import ContentFile
from django.db import connection
from PIL import Image

from archive.catalogue.collections import create_collection
from archive.exports.csv_file import for_programs
from archive.exports.export import Export
from archive.exports.selection import Options, Selection
from archive.intake.pictures import write_pictures
from archive.jobs.running import run
from archive.learning.calibrating import add_calibrator
from archive.models import Batch, Collection, Field, Job, Membership, Page, Stage, User
from archive.processing.stages import unpack
from archive.processing.storing import store_records
from archive.review import answers, queue
from recognition import results
from recognition.confidence.calibration import Calibration, Evidence
from recognition.results import Box, FieldReading
from recognition.template_files import load_template

ROWS = [
    ("Abel", "Marie", "1903-05-01"),
    ('"', "Jean Louis", "1904-06-02"),
    ("Berger", "Anne", "1905-07-03"),
]
SURE, UNSURE = 7.0, 0.0  # a reading's one signal
CELLS = {"surname": (100, 200), "given_names": (300, 300), "date": (600, 300)}


def make_batch(founder, title="Births", **settings):
    """With no audit unless one is asked for, since its tasks come at random."""
    collection = Collection(title=title, **{"audit_share": 0} | settings)
    create_collection(collection, load_template("fr-tables-decennales"), founder)
    return collection.batches.create(
        template=collection.templates.get(),
        title="Table, 1903 to 1912",
        archive="Town archive",
        call_number="2 E 14",
        first_year=1903,
        last_year=1912,
    )


def member(collection, role, name):
    user = User.objects.create_user(name)
    Membership.objects.create(user=user, collection=collection, role=role)
    return user


def image_bytes(shade=255, form="PNG", size=(60, 40), **options):
    file = io.BytesIO()
    Image.new("L", size, shade).save(file, form, **options)
    return file.getvalue()


def open_uploads():
    for job in Job.objects.filter(stage=Stage.INTAKE, state=Job.State.WAITING).order_by("pk"):
        run(job.pk, Stage.INTAKE, unpack)


def unread_page(batch, name, size=(1600, 400)):
    upload = batch.uploads.create(
        name=name, sha256=name, opened=True, file=ContentFile(image_bytes(), "scan")
    )
    page = batch.pages.create(upload=upload, name=name, position=batch.pages.count() + 1)
    Job.objects.create(upload=upload, page=page, stage=Stage.ENTITIES, state=Job.State.DONE)
    write_pictures(page, Image.new("L", size, 240))
    page.save()
    return page


def calibrate(collection):
    """As if people had found the machine right where it is SURE, and often wrong elsewhere."""
    evidence = [
        Evidence(str(n % 10), key, key, (sure,), sure == SURE or n % 3 == 0)
        for key in CELLS
        for sure in (SURE, UNSURE)
        for n in range(300)
    ]
    add_calibrator(collection, Calibration.prior("test").updated(evidence))


def take(collection, user):
    """The next task that the user is given, if any."""
    member = Membership.objects.get(collection=collection, user=user)
    return next(iter(queue.hand(member)), None)


def key(field, text, user):
    """Answer the field's open task, whoever had it."""
    tasks = field.tasks.filter(state="open").exclude(way="known")
    tasks.update(holder=None)
    return answers.answer_task(tasks.get(), text, user)


def read_page(batch, rows=ROWS, name="p1", confidences=None, accepted=()):
    """A page on which the machine read `rows`. Confidences go by (row, field), from row 1."""
    if accepted:
        calibrate(batch.collection)
    page = unread_page(batch, name, (1000, 200 + 50 * len(rows)))
    records, lines, readings = [], [], []
    for number, row in enumerate(rows, 1):
        fields = {
            key: FieldReading(
                written=text,
                standard=text,
                confidence=(confidences or {}).get((number, key), 0.8),
                box=Box(x, 50 * number, w, 40),
                ditto=text == '"',
                signals=(SURE if key in accepted else UNSURE,),
            )
            for (key, (x, w)), text in zip(CELLS.items(), row, strict=True)
        }
        box = Box(100, 50 * number, 800, 40)
        records.append(results.Record(fields, box))
        lines.append(results.Line(((100, box.bottom), (900, box.bottom)), 40, box))
        readings.append(results.LineReading((results.Word(" ".join(row), 0.8, box),), 0.8))
    layout = results.Layout(page.width, page.height, lines=tuple(lines))
    reading = results.PageReading("test", tuple(readings))
    store_records(page, batch.template.current, results.PageResult(layout, reading, records))
    return Page.objects.get(pk=page.pk)


def field_at(page, row, key):
    return Field.objects.get(record=page.records.filter(removed=False)[row - 1], key=key)


def parse_csv(text):
    return list(csv.DictReader(io.StringIO(text.removeprefix("\ufeff"), newline="")))


def exported(batch):
    batch = Batch.objects.get(pk=batch.pk)
    export = Export(
        Selection.of_batch(batch, batch.template), Options(confidence=True, provenance=True)
    )
    return parse_csv(b"".join(for_programs(export)).decode())


def at_once(work, arguments):
    """Call `work` with each argument, each in its own thread with its own connection."""
    start = threading.Barrier(len(arguments))

    def call(argument):
        try:
            start.wait()
            return work(argument)
        finally:
            connection.close()

    with ThreadPoolExecutor(len(arguments)) as pool:
        return list(pool.map(call, arguments))
