"""Keeping what people key. Every answer is kept; one that comes late replaces nobody's."""

import unicodedata
from dataclasses import dataclass

from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from archive.models import (
    Answer,
    Basis,
    Content,
    Field,
    FieldSample,
    Line,
    LineAnswer,
    Membership,
    Suggestion,
    Task,
    User,
    Value,
    Way,
)
from archive.models.pages import locking_page
from archive.models.prepared import first, only, prepared, together
from archive.review import known_answers, queue
from archive.review.counting import recount
from archive.review.stored import Stored
from archive.review.values import refresh_field
from recognition.entities.values import (
    UNREADABLE,
    allowed_values,
    is_ditto,
    is_unreadable,
    standardise,
)

SURE_ENOUGH_TO_QUERY = 0.5


def tidy(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).split())


def interpret(field: Field, text: str, author: User | None) -> Answer:
    """The answer that the text amounts to, not yet saved."""
    page = field.record.page
    answer = Answer(
        collection_id=page.batch.collection_id,
        field=field,
        author=author,
        template_version_id=page.version_id,
    )
    text, definition = tidy(text), field.definition
    if not text:
        answer.content = Content.BLANK
    elif is_unreadable(text):
        answer.content = Content.UNREADABLE
        answer.standard = standardise(text, definition, page.definition)
    elif is_ditto(text) and text not in allowed_values(definition, page.definition):
        answer.content, answer.written = Content.DITTO, text
    else:
        answer.content, answer.written = Content.TEXT, text
        answer.standard = standardise(text, definition, page.definition)
    return answer


def as_typed(keyed: Answer | Value | Suggestion) -> str:
    """The text that `interpret` would take to mean the same."""
    marks: dict[str, str] = {Content.UNREADABLE: UNREADABLE, Content.DITTO: '"'}
    return keyed.written or marks.get(keyed.content, keyed.standard)


def not_understood(keyed: Answer | Value) -> bool:
    return keyed.content == Content.TEXT and not keyed.standard


def offered(field: Field) -> tuple[str, ...]:
    """A tick has a value for each column, even where two agree, since volunteers count along."""
    template = field.record.page.definition
    ticks = tuple(c.tick for c in template.columns if c.tick and field.key in c.fields)
    return ticks or allowed_values(field.definition, template)


def objection(answer: Answer) -> str:
    """Why the answer should be looked at again before it is kept, if it should."""
    field, template = answer.field.definition, answer.field.record.page.definition
    if answer.content == Content.DITTO and template.kind != "table":
        return _("There is no row above: type what the mark stands for.")
    if answer.content == Content.BLANK and field.carries_down:
        return _("In this column, a gap usually means the same as above.")
    if not not_understood(answer):
        return ""
    if values := allowed_values(field, template):
        return _("That is not one of %s, nor the start of just one.") % ", ".join(values)
    if field.type == "number":
        return _("That is not understood as a number.")
    return _("That is not understood as a date, or it could be two.")


@dataclass(frozen=True)
class Turn:
    """A person at a task. What it holds was loaded since they and its page were locked."""

    task: Task
    member: Membership
    earlier: Answer | None  # their last answer to it


def take_turn(task: Task, user: User) -> Turn:
    """Lock the person, so that their tabs take turns, and then the page: always in this order."""
    with together():
        members = queue.locking_member(task.collection_id, user.pk)
        locking_page(task.page_id)
        tasks, earlier = _with_surroundings(task.pk), _newest_first(task.pk, user.pk)
    member, fresh = only(members, Membership), only(tasks, Task)
    task.page, task.field = fresh.page, fresh.field
    if task.field:
        task.field.record.page = task.page
    return Turn(task, member, first(earlier))


@prepared
def _newest_first(task: int, author: int) -> QuerySet[Answer]:
    return Answer.objects.filter(task=task, author=author).order_by("-pk")


@prepared
def _with_surroundings(task: int) -> QuerySet[Task]:
    related = ("field__record", "page__batch__collection", "page__version")
    return Task.objects.select_related(*related).filter(pk=task)


@transaction.atomic
def answer_task(task: Task, text: str, author: User) -> Answer:
    turn = take_turn(task, author)
    assert task.field
    return keep(interpret(task.field, text, author), turn)


def keep(answer: Answer, turn: Turn) -> Answer:
    """It corrects the person's earlier one, until another person answers."""
    task, member, earlier, field = turn.task, turn.member, turn.earlier, answer.field
    if earlier and as_typed(earlier) == as_typed(answer):
        return earlier
    answer.task, answer.way, answer.mode = task, task.way, task.page.collection.mode
    answer.trusted = not member.unreliable
    answer.late = not (queue.close(task, member) or (earlier and _may_correct(earlier)))
    if task.way == Way.KNOWN and not answer.late:
        answer.right = known_answers.is_right(answer)
    answer.save()
    known_answers.note_answer(member, answer)
    if answer.late or task.way == Way.KNOWN:
        recount(Stored(task.page, field.key))
        return answer
    if earlier:
        _draw_again(earlier)
    refresh_field(field, task.page.collection)
    return answer


def _may_correct(earlier: Answer) -> bool:
    """Not on a known-answer field, whose right text has been shown by now."""
    later = earlier.field.answers.counted().filter(pk__gt=earlier.pk)
    return not (earlier.late or earlier.withdrawn or earlier.way == Way.KNOWN or later.exists())


def _draw_again(corrected: Answer) -> None:
    """A sample of the text that was corrected would be of something that never stood for long."""
    if FieldSample.objects.filter(field=corrected.field, after__gte=corrected.pk).delete()[0]:
        Value.objects.filter(field=corrected.field).update(drawn=False)


def worth_a_second_look(answer: Answer) -> bool:
    """One person's slip would stand unseen, so they are told, once, that the machine differs."""
    if answer.late or answer.way != Way.BLIND or not answer.task:
        return False
    value = answer.field.value
    alone = value.basis == Basis.SINGLE_KEYED and value.machine_right is False
    return alone and value.confidence > SURE_ENOUGH_TO_QUERY and answer.task.answers.count() == 1


@transaction.atomic
def edit_field(field: Field, text: str, author: User, seen: int | None) -> Answer:
    """`seen` is the id of the answer that stood when the editor showed the field."""
    field.record.page.lock()
    answer = interpret(field, text, author)
    value = Value.objects.select_related("reading").get(field=field)
    if value.content == answer.content == Content.TEXT and value.written == answer.written:
        answer.standard = value.standard or answer.standard  # confirm what was on the screen
    answer.way, answer.mode = Way.EDITOR, field.collection.mode
    answer.late = value.answer_id != seen and as_typed(value) != as_typed(answer)
    answer.save()
    if answer.late:
        recount(Stored(field.record.page, field.key))
    else:
        refresh_field(field)
    return answer


def standing_answer(line: Line) -> LineAnswer | None:
    return max((a for a in line.answers.all() if not a.late), key=lambda a: a.pk, default=None)


@transaction.atomic
def edit_line(line: Line, text: str, author: User, seen: int | None) -> LineAnswer:
    line.page.lock()
    standing, text = standing_answer(line), tidy(text)
    late = standing is not None and standing.pk != seen and standing.text != text
    return line.answers.create(author=author, text=text, late=late)
