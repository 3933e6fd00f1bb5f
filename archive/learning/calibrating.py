"""Fitting a collection's calibrations to its blind answers, and tightening them by its audit."""

from collections.abc import Sequence

import msgspec
from django.db.models import Exists, F, OuterRef, Q

from archive.models import Basis, Calibrator, Collection, Page, PageTally, TemplateVersion, Value
from archive.review import staleness, tallies
from archive.review.acceptance import evidence_of
from archive.review.audit import audit
from recognition.confidence.calibration import Calibration, Evidence
from recognition.record_templates import Field
from recognition.scoring.intervals import Drawn, estimate

MOST_EVIDENCE = 6000  # the newest answers
FEWEST_NEW, GROWTH, MOST_NEW = 20, 0.1, 400  # answers between one fit and the next
NEWEST_SAMPLES = 300  # of each field
PAGES_AHEAD = 200  # that each refit is applied to


def recalibrate(collection: Collection) -> None:
    counts = tallies.totals(collection.batches.all(), tallies.Of.JUDGED)
    for version in counts:
        if not collection.calibrators.filter(model_version=version).exists():
            add_calibrator(collection, Calibration.prior(version))
    for calibrator in collection.calibrators.filter(retired=False):
        version, before = calibrator.model_version, calibrator.evidence
        count = counts.get(version, 0)
        refit = abs(count - before) >= min(max(FEWEST_NEW, GROWTH * before), MOST_NEW)
        if refit:
            prior = msgspec.convert(calibrator.prior, Calibration)
            calibrator.fitted = msgspec.to_builtins(prior.updated(_evidence(collection, version)))
            calibrator.evidence = count
        tightened = _tighten(calibrator)
        if tightened or refit:
            calibrator.save(update_fields=["fitted", "evidence", "caution"])
            _judge_again(calibrator, tightened or count.bit_length() != before.bit_length())


def _judge_again(calibrator: Calibrator, every_page: bool) -> None:
    """Most pages wait for the evidence to double, or a large collection would never rest."""
    collection = calibrator.collection
    unseen = Value.objects.filter(
        field__record__page=OuterRef("pk"),
        answer=None,
        reading__model_version=calibrator.model_version,
    )
    pages = Page.objects.filter(Exists(unseen))
    if every_page:
        pages = pages.filter(batch__collection=collection, tally__unkeyed__gt=0)
    else:
        pages = pages.filter(pk__in=_pages_ahead(collection))
    staleness.mark_stale(collection, pk__in=pages.values("pk"))


def _pages_ahead(collection: Collection) -> list[int]:
    """Of the batches that are still open: those that come next, then those already finished."""
    batches = collection.batches.all()
    open_batches = [batch for batch, _open in tallies.by_batch(batches, [tallies.Of.OPEN])]
    pages = PageTally.objects.filter(batch__in=open_batches, unkeyed__gt=0)
    in_order = pages.alias(done=Q(to_check=0)).order_by("done", "page")
    return list(in_order.values_list("page", flat=True)[:PAGES_AHEAD])


def add_calibrator(collection: Collection, calibration: Calibration) -> None:
    stored = msgspec.to_builtins(calibration)
    collection.calibrators.update_or_create(
        model_version=calibration.model, defaults={"prior": stored, "fitted": stored, "evidence": 0}
    )


def fields_by_version(collection: Collection) -> dict[int, dict[str, Field]]:
    versions = TemplateVersion.objects.filter(template__collection=collection)
    return {v.pk: {field.id: field for field in v.definition.fields} for v in versions}


def _evidence(collection: Collection, version: str) -> list[Evidence]:
    """Pages that the model learnt from are left out whole."""
    judged = collection.answers.filter(
        field__value__answer=F("pk"),
        field__value__machine_right__isnull=False,
        field__value__reading__model_version=version,
    )
    learnt = collection.learnt_models.filter(version=version, pages__isnull=False).values("pages")
    unlearnt = judged.exclude(field__record__page__in=learnt).filter(field__record__removed=False)
    newest = unlearnt.order_by("-pk").values_list(
        "field__record__page",
        "field__record__page__version",
        "field__key",
        "field__value__reading__signals",
        "field__value__machine_right",
        "field__value__basis",
    )
    fields = fields_by_version(collection)
    return [
        evidence_of(page, fields[template][key], signals, bool(right), basis)
        for page, template, key, signals, right, basis in newest[:MOST_EVIDENCE]
        if key in fields[template]
    ]


def _tighten(calibrator: Calibrator) -> bool:
    """Where the audit shows the target to be missed, expected errors are scaled up to its count."""
    collection = calibrator.collection
    samples = collection.field_samples.filter(
        model_version=calibrator.model_version, basis=Basis.ACCEPTED, decided=True
    )
    types = {f.id: f.type for own in fields_by_version(collection).values() for f in own.values()}
    before = dict(calibrator.caution)
    rates = audit(collection).fields
    for key in (key for key, own in rates.items() if own.accepted and own.accepted.rate):
        own = samples.filter(field__key=key).order_by("-pk")
        newest = list(
            own.values_list("field", "field__record__page", "chance", "wrong")[:NEWEST_SAMPLES]
        )
        found = estimate([Drawn(page, chance, bool(wrong)) for _, page, chance, wrong in newest])
        if found and found.low > collection.target_error:
            expected = _expected(calibrator.calibration, key, types[key], [s[0] for s in newest])
            calibrator.caution[key] = round(max(1, found.rate / expected), 1)
    return before != dict(calibrator.caution)


def _expected(calibration: Calibration, key: str, type: str, fields: Sequence[int]) -> float:
    read = Value.objects.filter(field__in=fields, reading__isnull=False)
    signals = list(read.values_list("reading__signals", flat=True))
    return sum(calibration.errors(key, type, signals)) / len(signals)
