"""Census sheets whose cells are model-labelled. The labels are in `labels`; the images are not."""

import tomllib
from collections.abc import Iterator
from pathlib import Path

import msgspec
import numpy as np

from recognition.arrays import Grey
from recognition.handwriting.alphabet import can_write, spell
from recognition.handwriting.crops import cut_line
from recognition.images import open_grey
from recognition.layout.page import lay_out
from recognition.model import load_model
from recognition.record_templates import Column, Field, RecordTemplate
from recognition.results import Layout
from recognition.training.shards import STORED_HEIGHT, STORED_MARGIN, Sample

LABELS = Path(__file__).with_name("labels")
BLANKS_KEPT = 6  # one in so many, since a sheet has far too many
FURTHEST_CORNER = 0.5  # in row heights, between the labelled body and the one found


class LabelledSheet(msgspec.Struct, frozen=True):
    image: str
    form: str
    corners: list[tuple[int, int]]  # of the table's body, clockwise from the top left
    lines: int
    edges: list[int]
    columns: list[str]  # empty where a column is not labelled
    rows: str
    state: str = ""
    county: str = ""
    source: str = ""  # `owner/name commit path` of a public copy
    held_out: bool = False

    @property
    def cells(self) -> list[dict[str, str]]:
        """Text that ends in a question mark is unsure."""
        names = list(filter(None, self.columns))
        rows = (row.split("|")[1:] for row in self.rows.strip().splitlines())
        return [dict(zip(names, row, strict=True)) for row in rows]

    @property
    def template(self) -> RecordTemplate:
        corners = np.array(self.corners)
        width, height = np.linalg.norm(corners[[1, 3]] - corners[0], axis=1)
        return RecordTemplate(
            1,
            self.form,
            "table",
            "en",
            tuple(Field(name, name, "text") for name in self.columns if name),
            body=(0, 0, round(width), round(height)),
            lines=self.lines,
            columns=tuple(
                Column(float(width), (name,) if name else ())
                for width, name in zip(np.diff(self.edges), self.columns, strict=True)
            ),
        )

    def agrees_with(self, layout: Layout) -> bool:
        pitch = (self.corners[3][1] - self.corners[0][1]) / self.lines
        if not layout.body or layout.turns:
            return False
        astray = np.abs(np.subtract(layout.body, self.corners)) / pitch
        return bool((astray < [2 * FURTHEST_CORNER, FURTHEST_CORNER]).all())


def labelled_sheets() -> dict[str, LabelledSheet]:
    return {
        path.stem: msgspec.convert(tomllib.loads(path.read_text("utf-8")), LabelledSheet)
        for path in sorted(LABELS.glob("*.toml"))
    }


def cut_cells(sheet: LabelledSheet, image: Path) -> list[Sample]:
    """Cut as the product cuts them. Nothing, if it finds the table elsewhere than the labels say."""
    page = open_grey(image, 0)
    layout = lay_out(page, load_model().page_network, sheet.template)
    return list(_samples(sheet, page, layout)) if sheet.agrees_with(layout) else []


def _samples(sheet: LabelledSheet, page: Grey, layout: Layout) -> Iterator[Sample]:
    blanks = 0
    for row, texts in zip(layout.rows, sheet.cells, strict=False):
        for cell, name in zip(row.cells, sheet.columns, strict=True):
            text = spell(texts.get(name, "?"))
            blanks += not text
            wanted = "?" not in text and can_write(text) if text else blanks % BLANKS_KEPT == 0
            if wanted and cell.line is not None:
                line = layout.lines[cell.line]
                baseline = np.array(line.baseline)
                ink = cut_line(page, baseline, line.size, STORED_HEIGHT, STORED_MARGIN, squeeze=1)
                yield Sample.of(text, ink)
