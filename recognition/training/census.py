"""Census sheets whose cells are model-labelled. The labels are in `labels`; the images are not."""

import tomllib
from pathlib import Path

import msgspec
import numpy as np

from recognition.arrays import Grey
from recognition.handwriting.alphabet import can_write, spell
from recognition.images import open_grey
from recognition.layout.scaling import put_right
from recognition.model import Model
from recognition.pipeline import extract_records, find_layout, read_lines
from recognition.record_templates import Column, Field, RecordTemplate
from recognition.results import Layout, Line, PageResult
from recognition.template_files import load_template, preset_names
from recognition.text import fold
from recognition.training.shards import Sample, cut_stored
from recognition.training.teaching.examples import samples_of
from recognition.training.teaching.from_readings import Judge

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


def cut_cells(sheet: LabelledSheet, image: Path, model: Model) -> list[Sample]:
    """Cut as the product cuts them. None, if it finds the table elsewhere than the labels say."""
    page = open_grey(image, 0)
    layout = find_layout(page, model, sheet.template)
    if not sheet.agrees_with(layout):
        return []
    cells = [
        (layout.lines[cell.line], spell(texts[name]))
        for row, texts in zip(layout.rows, sheet.cells, strict=False)
        for cell, name in zip(row.cells, sheet.columns, strict=True)
        if cell.line is not None
    ]
    kept = [(line, text) for line, text in cells if text and "?" not in text]
    kept += [cell for cell in cells if not cell[1]][::BLANKS_KEPT]
    if not sheet.held_out:
        kept += _seconded(page, [cell for cell in cells if "?" in cell[1]], model)
    return [
        Sample.of(text, cut_stored(page, np.array(line.baseline), line.size))
        for line, text in kept
        if can_write(text)
    ]


def self_labelled(image: Path, model: Model) -> list[Sample]:
    """What the model reads surely on a sheet with no labels, if a ruled preset fits it."""
    page = open_grey(image, 0)
    for template in map(load_template, preset_names()):
        if template.lines and (layout := find_layout(page, model, template)).body:
            reading = read_lines(page, layout, model)
            result = PageResult(layout, reading, extract_records(layout, reading, model, template))
            labels = Judge(template, model.vocabulary).labels(result)
            return list(samples_of(put_right(page, layout.turns, layout.negative), labels))
    return []


def _seconded(page: Grey, unsure: list[tuple[Line, str]], model: Model) -> list[tuple[Line, str]]:
    """A label that was only a guess is taught if the reader, by itself, reads the same."""
    lattices = model.engine.read(page, [line for line, _ in unsure])
    return [
        (line, text.replace("?", "").strip())
        for (line, text), lattice in zip(unsure, lattices, strict=True)
        if fold(text) and fold(text) == fold(lattice.best_path())
    ]
