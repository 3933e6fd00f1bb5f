"""Score an index against its truth. docs/commands.md defines each figure."""

import functools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from recognition.formats.index_csv import Index, IndexRow
from recognition.record_templates import RecordTemplate
from recognition.scoring.alignment import align
from recognition.scoring.pages import character_errors
from recognition.scoring.rates import Rate
from recognition.scoring.values import EQUIVALENTS, ScoredField, count_words, word_errors


@dataclass(frozen=True)
class FieldScore:
    wwer: Rate = Rate()
    right: Rate = Rate()  # of the truth's cells
    accepted: Rate = Rate()  # of the index's cells
    wrong_among_accepted: Rate = Rate()

    def __add__(self, other: "FieldScore") -> "FieldScore":
        return FieldScore(
            self.wwer + other.wwer,
            self.right + other.right,
            self.accepted + other.accepted,
            self.wrong_among_accepted + other.wrong_among_accepted,
        )


@dataclass(frozen=True)
class IndexScore:
    fields: dict[str, FieldScore]  # those that the truth has a column for
    missed: Rate  # both as a share of the truth's rows
    invented: Rate

    @property
    def overall(self) -> FieldScore:
        return sum(self.fields.values(), FieldScore())


def score_index(index: Index, truth: Index, template: RecordTemplate) -> IndexScore:
    """Only the truth's pages are scored, so a keyed sample can judge a whole register."""
    true_rows = [row for rows in truth.values() for row in rows]
    fields = [
        ScoredField.of(field, template)
        for field in template.enabled_fields
        if not any(field.id in row.absent for row in true_rows)
    ]
    scores = {field.id: FieldScore() for field in fields}
    missed = invented = 0
    for page, rows in truth.items():
        for row, true_row in align(index.get(page, []), rows, functools.partial(_cost, fields)):
            for field, value, true_value in _cells(fields, row, true_row):
                scores[field.id] += _score_cell(field, value, true_value, row, true_row)
            unlike = bool(row and true_row and _mostly_wrong(fields, row, true_row))
            missed += row is None or unlike
            invented += true_row is None or unlike
    return IndexScore(scores, Rate(missed, len(true_rows)), Rate(invented, len(true_rows)))


def _cells(
    fields: Sequence[ScoredField], row: IndexRow | None, truth: IndexRow | None
) -> Iterator[tuple[ScoredField, str, str]]:
    """Each scored field with its value and its true value. A row that is not there is blank."""
    for field in fields:
        if truth and field.id in truth.unsure:
            continue
        value, true_value = (side.values[field.id] if side else "" for side in (row, truth))
        for other in EQUIVALENTS["fields"].get(field.id, ()):
            if row and true_value and other in row.values:
                distance = functools.partial(word_errors, truth=true_value, field=field)
                value = min(value, row.values[other], key=distance)
        yield field, value, true_value


def _errors(field: ScoredField, value: str, truth: str) -> int:
    if not (value and truth):
        return count_words(value or truth)
    return word_errors(value, truth, field)


def _cost(fields: Sequence[ScoredField], row: IndexRow | None, truth: IndexRow | None) -> int:
    return sum(cell[0].weight * _errors(*cell) for cell in _cells(fields, row, truth))


def _score_cell(
    field: ScoredField, value: str, true_value: str, row: IndexRow | None, truth: IndexRow | None
) -> FieldScore:
    errors = _errors(field, value, true_value)
    accepted = row is not None and field.id not in row.needs_review
    return FieldScore(
        wwer=Rate(field.weight * errors, field.weight * count_words(true_value)),
        right=Rate(int(row is not None and not errors), 1) if truth else Rate(),
        accepted=Rate(int(accepted), 1) if row else Rate(),
        wrong_among_accepted=Rate(int(errors > 0), 1) if accepted else Rate(),
    )


def _mostly_wrong(fields: Sequence[ScoredField], row: IndexRow, truth: IndexRow) -> bool:
    cells = list(_cells(fields, row, truth))
    wrong = character_errors(
        " ".join(value if _errors(field, value, true) else true for field, value, true in cells),
        " ".join(true for _, _, true in cells),
    )
    return 2 * wrong.count > wrong.total
