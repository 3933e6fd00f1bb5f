"""Keyed pages as lessons, and their split into those taught and those held back."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from recognition.entities.decoders import lexicon_kind
from recognition.images import open_grey
from recognition.model import Model
from recognition.pipeline import extract_records, read_lines
from recognition.results import PageResult
from recognition.training.teaching.answers import KeyedPage, KeyedRow, is_legible
from recognition.training.teaching.examples import Lesson
from recognition.training.teaching.from_acts import act_examples, act_labels
from recognition.training.teaching.from_answers import keyed_labels

MOST_FOLDS, LINES_IN_ALL_FOLDS = 5, 2400


@dataclass(frozen=True)
class Studied:
    page: KeyedPage
    result: PageResult  # as the base model reads it
    lesson: Lesson


@dataclass(frozen=True)
class Fold:
    taught: list[Studied]
    held: list[Studied]


def read(page: KeyedPage, model: Model) -> PageResult:
    reading = read_lines(open_grey(page.scan.file, page.scan.frame), page.layout, model)
    records = extract_records(page.layout, reading, model, page.template)
    return PageResult(page.layout, reading, records)


def study(page: KeyedPage, result: PageResult) -> Studied:
    lesson = Lesson()
    if page.template.kind == "prose":
        labels, lesson.tagged = act_labels(result, page), act_examples(result, page)
    else:
        labels = keyed_labels(result, page.rows, page.template)
    lesson.add_page(page.scan, page.layout, labels)
    for field in page.template.enabled_fields:
        values = Counter(row.values.get(field.id, "") for row in page.rows)
        _add_values(lesson, field.type, values)
        if field.type == "place" and field.categories:
            lesson.places.update({text: n for text, n in values.items() if is_legible(text)})
    return Studied(page, result, lesson)


def lesson_of(pages: Sequence[Studied], words: Mapping[str, Counter[str]]) -> Lesson:
    lesson = Lesson()
    for each in pages:
        lesson.add(each.lesson)
    for type, values in words.items():
        _add_values(lesson, type, values)
    return lesson


def folds_of(pages: Sequence[Studied], effort: float = 1) -> list[Fold]:
    """Whole pages, since one page's lines share their names and ink. A lone one is cut in two.

    The fewer the lines, the more a reader loses with each that is held back, so the more folds.
    """
    learnt = [each for each in pages if each.page.learnt]
    new = [each for each in pages if not each.page.learnt]
    if len(new) == 1:
        page, result = new[0].page, new[0].result
        new = [study(replace(page, rows=rows), result) for rows in _halves(page.rows)]
    lines = sum(len(each.lesson.samples) for each in pages)
    count = min(max(2, round(effort * LINES_IN_ALL_FOLDS / max(lines, 1))), MOST_FOLDS, len(new))
    return [
        Fold(learnt + [e for n, e in enumerate(new) if n % count != fold], new[fold::count])
        for fold in range(count)
    ]


def _halves(rows: Sequence[KeyedRow]) -> list[Sequence[KeyedRow]]:
    """A form has one row, so its fields are shared out."""
    if len(rows) > 1:
        return [rows[: len(rows) // 2], rows[len(rows) // 2 :]]
    values = list(rows[0].values.items())
    return [[replace(rows[0], values=dict(values[side::2]))] for side in (0, 1)]


def _add_values(lesson: Lesson, type: str, values: Counter[str]) -> None:
    for value, count in values.items():
        if type != "date" and is_legible(value):
            lesson.add_words(lexicon_kind(type), value, count)
