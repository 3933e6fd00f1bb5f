"""Where a lesson's truth comes from: an index, or a folder of transcripts."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from recognition.errors import InputError
from recognition.file_names import is_litter, page_name
from recognition.formats.index_csv import read_index
from recognition.formats.page_names import pair_names
from recognition.model import Model
from recognition.pipeline import process_scans
from recognition.record_templates import RecordTemplate
from recognition.results import PageResult
from recognition.scans import Scan
from recognition.training.teaching.answers import KeyedPage
from recognition.training.teaching.examples import Lesson
from recognition.training.teaching.folds import Studied, study
from recognition.training.teaching.from_index import keyed_rows
from recognition.training.teaching.from_transcript import (
    SUFFIXES,
    read_transcript,
    transcript_labels,
)
from recognition.vocabulary import TAUGHT_SCANS


class IndexSource:
    def __init__(
        self, path: Path, template: RecordTemplate, base: Model, scans: Sequence[Scan]
    ) -> None:
        self.template = template
        self.learnt = base.vocabulary.counts(TAUGHT_SCANS)
        self.studied: list[Studied] = []
        index = read_index(path, template)
        names = pair_names(index, [scan.name for scan in scans])
        self.pages = {page: index[name] for name, page in names.items()}

    @property
    def unchecked(self) -> int:
        """Cells that the index itself marks for review."""
        rows = (row for rows in self.pages.values() for row in rows)
        return sum(len(row.needs_review - row.unsure) for row in rows)

    def knows(self, scan: Scan) -> bool:
        return scan.name in self.pages

    def take(self, scan: Scan, page: PageResult) -> int:
        rows = keyed_rows(page.records, self.pages[scan.name], self.template)
        studied = study(KeyedPage(scan, self.template, page.layout, rows, False), page)
        learnt = studied.lesson.scans.keys() <= self.learnt.keys()
        if rows:
            self.studied.append(replace(studied, page=replace(studied.page, learnt=learnt)))
        return len(studied.lesson.samples)


class TranscriptSource:
    def __init__(self, folder: Path) -> None:
        """Of several files for one page, the one with the most geometry is used."""
        self.lesson = Lesson()
        self.files = {
            page_name(path.relative_to(folder)).casefold(): path
            for suffix in reversed(SUFFIXES)
            for path in folder.rglob("*")
            if path.suffix.lower() == suffix and not is_litter(str(path.relative_to(folder)))
        }

    def knows(self, scan: Scan) -> bool:
        return scan.name.casefold() in self.files

    def take(self, scan: Scan, page: PageResult) -> int:
        path = self.files[scan.name.casefold()]
        try:
            pieces = read_transcript(path, page.layout.width)
        except (InputError, OSError) as error:
            raise InputError(f"its transcript {path} cannot be used: {error}") from error
        labels = list(transcript_labels(page, pieces))
        used = self.lesson.add_page(scan, page.layout, labels)
        for label in labels:
            self.lesson.add_words("words", label.text)
        return used


def gather(
    scans: Sequence[Scan],
    model: Model,
    template: RecordTemplate | None,
    source: IndexSource | TranscriptSource,
) -> Iterator[tuple[Scan, tuple[int, int] | InputError]]:
    """Give the source its pages. For each, how many lines matched and how many have writing."""
    for scan, page in process_scans(scans, model, template):
        try:
            if isinstance(page, InputError):
                raise page
            used = source.take(scan, page)
        except InputError as error:
            yield scan, error
            continue
        yield scan, (used, sum(bool(line.words) for line in page.reading.lines))
