"""Teach a model from keyed fields, and calibrate it on pages that its teaching left out.

The new pages are split into folds. Each judges a copy of the reader that learnt the rest, so that
every answer is evidence. The copies are then averaged, and finish on everything.
"""

import tempfile
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from torch import nn

from recognition.arrays import thinned
from recognition.confidence.calibration import Calibration
from recognition.model import Model, load_model, save_calibration
from recognition.pipeline import extract_records
from recognition.training.loop import averaged
from recognition.training.reader import error_rate
from recognition.training.teaching.answers import KeyedPage, Verdict, verdicts
from recognition.training.teaching.examples import Lesson
from recognition.training.teaching.folds import Fold, Studied, folds_of, lesson_of, read, study
from recognition.training.teaching.lessons import require_lines, write_model
from recognition.training.teaching.tuning import Course, Progress, begin, pupil, tune

FEWEST_STEPS, STEPS_PER_LINE = 150, 2.2
MOST_LINES_COUNTED = 4500  # more than this are learnt from, but take no longer
SECONDS_PER_STEP = 0.135
FEWEST_STEPS_TIMED = 1200  # a shorter course is allowed as long as this one
EACH_FOLD, FINISHING = 0.28, 0.44  # times the course
FEWEST_BLIND = 20  # with fewer, the readers are compared on every settled value
LINES_CHECKED = 100
Words = Mapping[str, Counter[str]]  # whole standard values, by type of field


@dataclass(frozen=True)
class Outcome:
    fields: int  # held-back answers
    wrong_before: int
    wrong_after: int
    lines: int = 0
    new_reader: bool = False

    @property
    def improved(self) -> bool:
        return self.wrong_after < self.wrong_before


def teach_keyed(
    base: Model,
    pages: Sequence[KeyedPage],
    words: Words,
    calibration: Calibration,
    folder: Path,
    progress: Progress,
    effort: float = 1,
) -> Outcome:
    """Write a model into `folder`. It keeps the base's reader unless the new one is better.

    `words` are from the collection's other pages. With these pages' own, they replace the words
    that the base was taught. `calibration` is the base's.
    """
    studied = []
    for done, page in enumerate(pages):
        progress("Reading the keyed pages", done / len(pages))
        if page.rows or page.tags:
            studied.append(study(page, read(page, base)))
    return teach_studied(base, studied, words, calibration, folder, progress, effort)


def teach_studied(
    base: Model,
    pages: Sequence[Studied],
    words: Words,
    calibration: Calibration,
    folder: Path,
    progress: Progress,
    effort: float = 1,
) -> Outcome:
    new = [each for each in pages if not each.page.learnt]
    lines = sum(len(each.lesson.samples) for each in new)
    require_lines(lines)
    course, lesson = _course(lines, effort), lesson_of(pages, words)
    folds = folds_of(pages, effort)
    before = [v for fold in folds for e in fold.held for v in verdicts(e.page, e.result.records)]
    networks, after, unchanged = [], [], []
    for number, fold in enumerate(folds, 1):
        part = partial(_named, progress, f"Round {number} of {len(folds)}")
        taught = lesson_of(fold.taught, words)
        network, found, as_read = _tried(base, fold, taught, course, part, effort)
        networks.append(network)
        after += found
        unchanged += as_read
    # Running text gains from its words and its tagger even where the reader does not.
    plain = unchanged if lesson.tagged else before
    better = _compared(plain, after).improved
    reader = _finished(base, networks, lesson, course, progress) if better else None
    kept = after if reader else plain
    outcome = replace(_compared(before, kept), lines=len(lesson.samples), new_reader=bool(reader))
    if not (reader or lesson.tagged):
        tried = _compared(before, after)
        outcome = replace(outcome, wrong_after=max(tried.wrong_before, tried.wrong_after))
    write_model(reader, base, lesson, folder, effort)
    if len(new) > 1:
        evidence = [each.evidence for each in kept if each.blind]
        version = load_model(folder).version
        save_calibration(calibration.inherited_by(version).updated(evidence), folder)
    return outcome


def _course(lines: int, effort: float) -> Course:
    steps = effort * (FEWEST_STEPS + STEPS_PER_LINE * min(lines, MOST_LINES_COUNTED))
    return Course(round(steps), max(steps, FEWEST_STEPS_TIMED) * SECONDS_PER_STEP)


def _named(progress: Progress, whole: str, part: str, done: float) -> None:
    progress(f"{whole}: {part.lower()}", done)


def _tried(
    base: Model, fold: Fold, lesson: Lesson, course: Course, progress: Progress, effort: float
) -> tuple[nn.Module, list[Verdict], list[Verdict]]:
    """A reader taught without the fold's held-back pages, and how it reads them.

    Last, for running text, how the base's reader does with the new words and tagger.
    """
    network = pupil(base)
    found: list[Verdict] = []
    as_read: list[Verdict] = []
    if samples := lesson.samples:
        begin(network, samples, course.part(EACH_FOLD), progress)
    with tempfile.TemporaryDirectory() as folder:
        write_model(network if samples else None, base, lesson, Path(folder), effort)
        model = load_model(folder).with_lists(base.vocabulary.lists)
        for done, each in enumerate(fold.held):
            progress("Reading what was held back", done / len(fold.held))
            found += verdicts(each.page, read(each.page, model).records)
            layout, template = each.page.layout, each.page.template
            records = each.result.records
            if template.kind == "prose":
                records = extract_records(layout, each.result.reading, model, template)
            as_read += verdicts(each.page, records)
    return network, found, as_read


def _compared(before: Sequence[Verdict], after: Sequence[Verdict]) -> Outcome:
    pairs = list(zip(before, after, strict=True))
    blind = [pair for pair in pairs if pair[0].blind]
    pairs = blind if len(blind) >= FEWEST_BLIND else pairs
    old, new = (sum(not pair[side].evidence.right for pair in pairs) for side in (0, 1))
    return Outcome(len(pairs), old, new)


def _finished(
    base: Model, networks: Sequence[nn.Module], lesson: Lesson, course: Course, progress: Progress
) -> nn.Module | None:
    """None if it diverged: no page is left to judge it on, but it must at least read its own."""
    network, samples = averaged(networks), lesson.samples
    tune(network, samples, course.part(FINISHING), partial(progress, "Learning from every line"))
    checked = thinned(samples, LINES_CHECKED)
    return network if error_rate(network, checked) <= error_rate(pupil(base), checked) else None
