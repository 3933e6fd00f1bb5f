"""Working out a page's values from its readings and answers, a column at a time."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from operator import attrgetter

from django.db.models import QuerySet, prefetch_related_objects
from msgspec import Struct
from msgspec.structs import replace

from archive.accounts.embargo import embargoed
from archive.models import (
    UNSETTLED,
    Answer,
    Basis,
    Calibrator,
    Collection,
    Content,
    FieldSample,
    Mode,
    Suggestion,
    Value,
    Way,
)
from archive.models.prepared import prepared, together
from archive.review import acceptance, repeating, sampling
from archive.review.headings import representative, share_heading
from archive.review.routing import Request, route
from archive.review.stored import Stored
from archive.review.teams import active_members, as_a_team
from archive.review.verdicts import Case, Claim, Team, Verdict, decide
from archive.review.votes import NOTHING_ABOVE, Text, as_answered, as_read, unheard, votes_of
from recognition.confidence import DEFAULT_TARGET
from recognition.confidence.calibration import MOST_OVER_TARGET
from recognition.record_templates import NAME_TYPES, Field

SETTLED = ("content", "written", "standard", "basis", "answer_id", "ditto_of_id")
JUDGED = ("error", "machine_right", "drawn")
_state = attrgetter(*SETTLED, *JUDGED)
ERROR_DRIFT = 0.2  # a smaller change of an expected error is not worth a write


class _Cell(Struct):
    value: Value
    answers: list[Answer]
    suggestions: list[Suggestion]
    sample: FieldSample | None
    in_use: bool


def settle(stored: Stored, collection: Collection) -> repeating.Reach:
    """Says how far any text changed. `collection` must have been loaded since the page's lock."""
    settling = _Settling(stored, collection)
    page, before = stored.page, {value: _state(value) for value in stored.values.values()}
    for field in page.definition.fields:
        if column := stored.columns.get(field.id):
            settling.column(field, column)
    changed = [value for value, state in before.items() if _state(value) != state]
    _save(changed, before)
    route(stored, settling.requests)
    reworded = {value for value in changed if _state(value)[:3] != before[value][:3]}
    reaches = (repeating.reach_of(reworded, column) for column in stored.columns.values())
    return max(reaches, default=repeating.Reach.NOTHING)


def _save(changed: Sequence[Value], before: dict[Value, tuple[object, ...]]) -> None:
    names = [
        name
        for place, name in enumerate(SETTLED + JUDGED)
        if any(getattr(value, name) != before[value][place] for value in changed)
    ]
    if changed:  # an upsert, since `bulk_update` builds an expression for every cell
        Value.objects.bulk_create(
            changed, update_conflicts=True, unique_fields=["field"], update_fields=names
        )


@prepared
def _suggestions(page: int) -> QuerySet[Suggestion]:
    return Suggestion.objects.filter(field__record__page=page)


@prepared
def _calibrators(collection: int) -> QuerySet[Calibrator]:
    return Calibrator.objects.filter(collection=collection, retired=False).defer("prior")


