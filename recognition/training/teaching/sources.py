"""Where a lesson's truth comes from: an index, or a folder of transcripts."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from recognition.entities.decoders import lexicon_kind
from recognition.errors import InputError
from recognition.formats.index_csv import read_index
from recognition.model import Model
from recognition.pipeline import process_scans
from recognition.record_templates import RecordTemplate
from recognition.results import PageResult
from recognition.scans import Scan, is_litter, page_name
from recognition.training.teaching.examples import Label, Lesson
from recognition.training.teaching.from_index import index_labels, is_known
from recognition.training.teaching.from_transcript import (
    SUFFIXES,
    read_transcript,
    transcript_labels,
)

Words = list[tuple[str, str]]  # the kind of lexicon, and text for it


class IndexSource:
    def __init__(self, path: Path, template: RecordTemplate) -> None:
        if not (template.columns or template.spots):
            raise InputError(
                "an index can teach tables and forms only: for running text, give transcripts"
                " with --truth"
            )
        self.template = template
        self.pages = {name.casefold(): rows for name, rows in read_index(path, template).items()}

    @property
    def unchecked(self) -> int:
        """Cells that the index itself marks for review."""
        rows = (row for rows in self.pages.values() for row in rows)
        return sum(len(row.needs_review - row.unsure) for row in rows)

    def knows(self, scan: Scan) -> bool:
        return scan.name.casefold() in self.pages

    def truth(self, scan: Scan, page: PageResult) -> tuple[list[Label], Words]:
        rows = self.pages[scan.name.casefold()]
        words = [
            (lexicon_kind(field), row.values[field.id])
            for row in rows
            for field in self.template.enabled_fields
            if field.type != "date" and is_known(row, field.id)
        ]
        return index_labels(page, rows, self.template), words


class TranscriptSource:
    def __init__(self, folder: Path) -> None:
        """Of several files for one page, the one with the most geometry is used."""
        self.files = {
            page_name(path.relative_to(folder)).casefold(): path
            for suffix in reversed(SUFFIXES)
            for path in folder.rglob("*")
            if path.suffix.lower() == suffix and not is_litter(str(path.relative_to(folder)))
        }

    def knows(self, scan: Scan) -> bool:
        return scan.name.casefold() in self.files

    def truth(self, scan: Scan, page: PageResult) -> tuple[list[Label], Words]:
        path = self.files[scan.name.casefold()]
        try:
            pieces = read_transcript(path, page.layout.width)
        except (InputError, OSError) as error:
            raise InputError(f"its transcript {path} cannot be used: {error}") from error
        labels = list(transcript_labels(page, pieces))
        return labels, [("words", label.text) for label in labels]


def gather(
    scans: Sequence[Scan],
    model: Model,
    template: RecordTemplate | None,
    source: IndexSource | TranscriptSource,
    lesson: Lesson,
) -> Iterator[tuple[Scan, tuple[int, int] | InputError]]:
    """Fill the lesson. For each page, how many lines were matched and how many have writing."""
    for scan, page in process_scans(scans, model, template):
        try:
            if isinstance(page, InputError):
                raise page
            labels, words = source.truth(scan, page)
            used = lesson.add_page(scan, page.layout, labels)
        except InputError as error:
            yield scan, error
            continue
        for kind, text in words:
            lesson.add_words(kind, text)
        yield scan, (used, sum(bool(line.words) for line in page.reading.lines))
