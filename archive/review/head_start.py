"""Taking an existing partial index as answers, so that nobody keys those fields again."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from django.db import transaction
from django.db.models import TextChoices
from django.utils.translation import gettext_lazy as _

from archive.models import Answer, Batch, Collection, Content, Page, Template, User, Value, Way
from archive.review import staleness
from archive.review.answers import interpret, not_understood
from archive.review.values import Row, refresh, rows_of
from archive.review.votes import as_read
from recognition.entities.values import comparable, is_ditto
from recognition.formats.index_csv import Index, IndexRow
from recognition.record_templates import Field
from recognition.scoring.pairing import sure_pairs

DITTO, DASHES = '"', "-–— "
LONGEST_CELL = 1000


class Why(TextChoices):
    """A page or a row was passed over."""

    UNKNOWN = "unknown", _("The batch has no page of this name")
    UNREAD = "unread", _("The page has not been read yet")
    OTHER_TEMPLATE = "other_template", _("The page follows another record template")
    UNPAIRED = "unpaired", _("No record on the page is surely this row")


@dataclass(frozen=True)
class PassedOver:
    why: Why
    name: str  # of its page, as the index has it
    rows: int = 1
    page: Page | None = None
    text: str = ""


@dataclass
class Outcome:
    pages: list[tuple[Page, int]] = field(default_factory=list)  # with the rows paired on each
    # Those `stored`, and those left as `answered` already, `unsure` or `not_understood`.
    cells: Counter[str] = field(default_factory=Counter)
    passed_over: list[PassedOver] = field(default_factory=list)

    @property
    def rows_paired(self) -> int:
        return sum(rows for _page, rows in self.pages)

    @property
    def rows_passed_over(self) -> int:
        return sum(each.rows for each in self.passed_over)


def take_index(batch: Batch, template: Template, index: Index, author: User) -> Outcome:
    """A page at a time, so that keying goes on meanwhile. Taking it again changes nothing."""
    outcome = Outcome()
    pages = {page.name: page for page in batch.pages.select_related("version")}
    outcome.passed_over += [
        PassedOver(Why.UNKNOWN, name, len(rows))
        for name, rows in index.items()
        if name not in pages
    ]
    for name, page in pages.items():
        if not (rows := index.get(name)):
            continue
        if page.version and page.version.template_id == template.pk:
            _take_page(page, rows, author, outcome)
        else:
            why = Why.OTHER_TEMPLATE if page.version else Why.UNREAD
            outcome.passed_over.append(PassedOver(why, name, len(rows)))
    if outcome.cells["stored"]:
        staleness.ask_for_upkeep(batch.collection_id)
    return outcome


@transaction.atomic
def _take_page(page: Page, index: Sequence[IndexRow], author: User, outcome: Outcome) -> None:
    page.lock()
    rows, index = rows_of(page), _spelt_out(index)
    read = [row.values for row in _spelt_out([_before_any_index(row) for row in rows])]
    pairs = sure_pairs(read, [row.values for row in index], page.definition)
    outcome.pages += [(page, len(pairs))] if pairs else []
    outcome.passed_over += [
        PassedOver(Why.UNPAIRED, page.name, 1, page, " · ".join(filter(None, row.values.values())))
        for number, row in enumerate(index)
        if number not in pairs
    ]
    paired = {rows[place].record.pk: index[number] for number, place in pairs.items()}
    if answers := list(_Answering(page, author, paired, outcome.cells).answers(rows)):
        outcome.cells["stored"] += len(Answer.objects.bulk_create(answers))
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
        self, page: Page, author: User, paired: dict[int, IndexRow], cells: Counter[str]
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
        value.field.record.page = self.page
        text = self._text(value)
        answer = interpret(value.field, text, self.author)
        answer.way, answer.mode = Way.IMPORTED, self.mode
        if definition.type == "date":
            answer.standard = text  # the index's reader has standardised it
        if definition.id in self.paired[value.field.record_id].unsure:
            self.cells["unsure"] += 1
        elif value.answer_id:
            self.cells["answered"] += 1
        elif not_understood(answer) or len(text) > LONGEST_CELL or "\0" in text:
            self.cells["not_understood"] += 1
        else:
            return answer
        return None
