"""What the audit has found. Nothing else claims an error rate.

It measures values as they stood when first finished, so the corrections that it prompts, which
lower the true rate, never lower its own.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from django.db.models import Count, Exists, OuterRef

from archive.models import Basis, Collection, FieldSample, PageSample, Task, TemplateVersion
from recognition.record_templates import NAME_TYPES
from recognition.scoring.intervals import Drawn, Interval, estimate

MOST_UNCHECKABLE = 0.1  # of the fields, for a rate still to speak for them all


@dataclass(frozen=True)
class Rates:
    label: str
    finished: Interval | None  # among all finished fields
    accepted: Interval | None  # among those accepted unseen


@dataclass(frozen=True)
class Audit:
    overall: Rates
    fields: dict[str, Rates]  # by field id
    records: Interval | None  # with any wrong name
    rows_missed: Interval | None
    waiting: int  # samples that nobody has answered yet
    undecided: int  # dissents, which count as errors until they are arbitrated
    uncheckable: int  # samples that only their own keyer could check


@dataclass(frozen=True)
class _Sample:
    key: str
    record: int
    page: int
    version: int
    chance: float
    basis: str
    wrong: bool | None
    decided: bool
    asked: bool
    dittos: int

    @property
    def drawn(self) -> Drawn:
        """The dittos that repeat a wrong value are wrong too."""
        return Drawn(self.page, self.chance, bool(self.wrong) * (1 + self.dittos))

    @property
    def uncheckable(self) -> bool:
        return self.wrong is None and not self.asked


def audit(collection: Collection) -> Audit:
    samples = _samples(collection)
    versions = TemplateVersion.objects.filter(pk__in={each.version for each in samples})
    fields = {version.pk: version.definition.enabled_fields for version in versions.order_by("pk")}
    labels = {field.id: field.label for own in fields.values() for field in own}
    names = {pk: {f.id for f in own if f.type in NAME_TYPES} for pk, own in fields.items()}
    samples = [each for each in samples if each.key in labels]
    return Audit(
        overall=_rates("", samples),
        fields={
            k: _rates(label, [s for s in samples if s.key == k]) for k, label in labels.items()
        },
        records=_of_records(samples, names),
        rows_missed=_of_rows(collection),
        waiting=sum(each.wrong is None and each.asked for each in samples),
        undecided=sum(bool(each.wrong) and not each.decided for each in samples),
        uncheckable=sum(each.uncheckable for each in samples),
    )


def _samples(collection: Collection) -> list[_Sample]:
    rows = FieldSample.objects.filter(collection=collection, field__record__removed=False).annotate(
        asked=Exists(Task.objects.filter(field=OuterRef("field"), state=Task.State.OPEN)),
        dittos=Count("field__value__dittos"),
    )
    place = ("field__key", "field__record", "field__record__page", "field__record__page__version")
    own = ("chance", "basis", "wrong", "decided", "asked", "dittos")
    return [_Sample(*row) for row in rows.values_list(*place, *own)]


def _rates(label: str, samples: Sequence[_Sample]) -> Rates:
    judged = [each for each in samples if each.wrong is not None]
    return Rates(
        label,
        estimate([each.drawn for each in judged]) if _speak_for_all(samples) else None,
        estimate([each.drawn for each in judged if each.basis == Basis.ACCEPTED]),
    )


def _speak_for_all(samples: Sequence[_Sample]) -> bool:
    def fields(some: Iterable[_Sample]) -> float:
        return sum(1 / each.chance for each in some)

    return fields(each for each in samples if each.uncheckable) <= MOST_UNCHECKABLE * fields(
        samples
    )


def _of_records(samples: Sequence[_Sample], names: dict[int, set[str]]) -> Interval | None:
    """A record's names share one lot, so all are drawn as often as the least likely of them."""
    named = [each for each in samples if each.key in names[each.version]]
    records: dict[int, list[_Sample]] = defaultdict(list)
    for each in named:
        if each.wrong is not None:
            records[each.record].append(each)
    whole = [own for own in records.values() if len(own) == len(names[own[0].version])]
    drawn = [
        Drawn(own[0].page, min(s.chance for s in own), max(s.drawn.errors for s in own))
        for own in whole
    ]
    return estimate(drawn) if _speak_for_all(named) else None


def _of_rows(collection: Collection) -> Interval | None:
    return estimate(
        [
            Drawn(each.page_id, each.chance, each.missed, each.rows + each.missed)
            for each in PageSample.objects.filter(page__batch__collection=collection)
            if each.missed is not None
        ]
    )
