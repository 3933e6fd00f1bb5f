"""Which of a column's readings may pass unseen."""

from collections.abc import Mapping, Sequence
from itertools import compress
from typing import TypeVar

from archive.models import UNSETTLED, Calibrator, Value
from recognition.confidence.calibration import Evidence, accepted
from recognition.record_templates import Field

# Of the target. What is accepted stays so up to the whole of it, or each refit would reopen some.
TO_BE_ACCEPTED = 0.9
Cell = TypeVar("Cell", Value, int)  # a value, or its id


def evidence_of(page: int, field: Field, signals: list[float], right: bool, basis: str) -> Evidence:
    return Evidence(
        str(page), field.id, field.type, signals, right, right or basis not in UNSETTLED
    )


def expected_errors(
    column: Sequence[Value], field: Field, calibrators: Mapping[str, Calibrator]
) -> dict[Value, float]:
    """For the readings that there is evidence to judge. The page's own answers have a say."""
    by_version: dict[str, dict[Value, list[float]]] = {}
    for value in column:
        if value.reading and value.reading.signals and not value.suspect:
            by_version.setdefault(value.reading.model_version, {})[value] = value.reading.signals
    errors: dict[Value, float] = {}
    for version, signals in by_version.items():
        calibrator = calibrators.get(version)
        if calibrator and calibrator.calibration.knows(field.id, field.type):
            seen = [
                evidence_of(0, field, own, value.machine_right, value.basis)
                for value, own in signals.items()
                if value.machine_right is not None
            ]
            found = calibrator.calibration.errors(
                field.id, field.type, list(signals.values()), seen
            )
            caution = calibrator.caution.get(field.id, 1)
            errors |= {v: min(1, caution * e) for v, e in zip(signals, found, strict=True)}
    return errors


def acceptable(
    errors: Mapping[Cell, float],
    sources: Mapping[Cell, Cell],
    target: float,
    already: set[Cell],
) -> set[Cell]:
    """`errors` are of the readings that no person has seen, and `sources` of the dittos."""
    # A wrong value is wrong again in every ditto of it, so they answer for its risk too.
    shared = {v: e + (errors.get(sources[v], 0) if v in sources else 0) for v, e in errors.items()}

    def within(limit: float) -> set[Cell]:
        passed = set(compress(shared, accepted(list(shared.values()), limit)))
        of_keyed = {v for v in errors if v in sources and sources[v] not in passed}
        return passed | {ditto for ditto in of_keyed if errors[ditto] <= limit}

    passed = within(TO_BE_ACCEPTED * target)
    return passed if already <= passed else passed | (within(target) & already)
