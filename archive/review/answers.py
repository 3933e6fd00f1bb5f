"""Keeping what people key. Every answer is kept; one that comes late replaces nobody's."""

import unicodedata

from django.db import transaction

from archive.models import Answer, Basis, Content, Field, Line, LineAnswer, Task, User, Value
from archive.review import queue
from archive.review.values import let_stand
from recognition.entities.values import is_ditto, standardise

UNREADABLE = "?"


def tidy(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).split())


def interpret(field: Field, text: str, author: User) -> Answer:
    """The answer that the text amounts to, not yet saved."""
    page = field.record.page
    answer = Answer(field=field, author=author, template_version=page.version)
    text = tidy(text)
    if not text:
        answer.content = Content.BLANK
    elif text == UNREADABLE:
        answer.content = Content.UNREADABLE
    elif is_ditto(text):
        answer.content, answer.written = Content.DITTO, text
    else:
        answer.content, answer.written = Content.TEXT, text
        answer.standard = standardise(text, field.definition, page.definition)
    return answer


def as_typed(keyed: Answer | Value) -> str:
    """The text that `interpret` would take to mean the same."""
    marks: dict[str, str] = {Content.UNREADABLE: UNREADABLE, Content.DITTO: '"'}
    return keyed.written or marks.get(keyed.content, keyed.standard)


def not_understood(keyed: Answer | Value) -> bool:
    return keyed.content == Content.TEXT and not keyed.standard


@transaction.atomic
def answer_task(task: Task, text: str, author: User) -> Answer:
    """Answering a task again corrects one's own answer, while that is the one that stands."""
    task.field.record.page.lock()
    answer = interpret(task.field, text, author)
    earlier = task.answers.filter(author=author).last()
    if earlier and as_typed(earlier) == as_typed(answer):
        return earlier
    own = Value.objects.filter(field=task.field, answer__task=task, answer__author=author)
    answer.task = task
    answer.late = not (queue.close(task, author) or own.exists())
    answer.save()
    if not answer.late:
        let_stand(answer, Basis.SINGLE_KEYED)
    return answer


@transaction.atomic
def edit_field(field: Field, text: str, author: User, seen: int | None) -> Answer:
    """`seen` is the id of the answer that stood when the editor showed the field."""
    field.record.page.lock()
    answer = interpret(field, text, author)
    value = Value.objects.select_related("reading").get(field=field)
    if value.content == answer.content == Content.TEXT and value.written == answer.written:
        answer.standard = value.standard or answer.standard  # confirm what was on the screen
    answer.late = value.answer_id != seen and as_typed(value) != as_typed(answer)
    answer.save()
    if not answer.late:
        let_stand(answer, Basis.EDITED)
    return answer


def standing_answer(line: Line) -> LineAnswer | None:
    return max((a for a in line.answers.all() if not a.late), key=lambda a: a.pk, default=None)


@transaction.atomic
def edit_line(line: Line, text: str, author: User, seen: int | None) -> LineAnswer:
    line.page.lock()
    standing, text = standing_answer(line), tidy(text)
    late = standing is not None and standing.pk != seen and standing.text != text
    return line.answers.create(author=author, text=text, late=late)
