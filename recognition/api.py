"""Kinscribe from Python, with no server and no database. docs/api.md describes it."""

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from recognition.confidence import DEFAULT_TARGET
from recognition.confidence.acceptance import judged_pages
from recognition.entities.carrying import across_pages
from recognition.errors import InputError
from recognition.formats.transcripts import plain_text
from recognition.model import Model, load_model
from recognition.pipeline import process_scans
from recognition.prose.running_on import with_acts_joined
from recognition.record_templates import RecordTemplate
from recognition.results import PageResult, Record, Word
from recognition.scans import BadFile, Scan, find_scans
from recognition.template_files import load_template

__all__ = ["InputError", "Page", "index", "transcribe"]

Place = str | os.PathLike[str]
Outcomes = Iterator[tuple[Scan, PageResult | InputError]]


@dataclass(frozen=True)
class Page:
    name: str
    text: str = ""
    words: tuple[Word, ...] = ()
    records: tuple[Record, ...] = ()
    error: str = ""  # why it was not read; its name may then be a file's


def transcribe(scans: Place | Iterable[Place], model: Place | None = None) -> Iterator[Page]:
    """All the writing on each page of these files and folders."""
    found, bad = _find(scans)
    return _pages(process_scans(found, _model(model)), bad)


def index(
    scans: Place | Iterable[Place],
    template: Place,
    model: Place | None = None,
    target_error: float = DEFAULT_TARGET,
) -> Iterator[Page]:
    """And its records, by a preset or a template file. `target_error` is a share, like 0.02."""
    if not 0 <= target_error <= 0.5:
        raise InputError(f"the target error is a share from 0 to 0.5, not {target_error}")
    definition, (found, bad) = load_template(os.fspath(template)), _find(scans)
    return _pages(index_scans(found, bad, definition, _model(model), target_error), bad)


def index_scans(
    scans: Sequence[Scan],
    bad: Sequence[BadFile],
    template: RecordTemplate,
    model: Model,
    target_error: float,
) -> Outcomes:
    """Dittos and acts are followed from page to page, but never over a bad file."""
    results = process_scans(scans, model, template)
    judged = judged_pages(results, template, model.calibration, target_error)
    carried = with_acts_joined if template.kind == "prose" else across_pages
    return carried(judged, bad, template)


def _find(scans: Place | Iterable[Place]) -> tuple[list[Scan], list[BadFile]]:
    return find_scans(map(Path, [scans] if isinstance(scans, str | os.PathLike) else scans))


def _model(model: Place | None) -> Model:
    return load_model(os.fspath(model) if model else None)


def _pages(outcomes: Outcomes, bad: Sequence[BadFile]) -> Iterator[Page]:
    for file in bad:
        yield Page(str(file.path), error=file.reason)
    for scan, result in outcomes:
        if isinstance(result, InputError):
            yield Page(scan.name, error=str(result))
        else:
            words = tuple(word for line in result.reading.lines for word in line.words)
            yield Page(scan.name, plain_text(result), words, result.records)
