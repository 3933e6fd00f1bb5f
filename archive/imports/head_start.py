"""Taking an existing partial index as answers, so that nobody keys those fields again."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

from django.db import transaction
from django.db.models import TextChoices
from django.utils.translation import gettext_lazy as _

from archive.imports.answering import imported_answer, why_left
from archive.models import Answer, Batch, Collection, Content, Page, Template, User, Value, Way
from archive.review import staleness
from archive.review.values import Row, refresh, rows_of
from archive.review.votes import as_read
from recognition.entities.values import comparable, is_ditto
from recognition.formats.index_csv import Fault, Index, IndexRow
from recognition.formats.page_names import pair_names
from recognition.record_templates import Field
from recognition.scoring.pairing import sure_pairs

DITTO, DASHES = '"', "-–— "


class Why(TextChoices):
    """A page or a row was passed over."""

    UNKNOWN = "unknown", _("No one page of the batch has this name")
    UNREAD = "unread", _("The page has not been read yet")
    OTHER_TEMPLATE = "other_template", _("The page follows another record template")
    UNPAIRED = "unpaired", _("No record on the page is surely this row")


@dataclass(frozen=True)
class PassedOver:
    why: Why
    name: str  # of its page, as the index has it
    rows: int = 1
    page: int | None = None
    text: str = ""


@dataclass
class Outcome:
    pages: list[tuple[int, str, int]] = field(default_factory=list)  # id, name and rows paired
    # Those `stored`, and those left as `answered` already, `unsure` or `not_understood`.
    cells: dict[str, int] = field(default_factory=dict)
    passed_over: list[PassedOver] = field(default_factory=list)
    faults: list[Fault] = field(default_factory=list)

    @property
    def rows_paired(self) -> int:
        return sum(rows for _id, _name, rows in self.pages)

    @property
    def rows_passed_over(self) -> int:
        return sum(each.rows for each in self.passed_over)


def take_index(
    batch: Batch,
    template: Template,
    index: Index,
    author: User | None,
    report: Callable[[int, int], None] = lambda done, total: None,
) -> Outcome:
    """A page at a time, so that keying goes on meanwhile. Taking it again changes nothing."""
    outcome, cells = Outcome(), Counter[str]()
    pages = {page.name: page for page in batch.pages.select_related("version")}
    names = pair_names(index, pages)
    listed = {name: rows for name, rows in index.items() if rows}
    outcome.passed_over += [
        PassedOver(Why.UNKNOWN, name, len(listed[name])) for name in listed if name not in names
    ]
    found = [(pages[names[name]], rows) for name, rows in listed.items() if name in names]
    for done, (page, rows) in enumerate(sorted(found, key=lambda pair: pair[0].position)):
        report(done, len(found))
        if page.version and page.version.template_id == template.pk:
            _take_page(page, rows, author, outcome, cells)
        else:
            why = Why.OTHER_TEMPLATE if page.version else Why.UNREAD
            outcome.passed_over.append(PassedOver(why, page.name, len(rows)))
    if cells["stored"]:
        staleness.ask_for_upkeep(batch.collection_id)
    outcome.cells = dict(cells)
    return outcome


@transaction.atomic
def _take_page(
    page: Page,
    index: Sequence[IndexRow],
    author: User | None,
    outcome: Outcome,
    cells: Counter[str],
) -> None:
    page.lock()
    rows, index = rows_of(page), _spelt_out(index)
    read = [row.values for row in _spelt_out([_before_any_index(row) for row in rows])]
    pairs = sure_pairs(read, [row.values for row in index], page.definition)
    outcome.pages += [(page.pk, page.name, len(pairs))] if pairs else []
    outcome.passed_over += [
        PassedOver(
            Why.UNPAIRED, page.name, 1, page.pk, " · ".join(filter(None, row.values.values()))
        )
        for number, row in enumerate(index)
        if number not in pairs
    ]
    paired = {rows[place].record.pk: index[number] for number, place in pairs.items()}
    if answers := list(_Answering(page, author, paired, cells).answers(rows)):
        cells["stored"] += len(Answer.objects.bulk_create(answers))
        refresh(page)


def _before_any_index(row: Row) -> IndexRow:
    """What an earlier upload stored has no say in the pairing, or a second could pair more."""

    def text(value: Value) -> str:
        keyed = value.answer and value.answer.way != Way.IMPORTED
        own = value if keyed else as_read(value.reading)
        return DITTO if own.content == Content.DITTO else own.standard or own.written

    return IndexRow({key: text(value) for key, value in row.values.items()})


def _spelt_out(rows: Sequence[IndexRow]) -> list[IndexRow]:
    """With each ditto as what it repeats, and every kind of doubt as `unsure`."""
    above: dict[str, tuple[str, bool]] = {}
    spelt = []
    for row in rows:
        values, unsure = dict(row.values), {*row.unsure, *row.needs_review, *row.machine_only}
        for key, text in row.values.items():
            if is_ditto(text):
                values[key], doubted = above.get(key, ("", False))
                if doubted or not text.strip(DASHES):  # a dash as often means a blank
                    unsure.add(key)
            elif text:
                above[key] = text, key in unsure
        spelt.append(IndexRow(values, frozenset(unsure)))
    return spelt


class _Answering:
    def __init__(
        self, page: Page, author: User | None, paired: dict[int, IndexRow], cells: Counter[str]
    ) -> None:
        self.page, self.author, self.paired, self.cells = page, author, paired, cells
        self.mode = Collection.objects.get(pk=page.batch.collection_id).mode

    def answers(self, rows: Sequence[Row]) -> Iterator[Answer]:
        for definition in self.page.definition.enabled_fields:
            column = [row.values[definition.id] for row in rows if definition.id in row.values]
            if definition.id in self.page.definition.heading_ids:
                yield from self._heading(definition, column)
            else:
                yield from self._column(definition, column)

    def _heading(self, definition: Field, copies: Sequence[Value]) -> Iterator[Answer]:
        """It is written once on the page, so it is stored once, if the rows agree on it."""
        said = {text: copy for copy in copies if (text := self._text(copy))}
        if len(said) > 1:
            self.cells["unsure"] += 1
        elif said and (answer := self._answer(said.popitem()[1], definition)):
            yield answer

    def _column(self, definition: Field, column: Sequence[Value]) -> Iterator[Answer]:
        above = column[0].standard if column and column[0].content == Content.DITTO else ""
        for value in column:
            answer = self._answer(value, definition) if self._text(value) else None
            if answer:
                keys = {comparable(text, definition.type) for text in (answer.standard, above)}
                if above and len(keys) == 1 and value.content == Content.DITTO:
                    answer.content, answer.written = Content.DITTO, value.written
                    answer.standard = ""
                yield answer
            stands = answer or value
            stray = value.field.record.unexplained and not (answer or value.answer_id)
            if stands.content not in (Content.DITTO, Content.BLANK) and not stray:
                above = stands.standard

    def _text(self, value: Value) -> str:
        row = self.paired.get(value.field.record_id)
        return row.values.get(value.field.key, "") if row else ""

    def _answer(self, value: Value, definition: Field) -> Answer | None:
        text = self._text(value)
        answer = imported_answer(self.page, value, text, self.author, self.mode)
        if definition.type == "date":
            answer.standard = text  # the index's reader has standardised it
        unsure = definition.id in self.paired[value.field.record_id].unsure
        if why := "unsure" if unsure else why_left(value, answer):
            self.cells[why] += 1
        return None if why else answer
