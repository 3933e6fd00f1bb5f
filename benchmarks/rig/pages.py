"""Any number of different synthetic pages with known contents, cut from the sample register."""

import csv
import io
import random
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from PIL import Image

import recognition

SAMPLES = Path(recognition.__file__).with_name("samples")
TEMPLATE = "fr-tables-decennales"
TOP, PITCH, FOOT = 125, 72, 30  # in the sample's pixels
FIRST_ROW = 248
HEAD = FIRST_ROW - TOP
Person = dict[str, str]


@dataclass(frozen=True)
class Sheet:
    name: str
    content: bytes
    people: list[Person]

    def written(self, key: str, y: float) -> str:
        """What the field at that height says."""
        row = min(max(int((y - HEAD) // PITCH), 0), len(self.people) - 1)
        return self.people[row][key]


def sheet(number: int, rows: int, margin: int = 0) -> Sheet:
    rng = random.Random(number)
    people = sorted(rng.sample(_people(), rows), key=lambda person: person["surname"])
    first = _scan("synthetic-1")
    page = Image.new("L", (first.width + margin, HEAD + rows * PITCH + FOOT), 224)
    page.paste(first.crop((0, TOP, first.width, FIRST_ROW)))
    for row, person in enumerate(people):
        top = FIRST_ROW + (int(person["row"]) - 1) * PITCH
        strip = _scan(person["page"]).crop((0, top, first.width, top + PITCH))
        page.paste(strip, (0, HEAD + row * PITCH))
    file = io.BytesIO()
    page.save(file, "JPEG", quality=80, comment=str(number))  # so that no two files are the same
    return Sheet(f"p{number:05}", file.getvalue(), people)


@cache
def _people() -> list[Person]:
    with (SAMPLES / "index.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


@cache
def _scan(name: str) -> Image.Image:
    return Image.open(SAMPLES / f"{name}.jpg").convert("L")
