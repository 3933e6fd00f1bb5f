"""The sample register: three synthetic pages of a French ten-year table, with their true index."""

import datetime
import random
from pathlib import Path

import cv2
import numpy as np

from recognition.arrays import Grey
from recognition.entities.months import MONTH_NAMES
from recognition.formats.spreadsheets import csv_lines
from recognition.record_templates import RecordTemplate
from recognition.text import unaccented
from recognition.training.augment import STORED_BASELINE
from recognition.training.corpus import Corpus
from recognition.training.sheets import Sheet
from recognition.training.synthetic.lines import Hand, write

ROWS = 14
WIDTH, HEIGHT, PITCH = 1150, 1400, 72
EDGES = (70, 760, 1080)
Person = tuple[str, str, datetime.date]


def write_sample_register(
    corpus: Corpus, template: RecordTemplate, fonts: Path, folder: Path
) -> None:
    rng = random.Random(1)
    hand, press = (
        Hand(next(fonts.glob(f"{name}-*"))) for name in ("petit-formal-script", "old-standard-tt")
    )
    index: list[dict[str, object]] = []
    folder.mkdir(exist_ok=True)
    for number, initial in enumerate("BCD", 1):
        people, name = _people(corpus, initial, rng), f"synthetic-{number}"
        page = register_page(
            people, [column.heading for column in template.columns], hand, press, rng
        )
        cv2.imencode(".jpg", page, [cv2.IMWRITE_JPEG_QUALITY, 70])[1].tofile(folder / f"{name}.jpg")
        index += [
            {
                "page": name,
                "row": row,
                "surname": surname,
                "given_names": given,
                "date": day.isoformat(),
            }
            for row, (surname, given, day) in enumerate(people, 1)
        ]
    (folder / "index.csv").write_text(
        "".join(csv_lines(list(index[0]), index)), "utf-8", newline=""
    )


def _people(corpus: Corpus, initial: str, rng: random.Random) -> list[Person]:
    surnames = [
        name for name, count in corpus.surnames["fr"].items() if name[0] == initial and count > 3
    ]
    counts = corpus.given_names["fr"]
    common = sorted(counts, key=lambda name: -counts[name])[:50]
    chosen = rng.sample(sorted(surnames), ROWS - 3)
    first_day = datetime.date(1893, 1, 1)
    return [
        (
            surname,
            " ".join(rng.sample(common, rng.randint(1, 2))),
            first_day + datetime.timedelta(rng.randrange(3652)),
        )
        for surname in sorted(chosen + chosen[:3], key=unaccented)
    ]


def register_page(
    people: list[Person], headings: list[str], hand: Hand, press: Hand, rng: random.Random
) -> Grey:
    noise = np.random.default_rng(rng.getrandbits(32))
    paper = cv2.resize(noise.normal(224, 5, (5, 4)), (WIDTH, HEIGHT), interpolation=cv2.INTER_CUBIC)
    sheet = Sheet((paper + noise.normal(0, 2, paper.shape)).clip(0, 255).astype(np.uint8))

    def put(text: str, font: Hand, x: float, y: float, room: float) -> None:
        ink = write(text, font, font, rng)
        ink = cv2.resize(
            ink, (min(ink.shape[1], int(room)), len(ink)), interpolation=cv2.INTER_AREA
        )
        sheet.stamp(ink, round(x), round(y - STORED_BASELINE), rng.uniform(0.75, 0.95))

    put("Synthetic sample: these people never lived", press, 330, 75, 500)
    for x in EDGES:
        sheet.rule(np.array([[x, 130], [x, HEIGHT - 90]]), noise, 0.7, 2)
    for y in (130, 220, HEIGHT - 90):
        sheet.rule(np.array([[EDGES[0], y], [EDGES[-1], y]]), noise, 0.7, 2)
    put(headings[0].upper(), press, 150, 188, 540)
    put(headings[1].upper(), press, 785, 188, 270)
    for row, (surname, given, day) in enumerate(people):
        y = round(300 + row * PITCH + rng.gauss(0, 2))
        put(surname, hand, 90 + rng.gauss(0, 4), y, 250)
        put(given, hand, 370 + rng.gauss(0, 6), y, 370)
        put(f"{day.day} {MONTH_NAMES['fr'][day.month - 1]} {day.year}", hand, 772, y, 300)
    return sheet.grey
