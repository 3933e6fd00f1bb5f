"""Corrections from readers, who have no account. A person decides each; none counts by itself."""

from django.db import transaction
from django.db.models import Max, QuerySet
from django.utils.translation import gettext as _

from archive.models import Answer, Content, Field, Suggestion, Task, Value, Way
from archive.review import answers
from archive.review.headings import copies_of
from archive.review.values import refresh_field
from archive.review.votes import Text, unheard
from recognition.errors import InputError

MAX_TEXT, MAX_COMMENT = 200, 500
MOST_WAITING, MOST_EVER = 4, 40  # for one field


@transaction.atomic
def suggest(field: Field, text: str, comment: str = "") -> None:
    """One that was made before is taken in silence, and asks nobody again."""
    page, comment = field.record.page, answers.tidy(comment)
    page.lock()
    _check(field, text, comment)
    draft, definition = answers.interpret(field, text, author=None), field.definition
    value = Value.objects.get(field=field)
    standing = value.ditto_of or value
    if Text.of(draft).reads_as(Text.of(standing), definition):
        raise InputError(_("That is what the index says already."))
    earlier = list(_of(field))
    if any(Text.of(draft).reads_as(Text.of(each), definition) for each in earlier):
        return
    if len(earlier) >= MOST_EVER or len(waiting(field)) >= MOST_WAITING:
        raise InputError(_("This field has as many suggestions as can be looked at."))
    tasks = page.tasks.filter(field__in=copies_of(field))
    field.suggestions.create(
        content=draft.content,
        written=draft.written,
        standard=draft.standard,
        comment=comment,
        after=tasks.aggregate(last=Max("pk", default=0))["last"],
    )
    # A task that someone holds was shown without this one, which will have a task of its own.
    unheld = tasks.filter(state=Task.State.OPEN, way=Way.SUGGESTION, holder=None)
    unheld.update(state=Task.State.WITHDRAWN)
    refresh_field(field)


def _check(field: Field, text: str, comment: str) -> None:
    field.record.refresh_from_db(fields=["removed"])
    in_use = {each.id for each in field.record.page.definition.enabled_fields}
    if field.record.removed or field.key not in in_use:
        raise InputError(_("This field is no longer in the index."))
    if len(text) > MAX_TEXT or len(comment) > MAX_COMMENT:
        limits = {"text": MAX_TEXT, "comment": MAX_COMMENT}
        raise InputError(
            _("A correction may have %(text)d characters, and its comment %(comment)d.") % limits
        )
    if "\0" in text + comment:
        raise InputError(_("The text has a character that cannot be stored."))
    if answers.interpret(field, text, author=None).content == Content.DITTO:
        raise InputError(_("Type what the mark stands for."))


def _of(field: Field) -> QuerySet[Suggestion]:
    return Suggestion.objects.filter(field__in=copies_of(field)).order_by("pk")


def waiting(field: Field) -> list[Suggestion]:
    return unheard(_of(field), Answer.objects.counted().filter(field__in=copies_of(field)))
