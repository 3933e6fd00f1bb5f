"""All that the browser is told of a task.

A known-answer field and an audit's sample have the card that any blind task on that field has.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from archive.keying.pictures import Picture, part, whole
from archive.keying.readings import Option, options_of
from archive.keying.sources import Source, Sources
from archive.keying.tokens import token_of
from archive.models import Answer, Content, Field, Membership, Page, Task, Way
from archive.models.prepared import prepared
from archive.review import answers
from archive.review.framing import Frame, frame
from recognition.results import Box


@dataclass(frozen=True)
class Sheet:
    id: int
    name: str
    scan: Picture
    language: str


@dataclass(frozen=True)
class Question:
    key: str
    type: str  # the field's, or `rows`
    label: str
    instructions: str
    place: int = 0  # among the record's fields
    choices: tuple[str, ...] = ()
    takes_ditto: bool = False
    if_blank: str = ""  # an objection, which depends on the template alone


@dataclass(frozen=True)
class Card:
    id: str
    way: str
    page: Sheet
    question: Question
    picture: Picture
    frame: Frame | None = None
    field: int | None = None
    record: int | None = None
    source: Source | None = None
    options: Sequence[Option] = ()
    rows: Sequence[Box] = ()


def cards(tasks: Sequence[Task], member: Membership) -> list[Card]:
    """Call this only with tasks that the member holds."""
    made: dict[Task, Card] = {}
    for page in chain.from_iterable(map(_with_template, {task.page_id for task in tasks})):
        own = [task for task in tasks if task.page_id == page.pk]
        sources = Sources(page, member)
        sheet = Sheet(page.pk, f"{page.batch} · {page}", whole(page), page.definition.language)
        made |= {task: _card(task, page, sheet, sources) for task in own}
    options = options_of(tasks)
    return [replace(made[task], options=options.get(task.pk, ())) for task in tasks]


@prepared
def _with_template(page: int) -> QuerySet[Page]:
    return Page.objects.filter(pk=page).select_related("batch", "version")


def _card(task: Task, page: Page, sheet: Sheet, sources: Sources) -> Card:
    token, way = token_of(task.pk), Way.BLIND if task.way == Way.KNOWN else task.way
    task.page = page  # one copy, so that its template is unpacked once
    if not (field := task.field):
        rows = [record.box for record in page.records.filter(removed=False)]
        return Card(token, way, sheet, _rows_question(), sheet.scan, rows=rows)
    field.record.page = page
    framed = frame(field)
    picture, source = part(page, framed.picture), sources.above(field)
    return Card(
        token, way, sheet, _question(field), picture, framed, field.pk, field.record_id, source
    )


def _question(field: Field) -> Question:
    definition, template = field.definition, field.record.page.definition
    in_heading, choices = field.key in template.heading_ids, answers.offered(field)
    hints = [definition.shown_instructions]
    if in_heading:
        hints.append(_("This is in the heading, so your answer goes to every row."))
    if definition.carries_down:
        hints.append(_("If nothing is written, choose Ditto."))
    if definition.type == "ticks":
        hints.append(_("Which column is marked? From left to right:"))
    elif choices:
        hints.append(_("Choose one, or type its first letters."))
    return Question(
        key=field.key,
        type=definition.type,
        label=definition.shown_label,
        instructions=" ".join(filter(None, hints)),
        place=next((n for n, each in enumerate(template.fields) if each.id == field.key), 0),
        choices=choices,
        takes_ditto=template.kind == "table" and not in_heading,
        if_blank=answers.objection(Answer(field=field, content=Content.BLANK)),
    )


def _rows_question() -> Question:
    instructions = _(
        "Each row in the index has a green stripe. Count the entries with none, or press on each."
    )
    return Question("", "rows", _("How many rows were missed?"), instructions)
