"""Adapt the reader to a batch that has no labels, from what it reads surely."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from recognition.errors import InputError
from recognition.model import Model, load_model, seal
from recognition.pipeline import process_scans
from recognition.record_templates import RecordTemplate
from recognition.scans import Scan
from recognition.training.shards import Sample
from recognition.training.teaching.examples import Lesson
from recognition.training.teaching.from_readings import Judge
from recognition.training.teaching.tuning import Course, Progress, pupil, tune, write_reader

MOST_PAGES = 8
FEWEST_LABELS = 30
# Each round reads the pages again, and so finds sure words that the last one could not.
ROUNDS = (Course(steps=80, seconds=20, spliced=0), Course(steps=160, seconds=40))


def adapt(
    base: Model,
    scans: Sequence[Scan],
    template: RecordTemplate,
    folder: Path,
    progress: Progress,
    effort: float = 1,
) -> int:
    """Write a model adapted to `scans` into `folder`, and say how many labels it learnt from.

    If too little is read surely, nothing is written and the answer is 0. `base` must be a model of
    our own. The labels are the machine's guesses, so they are not kept: neither a vocabulary nor a
    calibration may rest on them.
    """
    count = min(len(scans), MOST_PAGES)
    spread = [scans[(2 * n + 1) * len(scans) // (2 * count)] for n in range(count)]
    network, model, learnt = pupil(base), base, 0
    for number, course in enumerate(ROUNDS, 1):
        part = f"Adapting, round {number} of {len(ROUNDS)}"
        samples = _sure_samples(spread, model, template, partial(progress, f"{part}: reading"))
        if len(samples) < FEWEST_LABELS:
            break
        course = replace(course, steps=max(1, round(effort * course.steps)))
        tune(network, samples, course, partial(progress, f"{part}: learning"))
        write_reader(network, base, samples, folder)
        seal(folder)
        model, learnt = replace(base, engine=load_model(folder).engine), len(samples)
    return learnt


def _sure_samples(
    scans: Sequence[Scan],
    model: Model,
    template: RecordTemplate,
    progress: Callable[[float], None],
) -> list[Sample]:
    """A bad page is passed over: whoever reads the batch afterwards reports it."""
    judge, lesson = Judge(template, model.vocabulary), Lesson()
    for done, (scan, page) in enumerate(process_scans(scans, model, template), 1):
        if not isinstance(page, InputError):
            lesson.add_page(scan, page.layout, judge.labels(page))
        progress(done / len(scans))
    return lesson.samples
