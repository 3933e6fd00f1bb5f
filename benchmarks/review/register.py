"""A long synthetic register whose clerk changes half-way. No model was trained on either font."""

import datetime
import random
from pathlib import Path

import cv2

from recognition.formats.index_csv import Index, IndexRow
from recognition.model import load_model
from recognition.record_templates import RecordTemplate
from recognition.training.downloads import download_fonts
from recognition.training.synthetic.lines import Hand
from recognition.training.synthetic.register import Person, register_page

FONTS = ("estonia", "babylonica", "old-standard-tt")  # two clerks and the printer
ROWS = 8
COMMONEST_SURNAMES, COMMONEST_GIVEN_NAMES = 60_000, 400


def write_register(template: RecordTemplate, pages: int, fonts: Path, folder: Path) -> Index:
    if not all(any(fonts.glob(f"{name}-*")) for name in FONTS):
        download_fonts(fonts, FONTS)
    *clerks, press = (Hand(next(fonts.glob(f"{name}-*"))) for name in FONTS)
    rng, index = random.Random(0), {}
    headings = [column.heading for column in template.columns]
    for number, clerk in enumerate(clerks):
        people = _people(pages // 2 * ROWS, rng)
        for start in range(0, len(people), ROWS):
            name, rows = f"{number}-{start // ROWS:03}", people[start : start + ROWS]
            page = register_page(rows, headings, clerk, press, rng)
            cv2.imencode(".jpg", page)[1].tofile(folder / f"{name}.jpg")
            index[name] = [
                IndexRow({"surname": surname, "given_names": given, "date": day.isoformat()})
                for surname, given, day in rows
            ]
    return index


def _people(count: int, rng: random.Random) -> list[Person]:
    def drawn(kind: str, commonest: int, number: int) -> list[str]:
        counts = load_model().vocabulary.counts(f"fr.{kind}")
        names = sorted(filter(str.isalpha, counts), key=lambda name: -counts[name])[:commonest]
        return [name.title() for name in rng.choices(names, [counts[n] for n in names], k=number)]

    given = iter(drawn("given_names", COMMONEST_GIVEN_NAMES, 2 * count))
    return [
        (
            surname,
            " ".join(next(given) for _ in range(rng.randint(1, 2))),
            datetime.date(1893, 1, 1) + datetime.timedelta(rng.randrange(3652)),
        )
        for surname in sorted(drawn("surname", COMMONEST_SURNAMES, count))
    ]
