"""One batch of synthetic records, stored and half keyed through the application's own services."""

import datetime
import hashlib
import io
import random

import numpy as np
from django.core.files.base import ContentFile
from django.db import transaction
from PIL import Image

import recognition
from archive.catalogue.collections import create_collection
from archive.intake.pictures import write_pictures
from archive.learning.calibrating import add_calibrator
from archive.models import Answer, Batch, Collection, Job, Page, Role, Stage, User, Way
from archive.processing.storing import store_records, store_result
from archive.review import tallies
from archive.review.answers import interpret
from archive.review.values import refresh
from archive.search.indexing import catch_up
from archive.search.vectors import store_vectors
from recognition import results
from recognition.confidence.calibration import Calibration, Evidence
from recognition.model import load_model
from recognition.results import Box, FieldReading
from recognition.spotting.embedding import embedding_version
from recognition.spotting.phoc import DIMENSIONS, unit
from recognition.template_files import load_template

ROWS, PAGES = 40, 50
CELLS = {"surname": 100, "given_names": 500, "date": 900}
SURE, UNSURE, DOUBTED, DITTOS = 7.0, 0.0, 0.3, 0.2
TEAM = {"archivist": Role.ARCHIVIST, "arbitrator": Role.ARBITRATOR} | {
    f"volunteer-{n}": Role.VOLUNTEER for n in range(1, 6)
}
PASSWORD = "synthetic records"


def names(kind: str, count: int, rng: random.Random) -> list[str]:
    """As common as they are in France."""
    counts = load_model().vocabulary.counts(f"fr.{kind}")
    known = [name for name in counts if name.isalpha() and name.isascii() and len(name) > 2]
    return [name.title() for name in rng.choices(known, [counts[n] for n in known], k=count)]


def make_collection() -> Collection:
    users = [User.objects.create_user(name, password=PASSWORD) for name in TEAM]
    User.objects.filter(pk=users[0].pk).update(may_create_collections=True, is_operator=True)
    collection = Collection(title="Synthetic births", learns=False, published=True)
    create_collection(collection, load_template("fr-tables-decennales"), users[0])
    for user in users[1:]:
        collection.memberships.create(user=user, role=TEAM[user.username], practised=True)
    collection.memberships.filter(user=users[-1]).update(self_registered=True)
    evidence = [
        Evidence(str(n % 10), key, key, (sure,), sure == SURE or n % 3 == 0)
        for key in CELLS
        for sure in (SURE, UNSURE)
        for n in range(300)
    ]
    add_calibrator(collection, Calibration.prior(load_model().version).updated(evidence))
    collection.batches.create(
        template=collection.templates.get(), title="Births", first_year=1893, last_year=1902
    )
    return collection


def add_pages(batch: Batch, count: int) -> None:
    rng = random.Random(start := batch.pages.count())
    surnames = iter(dict.fromkeys(names("surname", 3 * count * ROWS, rng)))
    given = iter(names("given_names", 2 * count * ROWS, rng))
    for number in range(start + 1, start + count + 1):
        rows = [
            (
                '"' if row and rng.random() < DITTOS else next(surnames),
                " ".join(next(given) for _ in range(rng.randint(1, 2))),
                str(datetime.date(1893, 1, 1) + datetime.timedelta(rng.randrange(3652))),
            )
            for row in range(ROWS)
        ]
        with transaction.atomic():
            page = _page(batch, number)
            _read(page, rows, rng)
            if number % 2 == 0:
                _key(Page.objects.get(pk=page.pk), rng)
    catch_up()
    tallies.fold()


def _page(batch: Batch, number: int) -> Page:
    sample = f"{recognition.__path__[0]}/samples/synthetic-1.jpg"
    scan, file = Image.open(sample).resize((1400, 2200)), io.BytesIO()
    scan.save(file, "JPEG", comment=str(number))
    digest, content = hashlib.sha256(file.getvalue()).hexdigest(), ContentFile(file.getvalue(), "s")
    upload = batch.uploads.create(name=f"{number}.jpg", sha256=digest, opened=True, file=content)
    page = batch.pages.create(upload=upload, name=str(number), position=number)
    Job.objects.create(upload=upload, page=page, stage=Stage.ENTITIES, state=Job.State.DONE)
    write_pictures(page, scan)
    page.save()
    return page


def _read(page: Page, rows: list[tuple[str, ...]], rng: random.Random) -> None:
    records, lines, readings = [], [], []
    for number, row in enumerate(rows, 1):
        fields = {
            key: _reading(key, text, Box(x, 50 * number, 380, 40), rng)
            for (key, x), text in zip(CELLS.items(), row, strict=True)
        }
        box = Box(100, 50 * number, 1180, 40)
        records.append(results.Record(fields, box))
        lines.append(results.Line(((box.x, box.bottom), (box.right, box.bottom)), 40, box))
        words = tuple(results.Word(each.written, 0.8, each.box) for each in fields.values())
        readings.append(results.LineReading(words, 0.8))
    layout = results.Layout(page.width, page.height, lines=tuple(lines))
    reading = results.PageReading(load_model().version, tuple(readings))
    for result in (layout, reading):
        store_result(page, result, reading.model_version)
    looks = np.random.default_rng(page.pk).random((ROWS * len(CELLS), DIMENSIONS)) > 0.95
    store_vectors(page, reading, unit(looks.astype(np.float32)), embedding_version(load_model()))
    store_records(page, page.batch.template.current, results.PageResult(layout, reading, records))


def _reading(key: str, text: str, box: Box, rng: random.Random) -> FieldReading:
    doubted = rng.random() < DOUBTED
    return FieldReading(
        written=text,
        standard=text,
        confidence=0.5 if doubted else 0.99,
        box=box,
        ditto=text == '"',
        alternatives=(text[:-1] + "x",) if doubted and key == "surname" and text != '"' else (),
        signals=(UNSURE if doubted else SURE,),
    )


def _key(page: Page, rng: random.Random) -> None:
    volunteers = list(User.objects.filter(username__startswith="volunteer"))
    tasks = page.tasks.filter(state="open", field__isnull=False)
    answers = []
    for task in tasks.select_related("field__value__reading", "field__record"):
        task.field.record.page = page
        answer = interpret(task.field, task.field.value.reading.written, rng.choice(volunteers))
        answer.task, answer.way, answer.mode = task, Way.BLIND, page.collection.mode
        answers.append(answer)
    Answer.objects.bulk_create(answers)
    tasks.update(state="answered")
    refresh(page)
