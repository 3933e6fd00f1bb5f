"""Teach a model from labelled pages, and say what it gained on lines that it had not seen."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from recognition.errors import InputError
from recognition.handwriting.lattice import to_symbols
from recognition.images import open_grey
from recognition.layout.scaling import put_right
from recognition.model import Model, seal
from recognition.networks import load_network
from recognition.results import Layout
from recognition.scans import Scan
from recognition.training.loop import on_device
from recognition.training.reader import error_rate
from recognition.training.teaching.examples import Example, Label, examples_of
from recognition.training.teaching.tuning import Course, Progress, tune, write_reader
from recognition.vocabulary import Vocabulary

FEWEST_LINES = 12
HOLD_BACK_EVERY = 5
STEPS_PER_PAGE = 260
SECONDS_PER_PAGE = 40
MOST_PAGES_COUNTED = 40  # more pages than this are learnt from, but take no longer


@dataclass
class Lesson:
    pages: list[list[Example]] = field(default_factory=list)
    words: dict[str, Counter[str]] = field(default_factory=dict)  # by kind of lexicon

    def add_page(self, scan: Scan, layout: Layout, labels: Iterable[Label]) -> int:
        page = put_right(open_grey(scan.path, scan.frame), layout.turns, layout.negative)
        if examples := list(examples_of(page, labels)):
            self.pages.append(examples)
        return len(examples)

    def add_words(self, kind: str, text: str) -> None:
        self.words.setdefault(kind, Counter()).update(filter(str.isalpha, to_symbols(text).split()))

    @property
    def examples(self) -> list[Example]:
        return [example for page in self.pages for example in page]


@dataclass(frozen=True)
class Outcome:
    lines: int
    held_back: int
    error_before: float  # folded character error of the held-back lines, in percent
    error_after: float

    @property
    def improved(self) -> bool:
        return self.error_after <= self.error_before


def teach(
    base: Model, lesson: Lesson, folder: Path, progress: Progress, effort: float = 1
) -> Outcome:
    """The held-back lines are measured first and learnt last. A reader that got worse is not kept."""
    examples = lesson.examples
    if len(examples) < FEWEST_LINES:
        raise InputError(
            f"only {len(examples)} line(s) matched the pages, and training needs {FEWEST_LINES}:"
            " check that the truth is for these scans"
        )
    held, rest = _held_back(lesson)
    unseen = [example.sample for example in held]
    network = on_device(load_network(base.folder, "reader"))
    before = error_rate(network, unseen)
    amount = effort * min(len(lesson.pages), MOST_PAGES_COUNTED)

    def course(share: float) -> Course:
        return Course(
            max(1, round(share * amount * STEPS_PER_PAGE)), share * amount * SECONDS_PER_PAGE
        )

    tune(network, rest, course(0.35), partial(progress, "Learning, with some lines held back"))
    outcome = Outcome(len(examples), len(held), before, error_rate(network, unseen))
    if outcome.improved:
        tune(network, examples, course(0.65), partial(progress, "Learning from every line"))
    else:
        network = load_network(base.folder, "reader")
    write_reader(network, base, examples, folder)
    for kind, counts in lesson.words.items():
        Vocabulary(folder).save(
            f"taught.{kind}", counts + Counter(base.vocabulary.counts(f"taught.{kind}"))
        )
    seal(folder)
    return outcome


def _held_back(lesson: Lesson) -> tuple[list[Example], list[Example]]:
    """Whole pages where there are enough, since one page's lines share their names and their ink."""
    groups: Sequence[list[Example]] = lesson.pages
    if len(groups) < HOLD_BACK_EVERY - 1:
        groups = [[example] for example in lesson.examples]
    held = [e for n, group in enumerate(groups) for e in group if n % HOLD_BACK_EVERY == 2]
    return held, [e for n, group in enumerate(groups) for e in group if n % HOLD_BACK_EVERY != 2]
