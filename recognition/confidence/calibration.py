"""What a collection's answers say about how often a model's readings are wrong."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import msgspec
import numpy as np
from msgspec.structs import replace

from recognition.arrays import Floats
from recognition.confidence.regression import (
    SHIFTS,
    Belief,
    Observations,
    blended,
    posterior,
    predicted,
)

PRIOR = Path(__file__).with_name("prior.json")
FORMAT = 1
MOST_OVER_TARGET = 5  # times, for any one accepted reading
FEWEST_OF_TYPE, FEWEST_OF_FIELD, FEWEST_PAGES = 40, 10, 2
MISTAKEN_DISSENT = 0.03  # the chance that a person differs from a right reading
INHERITED = 0.25  # the weight of a model's evidence for the next model
ANY_TYPE = ""
# Variances of log odds.
BETWEEN_FIELDS = 1.0
BETWEEN_MODELS = 0.5


@dataclass(frozen=True)
class Evidence:
    """A blind answer, against the reading of a model that had not learnt from its page."""

    page: str
    field: str
    type: str
    signals: Sequence[float]
    right: bool
    settled: bool = True  # if not, it is one person's dissent that nobody has checked yet


class Tally(msgspec.Struct, frozen=True):
    answers: int = 0
    pages: tuple[str, ...] = ()  # only as many as are needed

    def plus(self, evidence: Sequence[Evidence]) -> "Tally":
        pages = sorted({*self.pages, *(each.page for each in evidence)})
        return Tally(self.answers + len(evidence), tuple(pages[:FEWEST_PAGES]))


class Fit(msgspec.Struct, frozen=True):
    """For one type of field. It weighs a constant, then each signal, then each field."""

    mean: tuple[float, ...]
    covariance: tuple[tuple[float, ...], ...]
    shifts: tuple[float, ...]
    fields: tuple[tuple[str, Tally], ...] = ()

    def __post_init__(self) -> None:
        sizes = {len(self.mean), len(self.covariance), *map(len, self.covariance)}
        if len(sizes) > 1 or len(self.mean) <= len(self.fields) or len(self.shifts) != len(SHIFTS):
            raise ValueError("its tables do not fit together")

    @classmethod
    def of(cls, belief: Belief, fields: tuple[tuple[str, Tally], ...] = ()) -> "Fit":
        covariance = tuple(map(tuple, belief.covariance.tolist()))
        return cls(tuple(belief.mean.tolist()), covariance, tuple(belief.shifts.tolist()), fields)

    @property
    def belief(self) -> Belief:
        return Belief(np.array(self.mean), np.array(self.covariance), np.array(self.shifts))

    def updated(self, evidence: Sequence[Evidence]) -> "Fit":
        fit = functools.reduce(Fit.with_field, sorted({each.field for each in evidence}), self)
        fields = tuple(
            (name, tally.plus([each for each in evidence if each.field == name]))
            for name, tally in fit.fields
        )
        return Fit.of(posterior(fit.belief, fit.observations(evidence)), fields)

    def loosened(self, origin: "Fit") -> "Fit":
        """Most of the way back to `origin`, so that no line of models drifts or grows too sure."""
        origin = functools.reduce(Fit.with_field, dict(self.fields), origin)
        if not self.fields or len(origin.mean) != len(self.mean):
            return origin
        own = self.belief
        own.covariance[0, 0] += BETWEEN_MODELS
        return Fit.of(blended(own, origin.belief, INHERITED), origin.fields)

    def with_field(self, field: str) -> "Fit":
        if field in dict(self.fields):
            return self
        last = (*[0.0] * len(self.mean), BETWEEN_FIELDS)
        covariance = (*((*row, 0.0) for row in self.covariance), last)
        return Fit((*self.mean, 0.0), covariance, self.shifts, (*self.fields, (field, Tally())))

    def inputs(self, fields: Sequence[str], signals: Sequence[Sequence[float]]) -> Floats:
        first = len(self.mean) - len(self.fields)
        places = {name: place for place, (name, _) in enumerate(self.fields, first)}
        inputs = np.zeros((len(signals), len(self.mean)))
        for row, field, own in zip(inputs, fields, signals, strict=True):
            row[1 : min(first, 1 + len(own))] = own[: first - 1]
            row[0] = row[places[field]] = 1
        return inputs

    def observations(self, evidence: Sequence[Evidence]) -> Observations:
        evidence = sorted(evidence, key=lambda each: (each.page, each.field))
        columns: dict[tuple[str, str], int] = {}
        groups = [columns.setdefault((each.page, each.field), len(columns)) for each in evidence]
        return Observations(
            self.inputs([each.field for each in evidence], [each.signals for each in evidence]),
            np.array([not (each.settled and each.right) for each in evidence], float),
            np.array(
                [each.right if each.settled else MISTAKEN_DISSENT for each in evidence], float
            ),
            np.array(groups, int),
        )


class Calibration(msgspec.Struct, frozen=True):
    format: int
    model: str  # the version of the weights that it belongs to
    fits: dict[str, Fit]  # by type of field

    def __post_init__(self) -> None:
        if self.format != FORMAT or ANY_TYPE not in self.fits:
            raise ValueError(f"it is not a calibration of format {FORMAT}")

    @classmethod
    def prior(cls, model_version: str) -> "Calibration":
        return replace(_shipped(), model=model_version)

    def updated(self, evidence: Sequence[Evidence]) -> "Calibration":
        """With further evidence. None of it may have been given before."""
        by_type: dict[str, list[Evidence]] = {}
        for each in evidence:
            if len(each.signals):
                by_type.setdefault(each.type, []).append(each)
        fits = {type: self._fit(type).updated(own) for type, own in by_type.items()}
        return replace(self, fits=self.fits | fits)

    def inherited_by(self, model_version: str) -> "Calibration":
        """The next model's prior. It accepts nothing until that model has evidence of its own."""
        fits = {type: fit.loosened(_shipped()._fit(type)) for type, fit in self.fits.items()}
        return replace(self, model=model_version, fits=fits)

    def knows(self, field: str, type: str) -> bool:
        """Whether there is evidence enough to accept any reading of this field."""
        tallies = dict(self._fit(type).fields)
        own = tallies.get(field, Tally())
        return (
            sum(tally.answers for tally in tallies.values()) >= FEWEST_OF_TYPE
            and own.answers >= FEWEST_OF_FIELD
            and len(own.pages) >= FEWEST_PAGES
        )

    def errors(
        self,
        field: str,
        type: str,
        signals: Sequence[Sequence[float]],
        seen: Sequence[Evidence] = (),
    ) -> list[float]:
        """The chance that each reading in one column of one page is wrong, given its answers."""
        fit = self._fit(type).with_field(field)
        answers = fit.observations([e for e in seen if e.field == field and len(e.signals)])
        errors = predicted(fit.belief, fit.inputs([field] * len(signals), signals), answers)
        return [e if len(own) else 1.0 for e, own in zip(errors.tolist(), signals, strict=True)]

    def _fit(self, type: str) -> Fit:
        return self.fits.get(type) or self.fits[ANY_TYPE]


def accepted(errors: Sequence[float], target: float) -> list[bool]:
    """The surest readings of a page's column: as many as keep their mean error within `target`."""
    verdicts, total = [False] * len(errors), 0.0
    for count, place in enumerate(sorted(range(len(errors)), key=errors.__getitem__), 1):
        total += errors[place]
        if (
            total > target * count
            or errors[place] > MOST_OVER_TARGET * target
            or errors[place] >= 1
        ):
            break
        verdicts[place] = True
    return verdicts


@functools.cache
def _shipped() -> Calibration:
    return msgspec.json.decode(PRIOR.read_bytes(), type=Calibration)