class _Settling:
    def __init__(self, stored: Stored, collection: Collection) -> None:
        self.page, self.collection = (page := stored.page), collection
        with together():
            stored.ask_for_all()
            self.suggestions, calibrators = _suggestions(page.pk), _calibrators(collection.pk)
            members, kept_back = active_members(collection.pk), embargoed(collection.pk)
        self.calibrators = {each.model_version: each for each in calibrators}
        self.team = as_a_team(members)
        self._embargoed = page.withdrawn or page.batch_id in kept_back
        answers = [answer for answer in stored.answers if not (answer.late or answer.withdrawn)]
        self.requests: dict[int, Request] = {}
        self.answers: dict[int, list[Answer]] = defaultdict(list)
        self.shown_to: dict[int, frozenset[int]] = defaultdict(frozenset)
        outdated = [answer for answer in answers if answer.template_version_id != page.version_id]
        prefetch_related_objects(outdated, "template_version")
        for answer in answers:
            if answer.way != Way.KNOWN:
                self.answers[answer.field_id].append(answer)
            elif answer.author_id:
                self.shown_to[answer.field_id] |= {answer.author_id}

    @cached_property
    def rows(self) -> int:
        return self.page.records.filter(removed=False).count()

    def _team_for(self, value: Value) -> Team:
        kept_back = self.team.strangers and (self._embargoed or value.field.record.withdrawn)
        return self.team.without(self.team.strangers) if kept_back else self.team

    def column(self, field: Field, values: list[Value]) -> None:
        if field.id in self.page.definition.heading_ids:
            answers = sorted((a for v in values for a in self.answers[v.pk]), key=lambda a: a.pk)
            source = representative(values, answers)
            cell = self._cell(source, answers, field.enabled and self.rows > 0)
            cell.suggestions = [s for value in values for s in self._suggested(value)]
            self._cells(field, [cell])
            share_heading(source, values)
        else:
            used = [field.enabled and not value.field.record.removed for value in values]
            answered = [self.answers[value.pk] for value in values]
            self._cells(field, list(map(self._cell, values, answered, used)))

    def _cell(self, value: Value, answers: list[Answer], in_use: bool) -> _Cell:
        sample = getattr(value.field, "sample", None)
        return _Cell(value, answers, self._suggested(value), sample, in_use)

    def _suggested(self, value: Value) -> list[Suggestion]:
        return [each for each in self.suggestions if each.field_id == value.pk]

    def _cells(self, field: Field, cells: list[_Cell]) -> None:
        """What people said comes first: it tells how far the page's readings can be trusted."""
        top = cells[0].value
        carried = Text(Content.TEXT, "", top.standard).key(field) if top.ditto_of_id else None
        column, heard = repeating.walk(cell.value for cell in cells), []
        for cell, (_value, source) in zip(cells, column, strict=True):
            compared = cell.answers or cell.sample
            above = Text.of(source).key(field) if source and compared else carried
            heard.append(self._hear(cell, field, NOTHING_ABOVE if above is None else above))
        accepted = self._judge(cells, field)
        for cell, (case, verdict) in zip(cells, heard, strict=True):
            if cell.value in accepted:
                verdict = decide(case := replace(case, acceptable=True))
            cell.value.basis = verdict.basis
            if cell.in_use:
                self._request(cell, field, case, self._audit(cell, field, case, verdict))

    def _hear(self, cell: _Cell, field: Field, above: str) -> tuple[Case, Verdict]:
        """Let the answers set the value's text. `above` is the key that a ditto would repeat."""
        value, sample, reading = cell.value, cell.sample, cell.value.reading
        read, votes = as_read(reading), votes_of(cell.answers, field, self.page, above)
        case = Case(
            mode=self.collection.mode,
            team=self._team_for(value),
            is_name=field.type in NAME_TYPES,
            machine=read.key(field, above) if votes and reading and reading.confidence else None,
            nearly_sure=self._is_nearly_sure(value, field, read),
            first_way=self._first_way(value),
            votes=list(votes),
            claim=Claim(Text.of(sample).key(field, above), sample.after) if sample else None,
            shown_to=self.shown_to[value.pk],
        )
        verdict = decide(case)
        answer = votes[verdict.vote] if verdict.vote else next(reversed(cell.answers), None)
        text = as_answered(answer, field, self.page) if answer else read
        if not text.content == value.content == Content.DITTO:  # whose link is `dittos`' to keep
            value.standard, value.ditto_of_id = text.standard, None
        value.content, value.written = text.content, text.written
        value.answer_id, value.machine_right = answer.pk if answer else None, None
        if verdict.vote:
            value.basis = verdict.basis
        judge = _unprompted(case, verdict).vote
        heeded = [v for v in votes if v.trusted or verdict.basis == Basis.AGREED]
        blind = any(vote.way in (Way.BLIND, Way.IMPORTED) for vote in heeded)
        if judge and blind and reading and reading.signals:
            value.machine_right = judge.key == read.key(field, above)
        return case, verdict

    def _is_nearly_sure(self, value: Value, field: Field, read: Text) -> bool:
        varied = field.type in (*NAME_TYPES, "date") and read.content == Content.TEXT
        most = MOST_OVER_TARGET * min(self.collection.target_error, DEFAULT_TARGET)
        return varied and (value.error or 1) <= most

    def _first_way(self, value: Value) -> Way:
        if self.collection.mode != Mode.CONFIRM or self.page.starter or not value.reading:
            return Way.BLIND
        kept = sampling.lot(self.page.pk, "blind", value.pk) < sampling.KEPT_BLIND
        return Way.BLIND if kept or value.suspect else Way.SIGHTED

    def _judge(self, cells: list[_Cell], field: Field) -> set[Value]:
        column = [cell.value for cell in cells if cell.in_use]
        errors = acceptance.expected_errors(column, field, self.calibrators)
        unseen = {}
        for cell in cells:
            value, error = cell.value, errors.get(cell.value)
            drifted = not (error and value.error) or abs(error / value.error - 1) > ERROR_DRIFT
            if drifted and not (cell.answers and value.error):
                value.error = error
            audited = cell.sample and cell.sample.basis == Basis.ACCEPTED
            unprompted = any(answer.way != Way.SUGGESTION for answer in cell.answers)
            if error is not None and cell.in_use and (audited or not unprompted):
                unseen[value] = error
        if self.page.starter:
            return set()
        already = {value for value in unseen if value.basis == Basis.ACCEPTED}
        sources = repeating.sources_in(column)
        return acceptance.acceptable(unseen, sources, self.collection.target_error, already)

    def _audit(self, cell: _Cell, field: Field, case: Case, verdict: Verdict) -> Verdict:
        if (sample := cell.sample) and case.claim:
            found = _unprompted(case, verdict)
            auditor, decided = case.auditor, found.basis not in UNSETTLED
            judge = found.vote if auditor and decided else auditor
            outcome = (judge.key != case.claim.key, decided) if judge else (None, False)
            if (sample.wrong, sample.decided) != outcome:
                sample.wrong, sample.decided = outcome
                sample.save(update_fields=["wrong", "decided"])
        elif not cell.value.drawn and verdict.basis not in UNSETTLED:
            cell.value.drawn = True
            if sample := self._draw(cell, field):
                return decide(replace(case, claim=Claim("", sample.after)))
        return verdict

    def _draw(self, cell: _Cell, field: Field) -> FieldSample | None:
        """A record's names share one lot, so that whole records are sampled too."""
        value = cell.value
        fields = max(1, self.rows) * len(self.page.definition.enabled_fields)
        chance = sampling.field_chance(self.collection.audit_share, value.basis, fields)
        column = "names" if field.type in NAME_TYPES else f"field {field.id}"
        if sampling.lot(self.page.pk, column, value.field.record_id) >= chance:
            return None
        return FieldSample.objects.create(
            collection=self.collection,
            field=value.field,
            chance=chance,
            basis=value.basis,
            content=value.content,
            written=value.written,
            standard=value.standard,
            model_version=value.reading.model_version if value.reading else "",
            after=max((answer.pk for answer in cell.answers), default=0),
        )

    def _request(self, cell: _Cell, field: Field, case: Case, verdict: Verdict) -> None:
        """A suggestion comes last, so that it takes no blind answer's place."""
        place = (cell.value.field.record.position, self.page.definition.fields.index(field))
        if not verdict.ask and _is_questioned(cell, field):
            self.requests[cell.value.pk] = Request(Way.SUGGESTION, frozenset(), place, True)
        elif verdict.ask or verdict.basis == Basis.ACCEPTED:
            pressing = verdict.basis == Basis.DOUBTED and bool(case.votes or cell.suggestions)
            self.requests[cell.value.pk] = Request(verdict.ask, case.authors, place, pressing)


def _unprompted(case: Case, verdict: Verdict) -> Verdict:
    return verdict if case.unprompted is case else decide(case.unprompted)


def _is_questioned(cell: _Cell, field: Field) -> bool:
    waiting = unheard(cell.suggestions, cell.answers)
    return any(not Text.of(each).reads_as(Text.of(cell.value), field) for each in waiting)
