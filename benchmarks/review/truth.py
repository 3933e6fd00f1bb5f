"""What is really written in each field that the machine found, and how a finished index scores."""

import tempfile
from collections.abc import Sequence
from pathlib import Path

from rapidfuzz.distance import Levenshtein

from archive.exports.csv_file import for_spreadsheets
from archive.exports.export import Export
from archive.exports.selection import Selection
from archive.models import Basis, Batch, Content, Field, Page, Value
from archive.review.values import rows_of
from benchmarks.bench import Figures
from benchmarks.review.people import Question
from recognition.formats.index_csv import Index, read_index
from recognition.record_templates import RecordTemplate
from recognition.scoring.alignment import align
from recognition.scoring.rates import Rate
from recognition.scoring.records import score_index
from recognition.scoring.values import ScoredField, word_errors
from recognition.text import fold

Cells = dict[str, str]


class Truth:
    def __init__(self, index: Index, template: RecordTemplate) -> None:
        self.index, self.template = index, template
        self._rows: dict[
            int, tuple[Cells, Cells]
        ] = {}  # by record: its true row, and the one above
        self._missed: dict[int, int] = {}

    def missed(self, page: Page) -> int:
        self._pair(page)
        return self._missed[page.pk]

    def question(self, field: Field) -> Question:
        """A person types a ditto where the machine saw one, if the truth bears it out."""
        record, reading = field.record, field.value.reading
        row, above = self._true_rows(field)
        truth, ditto = row.get(field.key, ""), bool(reading and reading.ditto)
        if ditto and truth and truth == above.get(field.key):
            truth = '"'
        machine = '"' if ditto else reading.standard if reading else ""
        right = machine == truth or not (ditto or self._differs(field.key, machine, truth))
        place = f"{record.page.name} {record.position} {field.key}"
        return Question(self.template.field(field.key), place, truth, machine, right)

    def figures(self, batches: Sequence[Batch]) -> Figures:
        """By field and in all. An audited field counts as accepted, with the text that it had."""
        values = Value.objects.filter(
            field__record__page__batch__in=batches, field__record__removed=False
        ).select_related("field__record__page", "field__sample", "ditto_of")
        rates: dict[str, dict[str, Rate]] = {}
        for value in values:
            key, sample = value.field.key, getattr(value.field, "sample", None)
            truth = self._true_rows(value.field)[0].get(key, "")
            first = sample if sample and sample.basis == Basis.ACCEPTED else value
            unseen = first.basis == Basis.ACCEPTED
            text = value.standard if first.content == Content.DITTO else first.standard
            own = {
                "accepted": Rate(unseen, 1),
                "wrong_among_accepted": Rate(unseen and self._differs(key, text, truth), unseen),
                "final_error": Rate(self._differs(key, value.standard, truth), 1),
            }
            for name in (key, "all"):
                before = rates.get(name, {})
                rates[name] = {k: before.get(k, Rate()) + rate for k, rate in own.items()}
        fields = {name: {k: r.percent for k, r in own.items()} for name, own in rates.items()}
        return {"count": len(values), "wwer": self._wwer(batches), "fields": fields}

    def _wwer(self, batches: Sequence[Batch]) -> float | None:
        """Of the exported file, as `kinscribe score` gives it."""
        selection = Selection(batches[0].collection, tuple(batch.pk for batch in batches))
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "index.csv")
            path.write_bytes(b"".join(for_spreadsheets(Export(selection))))
            index = read_index(path, self.template)
        names = Page.objects.filter(batch__in=batches).values_list("name", flat=True)
        truth = {name: self.index[name] for name in names}
        return score_index(index, truth, self.template).overall.wwer.percent

    def _differs(self, key: str, text: str, truth: str) -> bool:
        field = ScoredField.of(self.template.field(key), self.template)
        return bool(word_errors(text, truth, field))

    def _true_rows(self, field: Field) -> tuple[Cells, Cells]:
        if field.record_id not in self._rows:
            self._pair(field.record.page)
        return self._rows.get(field.record_id, ({}, {}))

    def _pair(self, page: Page) -> None:
        """In order, by likeness. In a row that the truth lacks, people find nothing."""
        rows = rows_of(page)
        found = [(r.record.pk, {k: v.standard for k, v in r.values.items()}) for r in rows]
        true = list(enumerate(row.values for row in self.index[page.name]))

        def cost(*sides: tuple[int, Cells] | None) -> int:
            keys = [field.id for field in self.template.enabled_fields]
            texts = (fold(" ".join(side[1][k] for k in keys)) if side else "" for side in sides)
            return Levenshtein.distance(*texts)

        pairs = align(found, true, cost)
        self._missed[page.pk] = sum(record is None for record, _ in pairs)
        for record, row in pairs:
            if record:
                above = true[row[0] - 1][1] if row and row[0] else {}
                self._rows[record[0]] = (row[1] if row else {}, above)
