"""Teach a model from transcribed pages, and say what it gained on lines that it had not seen."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from torch import nn

from recognition.errors import InputError
from recognition.language import gettext_noop
from recognition.model import Model, seal
from recognition.training.reader import error_rate
from recognition.training.shards import Sample
from recognition.training.tagging.teaching import teach_tagger
from recognition.training.teaching.examples import Lesson
from recognition.training.teaching.tuning import Course, Progress, begin, pupil, tune, write_reader
from recognition.vocabulary import TAUGHT_INITIALS, TAUGHT_PLACES, TAUGHT_SCANS, TRUST, Vocabulary

FEWEST_LINES = 12
HOLD_BACK_EVERY = 5
STEPS_PER_PAGE = 240
SECONDS_PER_PAGE = 35
FEWEST_PAGES_TIMED = 5  # a shorter course is allowed as long as theirs
MOST_PAGES_COUNTED = 40  # more pages than this are learnt from, but take no longer


@dataclass(frozen=True)
class LineOutcome:
    lines: int
    held_back: int
    error_before: float  # folded character error of the held-back lines, in percent
    error_after: float

    @property
    def improved(self) -> bool:
        return self.error_after <= self.error_before


def teach(
    base: Model, lesson: Lesson, folder: Path, progress: Progress, effort: float = 1
) -> LineOutcome:
    """Held-back lines are measured first and learnt last. A reader that got worse is not kept."""
    samples = lesson.samples
    require_lines(len(samples))
    held, rest = _held_back(lesson)
    network = pupil(base)
    before = error_rate(network, held)
    pages = min(len(lesson.pages), MOST_PAGES_COUNTED)
    steps = effort * pages * STEPS_PER_PAGE
    seconds = max(effort * pages, FEWEST_PAGES_TIMED) * SECONDS_PER_PAGE
    course = Course(round(steps), seconds)
    begin(network, rest, course.part(0.4), progress)
    outcome = LineOutcome(len(samples), len(held), before, error_rate(network, held))
    if outcome.improved:
        tune(network, samples, course.part(0.6), partial(progress, "Learning from every line"))
    whole = Lesson(words=base.vocabulary.taught_words())
    whole.add(lesson)
    write_model(network if outcome.improved else None, base, whole, folder)
    return outcome


def require_lines(count: int) -> None:
    if count < FEWEST_LINES:
        raise InputError(
            gettext_noop(
                "Too few new lines matched the pages to learn from."
                " Check that the text is of these scans."
            )
        )


def write_model(
    network: nn.Module | None, base: Model, lesson: Lesson, folder: Path, effort: float = 1
) -> None:
    """With no network it keeps the base's reader. The lesson's words replace the base's."""
    write_reader(network, base, lesson.samples, folder)
    old, new = base.vocabulary, Vocabulary(folder)
    for kind in TRUST:
        new.save(f"taught.{kind}", lesson.words.get(kind, {}))
    new.save(TAUGHT_SCANS, lesson.scans | Counter(old.counts(TAUGHT_SCANS)))
    if places := lesson.places | Counter(old.counts(TAUGHT_PLACES)):
        new.save(TAUGHT_PLACES, places)
    if lesson.tagged:
        teach_tagger(base.tagger, lesson.tagged, folder, effort=effort)
    if network:
        new.save(TAUGHT_INITIALS, lesson.initials | Counter(old.initials))
    seal(folder)


def _held_back(lesson: Lesson) -> tuple[list[Sample], list[Sample]]:
    """Whole pages where there are enough, since one page's lines share their names and ink."""
    groups: Sequence[list[Sample]] = lesson.pages
    if len(groups) < HOLD_BACK_EVERY - 1:
        groups = [[sample] for sample in lesson.samples]
    held = [e for n, group in enumerate(groups) for e in group if n % HOLD_BACK_EVERY == 2]
    return held, [e for n, group in enumerate(groups) for e in group if n % HOLD_BACK_EVERY != 2]
