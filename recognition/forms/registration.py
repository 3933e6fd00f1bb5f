"""Lay the sample page over another, by the anchors that are sighted there."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from recognition.arrays import Floats
from recognition.forms.anchors import distance
from recognition.forms.sightings import Sighting
from recognition.record_templates import Anchor, Area, RecordTemplate, Spot
from recognition.results import ABOVE_BASELINE, Point

SEEDS = 16  # the best sightings, each pair of which is tried as a fit
MOST_TURN = 0.2  # radians
MOST_STRETCH = 0.4  # of an anchor's length against the page's scale, as a logarithm
ACROSS, DOWN = 4.0, 1.8  # how far an anchor may be from its place, in its own letters
STIFFNESS = 0.02  # against stretching one way more than the other
FEWEST_ANCHORS, LEAST_EVIDENCE = 3, 6.0
NEIGHBOURS, LEAST_SUPPORT = 10, 0.4  # of the anchors nearest a spot, this share must be sighted
Matches = Mapping[Anchor, Sighting]


def ends(anchor: Anchor) -> tuple[complex, complex]:
    left, top, right, bottom = anchor.box
    y = top + ABOVE_BASELINE * (bottom - top)
    return complex(left, y), complex(right, y)


def letter_width(anchor: Anchor) -> float:
    return (anchor.box[2] - anchor.box[0]) / max(len(anchor.text), 1)


@dataclass(frozen=True, eq=False)
class Fit:
    """An affine map from the sample, and the points through which it was fitted."""

    terms: Floats  # of a point, its conjugate and 1
    sample: Floats
    page: Floats
    matches: Matches

    @classmethod
    def through(cls, sample: Floats, page: Floats, matches: Matches) -> "Fit":
        stiffness = np.sqrt(STIFFNESS * len(sample) * sample.var())
        rows = np.vstack([_powers(sample), [0, stiffness, 0]])
        return cls(np.linalg.lstsq(rows, np.r_[page, 0])[0], sample, page, matches)

    @classmethod
    def of(cls, matches: Matches) -> "Fit":
        page = np.ravel([(seen.start, seen.end) for seen in matches.values()])
        return cls.through(np.ravel([ends(anchor) for anchor in matches]), page, matches)

    @classmethod
    def of_corners(cls, area: Area, corners: Sequence[Point]) -> "Fit":
        left, top, right, bottom = area
        sample = np.array([left, right, right, left]) + 1j * np.array([top, top, bottom, bottom])
        return cls.through(sample, np.array(corners) @ [1, 1j], {})

    @property
    def scale(self) -> float:
        return float(abs(self.terms[0]))

    def carry(self, point: complex, near: complex | None = None) -> complex:
        """Corrected by how far the map misses the print around `near`, its own line above all."""
        away = self.sample - (point if near is None else near)
        weights = 1 / (away.real**2 + 9 * away.imag**2 + 0.02 * self.sample.var()) ** 2
        misses = self.page - _powers(self.sample) @ self.terms
        return complex(
            (_powers(np.array([point])) @ self.terms)[0] + np.average(misses, 0, weights)
        )


def register(
    sighted: Mapping[Anchor, Sequence[Sighting]], fewest: int = FEWEST_ANCHORS
) -> list[list[Fit]]:
    """Each form on the page, as the fits of its parts: a card's two sides may lie anywhere."""
    free = [(anchor, seen) for anchor, sightings in sighted.items() for seen in sightings]
    forms: list[list[Fit]] = []
    while fit := _best_fit(free, min(fewest, len(sighted))):
        lacking = [form for form in forms if _lacks(form, fit)]
        if lacking:
            min(lacking, key=lambda form: abs(form[0].page.mean() - fit.page.mean())).append(fit)
        else:
            forms.append([fit])
        margin = DOWN * fit.scale * max(map(letter_width, fit.matches))
        free = [(anchor, seen) for anchor, seen in free if not _amid(seen.middle, fit.page, margin)]
    return forms


def spots_of(form: Sequence[Fit], template: RecordTemplate) -> dict[Spot, Fit]:
    """The part that holds each spot. Nothing, unless the print near most of them was seen."""
    seen = {anchor: fit for fit in reversed(form) for anchor in fit.matches}
    parts, supported = {}, 0
    for spot in template.spots:
        near = sorted(template.anchors, key=lambda anchor: distance(anchor.box, spot.box))
        fit = next(seen[anchor] for anchor in near if anchor in seen)
        support = bool(np.mean([anchor in seen for anchor in near[:NEIGHBOURS]]) >= LEAST_SUPPORT)
        supported += support
        if support or _amid(complex(*spot.box[:2]), fit.sample, spot.box[3] - spot.box[1]):
            parts[spot] = fit
    return parts if 2 * supported > len(template.spots) else {}


def _best_fit(free: Sequence[tuple[Anchor, Sighting]], fewest: int) -> Fit | None:
    free = sorted(free, key=lambda pair: -pair[1].evidence)
    sample = np.array([sum(ends(anchor)) / 2 for anchor, _ in free])
    page = np.array([seen.middle for _, seen in free])
    scales = np.array([seen.length / (anchor.box[2] - anchor.box[0]) for anchor, seen in free])
    widths = scales * [letter_width(anchor) for anchor, _ in free]

    def agreeing(terms: Floats) -> Matches:
        misses = (page - _powers(sample) @ terms) / widths
        close = np.hypot(misses.real / ACROSS, misses.imag / DOWN) < 1
        close &= np.abs(np.log(scales / abs(terms[0]))) < MOST_STRETCH
        return dict(free[number] for number in np.flatnonzero(close)[::-1])  # the best stays

    best: Matches = {}
    for one, other in combinations(range(min(SEEDS, len(free))), 2):
        if sample[one] == sample[other] or page[one] == page[other]:
            continue
        turn = (page[one] - page[other]) / (sample[one] - sample[other])
        if abs(np.angle(turn)) < MOST_TURN:
            matches = agreeing(np.array([turn, 0, page[one] - turn * sample[one]]))
            while len(matches) > 1 and _evidence(matches) > _evidence(best):
                best, matches = matches, agreeing(Fit.of(matches).terms)
    enough = best and len(best) >= fewest and _evidence(best) > LEAST_EVIDENCE
    return Fit.of(best) if enough else None


def _evidence(matches: Matches) -> float:
    return sum(seen.evidence for seen in matches.values())


def _lacks(form: Sequence[Fit], fit: Fit) -> bool:
    shared = sum(any(anchor in part.matches for part in form) for anchor in fit.matches)
    return shared < len(fit.matches) / 2


def _amid(point: complex, points: Floats, margin: float) -> bool:
    across = points.real.min() - margin < point.real < points.real.max() + margin
    return bool(across and points.imag.min() - margin < point.imag < points.imag.max() + margin)


def _powers(points: Floats) -> Floats:
    return np.column_stack([points, points.conj(), np.ones(len(points))])
